// The criterion of the paper on runtime verification: a test for each path from the start that repeats no transition
// and takes no loop, and one for each loop. On the way, a test takes whatever loops its guards need.
import { InputError } from '../../../base/input/input-error';
import { LIMITS, slotOf, type Transition } from '../model';
import { arcsOnFrom, arcsTo, eventsOf, pathsFromStart } from '../paths';
import { checkEventCount } from './postman';
import { movesFrom, type Move, type Unfolding } from './unfold';

interface Path {
  last?: Transition;
  before?: Path;
  next: Map<Transition, Path>;
  /** The situations in which it was seen to end. */
  ends: Set<number>;
}

interface Way {
  path: Path;
  move?: Move;
  before?: Way;
}

const MOST_WAYS = 1_000_000;

const isLoop = ({ from, to }: Transition): boolean => from === to;
const has = (path: Path | undefined, transition: Transition): boolean =>
  path !== undefined && (path.last === transition || has(path.before, transition));

function extended(path: Path | undefined, transition: Transition): Path | undefined {
  if (!path || has(path, transition)) return undefined;
  if (!path.next.has(transition))
    path.next.set(transition, { last: transition, before: path, next: new Map(), ends: new Set() });
  return path.next.get(transition);
}

function movesOf(way: Way): Move[] {
  const moves: Move[] = [];
  for (let each: Way | undefined = way; each?.move; each = each.before) moves.push(each.move);
  return moves.reverse();
}

export function simplePathTests(unfolding: Unfolding): string[][] {
  const { toFinal } = unfolding;
  if (!toFinal.has(0)) return [];
  const start: Way = { path: { next: new Map(), ends: new Set([0]) } };
  const [ways, chosen] = [[start], [start]];
  const loops = new Map<Transition, Way>();
  for (const before of ways) {
    for (const move of movesFrom(unfolding, before.move?.to ?? 0)) {
      const { taken } = move.step;
      const path = taken.filter((each) => !isLoop(each)).reduce(extended, before.path);
      if (!path || !toFinal.has(move.to)) continue;
      const way = { path, move, before };
      for (const loop of taken.filter(isLoop)) if (!loops.has(loop)) loops.set(loop, way);
      if (path.ends.size === 0) chosen.push(way);
      if (path.ends.size < path.ends.add(move.to).size) ways.push(way);
    }
    if (chosen.length > LIMITS.paths || ways.length > MOST_WAYS)
      throw new InputError(
        `the model has too many paths, as the limit is ${LIMITS.paths}; cover sequences with a length instead`,
      );
  }

  const [tests, covered] = [new Map<string, string[]>(), new Set<string>()];
  let total = 0;
  function add(moves: Move[]): void {
    const whole = [...moves, ...arcsOnFrom(toFinal, moves.at(-1)?.to ?? 0)];
    checkEventCount((total += whole.length));
    for (const { goals } of whole) for (const goal of goals) covered.add(goal);
    tests.set(eventsOf(whole).join('\n'), eventsOf(whole));
  }
  for (const way of chosen) add(movesOf(way));
  // A transition with no target only keeps data, so it is no loop of the drawing.
  for (const [loop, way] of loops) if (!loop.internal) add(movesOf(way));
  // A guard may ask for a round trip first, so that its transition lies on no such path.
  const fromStart = pathsFromStart(unfolding);
  for (const move of [...fromStart.keys()].flatMap((index) => movesFrom(unfolding, index)))
    if (toFinal.has(move.to) && move.step.taken.some((each) => !covered.has(slotOf(each))))
      add([...arcsTo(fromStart, move.from), move]);
  return [...tests.values()];
}
