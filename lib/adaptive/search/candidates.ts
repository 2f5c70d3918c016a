// The searches for bounds that settle a disagreement between a test and its utility.
import type { Random } from '../../base/random/seeded';
import {
  clamp,
  exactly,
  holds,
  scaleOf,
  widthOf,
  type AdaptiveTest,
  type Bounds,
  type Range,
} from '../adaptive-test';
import { forecast, looksFaulty, misfitFor, type Evidence } from './evidence';
import { gaussian } from '../../base/random/gaussian';
import { evolve } from './one-plus-one';

/** Healthy readings keep this share of the test's scale around them when a test is narrowed. */
const CLEARANCE = 0.05;

export interface Disagreement {
  test: AdaptiveTest;
  bounds: Bounds;
  /** With `measured` in it. */
  evidence: Evidence;
  measured: number;
  sigma: number;
  random: Random;
}

/** Bounds that pass a healthy reading, if any fit the evidence better than those in force. */
export function admit(disagreement: Disagreement): Bounds | undefined {
  const { test, measured, evidence } = disagreement;
  if (!holds(test.room, measured) || looksFaulty(test, evidence, measured)) return undefined;
  if (!test.exact) return search(disagreement, (range) => around(test, range, measured));
  // Only the reading itself would pass, and a value that came once is no new normal.
  const repeats = evidence.healthy.indexOf(measured, 1) !== -1;
  const misfit = misfitFor(test, evidence, disagreement.bounds);
  return repeats && misfit(exactly(measured)) < misfit(disagreement.bounds) ? exactly(measured) : undefined;
}

/** Narrower bounds that fail a violating reading, unless it looks just like the healthy ones. */
export function exclude(disagreement: Disagreement): Bounds | undefined {
  const { test, bounds, measured, evidence } = disagreement;
  if (test.exact) return undefined;
  const passing = evidence.healthy.filter((value) => holds(bounds, value));
  const normal = passing.length > 0 ? passing : [bounds.expected];
  const clearance = CLEARANCE * scaleOf(test);
  const [lowest, highest] = [Math.min(...normal) - clearance, Math.max(...normal) + clearance];
  if (measured > highest && test.open !== 'upper') {
    const gap = { lower: highest, upper: (highest + measured) / 2 };
    return search(disagreement, ({ upper }) => ({ lower: bounds.lower, upper: clamp(upper, gap) }));
  }
  if (measured < lowest && test.open !== 'lower') {
    const gap = { lower: (lowest + measured) / 2, upper: lowest };
    return search(disagreement, ({ lower }) => ({ lower: clamp(lower, gap), upper: bounds.upper }));
  }
  return undefined;
}

/** Gives up all that was learnt outside the written bounds. */
export function retreat({ written }: AdaptiveTest, bounds: Bounds): Bounds {
  const shared = { lower: clamp(bounds.lower, written), upper: clamp(bounds.upper, written) };
  return widthOf(shared) > 0 ? { ...shared, expected: clamp(written.expected, shared) } : written;
}

/** `repair` makes any range a lawful one that settles the disagreement, so that the search meets no other. */
function search(disagreement: Disagreement, repair: (range: Range) => Range): Bounds | undefined {
  const { test, bounds, evidence, measured, sigma, random } = disagreement;
  const cost = misfitFor(test, evidence, bounds);
  const round = rounderFor(test);
  const mutate = ({ lower, upper }: Range, step: number): Range =>
    repair({ lower: round(lower + step * gaussian(random)), upper: round(upper + step * gaussian(random)) });
  const moved = repair(bounds);
  const stretched = repair({
    lower: Math.min(bounds.lower, measured),
    upper: Math.max(bounds.upper, measured),
  });
  const first = cost(stretched) < cost(moved) ? stretched : moved;
  const found = evolve(first, { mutate, cost }, scaleOf(test) / sigma);
  if (cost(found) >= cost(bounds) || holds(found, measured) === holds(bounds, measured)) return undefined;

  const inside = forecast(test, evidence, bounds).filter(({ value }) => holds(found, value));
  const weight = inside.reduce((sum, reading) => sum + reading.weight, 0);
  const mean = inside.reduce((sum, reading) => sum + (reading.value * reading.weight) / weight, 0);
  return {
    lower: found.lower,
    expected: clamp(weight > 0 ? round(mean) : bounds.expected, found),
    upper: found.upper,
  };
}

/** The nearest range that holds the value, keeps to the test's room, and is no wider than it may be. */
function around({ room, maxWidth, open }: AdaptiveTest, range: Range, value: number): Range {
  const upperFrom = (lower: number, wanted: number): number =>
    clamp(wanted, { lower: value, upper: Math.min(room.upper, lower + maxWidth) });
  const lowerFrom = (upper: number, wanted: number): number =>
    clamp(wanted, { lower: Math.max(room.lower, upper - maxWidth), upper: value });
  if (open === 'lower') return { lower: room.lower, upper: upperFrom(room.lower, range.upper) };
  if (open === 'upper')
    return { lower: Math.max(room.upper - maxWidth, lowerFrom(room.upper, range.lower)), upper: room.upper };
  const shift = value - clamp(value, range);
  const lower = lowerFrom(value, range.lower + shift);
  return { lower, upper: upperFrom(lower, range.upper + shift) };
}

/** To about a hundredth of the test's scale, as people would write a bound. */
function rounderFor(test: AdaptiveTest): (value: number) => number {
  const places = 2 - Math.floor(Math.log10(scaleOf(test)));
  const power = 10 ** Math.min(300, Math.abs(places));
  return (value) => (places > 0 ? Math.round(value * power) / power : Math.round(value / power) * power) + 0;
}
