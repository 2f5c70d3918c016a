// Tests for a model with guards. The fewest events cannot be worked out quickly here, so each test goes on to the
// nearest thing that is not yet covered.
import { addTo } from '../../../base/structures/groups';
import { finishingNodes, finishPoint } from '../model';
import { arcsOnFrom, eventsOf } from '../paths';
import { checkEventCount } from './postman';
import { movesFrom, type Move, type UnfoldedState, type Unfolding } from './unfold';

/** Gives the shortest way that ends with a wanted move, by its index in `moves`. They are in the order of their source. */
function wayFinder(
  moves: Move[],
  stateCount: number,
): (start: number, isWanted: (index: number) => boolean) => Move[] | undefined {
  // Flat arrays, as there is one search for each goal, through up to 100,000 situations.
  const targets = Int32Array.from(moves, ({ to }) => to);
  const firsts = new Int32Array(stateCount + 1).fill(moves.length);
  for (let index = moves.length - 1; index >= 0; index--) firsts[(moves[index] as Move).from] = index;
  for (let state = stateCount - 1; state >= 0; state--)
    firsts[state] = Math.min(firsts[state] as number, firsts[state + 1] as number);
  const [queue, arrivals, seenIn] = [
    new Int32Array(stateCount),
    new Int32Array(stateCount),
    new Int32Array(stateCount),
  ];
  let search = 0;
  return (start, isWanted) => {
    [queue[0], arrivals[start], seenIn[start]] = [start, -1, ++search];
    for (let head = 0, tail = 1; head < tail; head++) {
      const state = queue[head] as number;
      for (let index = firsts[state] as number; index < (firsts[state + 1] as number); index++) {
        if (isWanted(index)) {
          const way = [];
          for (let last = moves[index]; last; last = moves[arrivals[last.from] as number]) way.push(last);
          return way.reverse();
        }
        const to = targets[index] as number;
        if (seenIn[to] === search) continue;
        seenIn[to] = search;
        arrivals[to] = index;
        queue[tail++] = to;
      }
    }
    return undefined;
  };
}

export function guardedTours(unfolding: Unfolding): string[][] {
  const { model, states, toFinal, missed } = unfolding;
  const moves = states.flatMap((_, index) => movesFrom(unfolding, index).filter(({ to }) => toFinal.has(to)));
  const wayTo = wayFinder(moves, states.length);
  /** Each goal that is left, with the moves that would cover it. */
  const open = new Map<string, number[]>();
  for (const [index, { goals }] of moves.entries()) for (const goal of goals) addTo(open, goal, index);
  const goalsLeft = Int32Array.from(moves, ({ goals }) => goals.length);
  function close(goal: string): void {
    for (const index of open.get(goal) ?? []) (goalsLeft[index] as number) -= 1;
    open.delete(goal);
  }
  const finishes = new Set(
    finishingNodes(model)
      .map(finishPoint)
      .filter((point) => !missed.has(point)),
  );
  const finishAt = (index: number): string => {
    const { final, situation } = states[index] as UnfoldedState;
    return final ? finishPoint(situation.state) : '';
  };

  const tests: string[][] = [];
  for (let total = 0; open.size + finishes.size > 0;) {
    const test: Move[] = [];
    const here = (): number => test.at(-1)?.to ?? 0;
    function go(way: Move[] | undefined): boolean {
      checkEventCount((total += way?.length ?? 0));
      for (const move of way ?? []) {
        test.push(move);
        for (const goal of move.goals) close(goal);
      }
      return way !== undefined;
    }
    while (open.size > 0 && go(wayTo(here(), (index) => goalsLeft[index] !== 0)));
    if (finishes.size > 0 && !finishes.has(finishAt(here())))
      go(wayTo(here(), (index) => finishes.has(finishAt((moves[index] as Move).to))));
    go(arcsOnFrom(toFinal, here()));
    finishes.delete(finishAt(here()));
    tests.push(eventsOf(test));
  }
  return tests;
}
