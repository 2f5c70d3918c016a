// What a test remembers of one operating context, and how badly a candidate's bounds fit that.
import { holds, scaleOf, widthOf, type AdaptiveTest, type Range } from '../adaptive-test';

const MEMORY = 32;
/** A reading's weight is this share of the next one's. */
const HEALTHY_FADE = 0.95;
const VIOLATED_FADE = 0.9;
/** Passing a fault costs as much as this many false alarms. */
const FAULT_COST = 6;
/** What is left of older readings' weight for each further failure in a row on one side: the level has moved. */
const AFTER_SHIFT = 0.08;
const WIDENING_COST = 4;
const NARROWING_COST = 1;
/** A reading at a bound costs this share of a false alarm, as the next may well be past it. */
const EDGE_COST = 0.35;
/** Readings within this share of the test's scale look alike. */
const ALIKE = 0.15;
/** A line through the readings counts as a trend if it explains this share of their variance. */
const TREND_FIT = 0.7;
const TREND_READINGS = 8;

/** Both lists have the newest first. */
export interface Evidence {
  /** Readings with the utility satisfied. They age only as more come, so that no fault wipes out what is normal. */
  healthy: number[];
  /** Readings with the utility violated, and how many readings ago. */
  violated: { value: number; age: number }[];
}

interface Weighted {
  value: number;
  weight: number;
}

export function remember(evidence: Evidence, value: number, satisfied: boolean): void {
  const { healthy, violated } = evidence;
  for (const reading of violated) reading.age += 1;
  if ((violated.at(-1)?.age ?? 0) >= MEMORY) violated.pop();
  if (!satisfied) violated.unshift({ value, age: 0 });
  else if (healthy.unshift(value) > MEMORY) healthy.pop();
}

/** Whether readings like this one have lately come with the utility violated too often to be called harmless. */
export function looksFaulty(test: AdaptiveTest, { healthy, violated }: Evidence, measured: number): boolean {
  const isAlike = (value: number): boolean => Math.abs(value - measured) <= ALIKE * scaleOf(test);
  const against = violated.reduce(
    (sum, { value, age }) => sum + (isAlike(value) ? VIOLATED_FADE ** age : 0),
    0,
  );
  const support = healthy.reduce((sum, value, age) => sum + (isAlike(value) ? HEALTHY_FADE ** age : 0), 0);
  return FAULT_COST * against > support;
}

/** The healthy readings as they bear on the next one, for a test that now has these bounds. */
export function forecast(test: AdaptiveTest, { healthy }: Evidence, bounds: Range): Weighted[] {
  const side = (value: number): number => Math.sign(value - bounds.lower) + Math.sign(value - bounds.upper);
  const [newest = NaN] = healthy;
  const turn = healthy.findIndex((value) => holds(bounds, value) || side(value) !== side(newest));
  const run = turn === -1 ? healthy.length : turn;
  const slope = test.exact ? 0 : trendOf(healthy.slice(0, TREND_READINGS)) || trendOf(healthy);
  return healthy.map((value, age) => ({
    value: value + slope * (age + 1),
    weight: HEALTHY_FADE ** age * (age < run ? 1 : AFTER_SHIFT ** Math.max(0, run - 1)),
  }));
}

/** The change from one reading to the next by least squares, or 0 if the readings are far from a line. */
function trendOf(values: number[]): number {
  if (values.length < TREND_READINGS) return 0;
  const middle = (values.length - 1) / 2;
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  let [both, times, levels] = [0, 0, 0];
  values.forEach((value, age) => {
    both += (middle - age) * (value - mean);
    times += (middle - age) ** 2;
    levels += (value - mean) ** 2;
  });
  return both ** 2 > TREND_FIT * times * levels ? both / times : 0;
}

/** Counts, in false alarms, the healthy readings that bounds would fail, the faults that they would pass, and width. */
export function misfitFor(test: AdaptiveTest, evidence: Evidence, current: Range): (bounds: Range) => number {
  const healthy = forecast(test, evidence, current);
  const violated = evidence.violated.map(({ value, age }) => ({ value, weight: VIOLATED_FADE ** age }));
  const scale = scaleOf(test);
  /** From 1 at a bound to 0 at half the test's scale from it. */
  const nearness = (value: number, { lower, upper }: Range): number => {
    if (test.exact) return 0;
    const below = test.open === 'lower' ? Infinity : Math.abs(value - lower);
    const above = test.open === 'upper' ? Infinity : Math.abs(value - upper);
    return Math.max(0, 1 - (2 * Math.min(below, above)) / scale) ** 2;
  };
  return (bounds) => {
    let cost = widthCost(test, bounds);
    for (const { value, weight } of healthy)
      cost += weight * (holds(bounds, value) ? EDGE_COST * nearness(value, bounds) : 1);
    for (const { value, weight } of violated)
      cost += weight * (holds(bounds, value) ? FAULT_COST : EDGE_COST * nearness(value, bounds));
    return cost;
  };
}

function widthCost(test: AdaptiveTest, bounds: Range): number {
  if (test.exact) return 0;
  const excess = (widthOf(bounds) - widthOf(test.written)) / scaleOf(test);
  // A one-sided test can follow its readings only by changing its width, so that must stay cheap however far they go.
  if (test.open) return NARROWING_COST * Math.log1p(Math.abs(excess));
  return excess > 0 ? WIDENING_COST * excess : -NARROWING_COST * excess;
}
