import { pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import { NO_AIM, type Aim } from '../shape';
import type { Aimer, Goal } from './plan';

/** For this many aimed events there is one that is not. */
const AIMED_PER_FREE = 3;
const SHORT_RUNS = [1, 1, 2, 3];

const free: Aimer = () => NO_AIM;
const times = (count: number, aimer: Aimer): Aimer[] => Array<Aimer>(count).fill(aimer);

/** Each condition once and each boundary once, with free events among them. */
export function shortestRound(goals: Goal[]): Aimer[] {
  const aimers = [...goals.map(({ meet }) => meet), ...goals.flatMap(({ boundaries }) => boundaries)];
  return aimers.flatMap((aimer, index) =>
    index % AIMED_PER_FREE === AIMED_PER_FREE - 1 ? [aimer, free] : [aimer],
  );
}

/** Patterns need several events in a row, so here each boundary stands between events that meet its condition. */
function roundOfRuns(goals: Goal[], run: number): Aimer[] {
  return goals.flatMap(({ meet, boundaries }) => {
    const aimed = [...times(run, meet), ...boundaries.flatMap((boundary) => [boundary, meet])];
    return [...aimed, ...times(Math.ceil(aimed.length / AIMED_PER_FREE), free)];
  });
}

/** An aim for each of `count` events: one round that misses nothing, and then runs in a random order. */
export function* schedule(
  goals: Goal[],
  counts: number[],
  count: number,
  random: Random,
): Generator<Aim, never> {
  // One more than a window or a counter holds, if there is room for that.
  const longRuns = counts
    .map((size) => Math.ceil(size) + 1)
    .filter((run) => run > 1 && run * goals.length <= count / 4);
  const runs = [...SHORT_RUNS, ...longRuns];
  const round = roundOfRuns(goals, Math.min(Math.max(...runs), 10_000));
  for (const aimer of round.length <= count ? round : shortestRound(goals)) yield aimer(random);
  for (;;) {
    const goal = goals.length === 0 || random() < 1 / (AIMED_PER_FREE + 1) ? undefined : pick(random, goals);
    const aimer = goal && (random() < 0.5 ? goal.meet : pick(random, goal.boundaries));
    for (let left = pick(random, random() < 0.1 ? runs : SHORT_RUNS); left > 0; left -= 1)
      yield (aimer ?? free)(random);
  }
}
