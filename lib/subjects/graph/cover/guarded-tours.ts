// Tests for a model with guards. The fewest events cannot be worked out quickly here, so each test goes on to the
// nearest thing that is not yet covered.
import { finishingNodes, finishPoint } from '../model';
import { arcsOnFrom, eventsOf } from '../paths';
import { checkEventCount } from './postman';
import { movesFrom, type Move, type UnfoldedState, type Unfolding } from './unfold';

export function guardedTours(unfolding: Unfolding): string[][] {
  const { model, states, toFinal, missed } = unfolding;
  const useful = states.map((_, index) => movesFrom(unfolding, index).filter(({ to }) => toFinal.has(to)));
  const open = new Set(useful.flat().flatMap(({ goals }) => goals));
  const finishes = new Set(
    finishingNodes(model)
      .map(finishPoint)
      .filter((point) => !missed.has(point)),
  );
  const finishAt = (index: number): string => {
    const { final, situation } = states[index] as UnfoldedState;
    return final ? finishPoint(situation.state) : '';
  };

  /** The shortest way that ends with such a move. */
  function wayTo(start: number, isWanted: (move: Move) => boolean): Move[] | undefined {
    const arrivals = new Map<number, Move | undefined>([[start, undefined]]);
    for (const index of arrivals.keys()) {
      for (const move of useful[index] ?? []) {
        if (isWanted(move)) {
          const way = [];
          for (let last: Move | undefined = move; last; last = arrivals.get(last.from)) way.push(last);
          return way.reverse();
        }
        if (!arrivals.has(move.to)) arrivals.set(move.to, move);
      }
    }
    return undefined;
  }

  const tests: string[][] = [];
  for (let total = 0; open.size + finishes.size > 0;) {
    const test: Move[] = [];
    const here = (): number => test.at(-1)?.to ?? 0;
    function go(way: Move[] | undefined): boolean {
      checkEventCount((total += way?.length ?? 0));
      for (const move of way ?? []) {
        test.push(move);
        for (const goal of move.goals) open.delete(goal);
      }
      return way !== undefined;
    }
    while (open.size > 0 && go(wayTo(here(), ({ goals }) => goals.some((goal) => open.has(goal)))));
    if (finishes.size > 0 && !finishes.has(finishAt(here())))
      go(wayTo(here(), ({ to }) => finishes.has(finishAt(to))));
    go(arcsOnFrom(toFinal, here()));
    finishes.delete(finishAt(here()));
    tests.push(eventsOf(test));
  }
  return tests;
}
