import { clamp, holds, widthOf, type AdaptiveTest, type Bounds, type Weights } from '../adaptive-test';

/** Equation 2: how well a test with these bounds fits a reading, from 0 to 1. */
export function fitnessOf(test: AdaptiveTest, bounds: Bounds, measured: number, weights: Weights): number {
  const valid = holds(test.safety, measured) ? 1 : 0;
  return weights.measured * closeness(test, bounds, measured) + weights.valid * valid;
}

/** Table 3. An exact test's nearest bound is its expected value, so one formula serves both of its last rows. */
function closeness(test: AdaptiveTest, bounds: Bounds, measured: number): number {
  if (holds(bounds, measured)) return 1;
  if (test.invariant) return 0;
  const nearest = clamp(measured, bounds);
  return Math.max(0, 1 - Math.abs(measured - nearest) / (Math.abs(nearest) || scaleAtZero(test)));
}

/** The paper would divide by a bound of zero. */
function scaleAtZero({ written, safety }: AdaptiveTest): number {
  return [widthOf(written), widthOf(safety)].find((width) => width > 0 && width < Infinity) ?? 1;
}
