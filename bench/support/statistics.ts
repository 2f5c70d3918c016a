// The tests of significance that the studies report.
import { jStat } from 'jstat';

export interface RankTestOptions {
  /** `less` asks whether the first sample's values tend to be less than the second's. Two-sided unless given. */
  alternative?: 'two-sided' | 'less' | 'greater';
  /** Corrects for continuity, as R and SciPy do by default and SPSS does not. Off unless given. */
  continuity?: boolean;
}

export interface RankTest {
  /** The pairs in which the first sample's value is the greater, with a tie as half a pair. */
  u: number;
  /** Below zero when the first sample's values tend to be less. */
  z: number;
  p: number;
}

export interface Anova {
  f: number;
  /** The degrees of freedom between the groups and within them. */
  degrees: [between: number, within: number];
  p: number;
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

/** Taken from the first value, so that the mean of equal values is exactly that value. */
export function mean(values: readonly number[]): number {
  const [first = NaN] = values;
  return first + sum(values.map((value) => value - first)) / values.length;
}

/** The Mann-Whitney U test, by the normal approximation, corrected for ties. */
export function mannWhitney(
  a: readonly number[],
  b: readonly number[],
  options: RankTestOptions = {},
): RankTest {
  const { alternative = 'two-sided', continuity = false } = options;
  let u = 0;
  for (const first of a) for (const second of b) u += first > second ? 1 : first === second ? 0.5 : 0;
  const counts = new Map<number, number>();
  for (const value of [...a, ...b]) counts.set(value, (counts.get(value) ?? 0) + 1);
  const ties = sum([...counts.values()].map((count) => count ** 3 - count));
  const [pairs, size] = [a.length * b.length, a.length + b.length];
  const variance = (pairs / 12) * (size + 1 - ties / (size * (size - 1)));
  if (!(variance > 0)) return { u, z: 0, p: 1 };

  const excess = u - pairs / 2;
  const direction = { 'two-sided': Math.sign(excess), less: -1, greater: 1 }[alternative];
  const z = (excess - (continuity ? direction / 2 : 0)) / Math.sqrt(variance);
  const p = alternative === 'two-sided' ? 2 * normalBelow(-Math.abs(z)) : normalBelow(-direction * z);
  return { u, z, p: Math.min(1, p) };
}

/** One-way analysis of variance: do the groups have the same mean? */
export function anova(groups: readonly (readonly number[])[]): Anova {
  const all = groups.flat();
  const degrees: Anova['degrees'] = [groups.length - 1, all.length - groups.length];
  if (degrees.some((count) => count < 1) || groups.some((group) => group.length === 0))
    throw new RangeError('ANOVA needs two groups or more, none of them empty, and more values than groups.');
  const overall = mean(all);
  const between = sum(groups.map((group) => group.length * (mean(group) - overall) ** 2));
  const within = sum(groups.map((group) => squaresAbout(mean(group), group)));
  if (between === 0) return { f: 0, degrees, p: 1 };
  const f = between / degrees[0] / (within / degrees[1]);
  return { f, degrees, p: jStat.ibeta(within / (within + between), degrees[1] / 2, degrees[0] / 2) };
}

const squaresAbout = (centre: number, values: readonly number[]): number =>
  sum(values.map((value) => (value - centre) ** 2));

/** By Simpson's rule over the smaller tail, which keeps the leading digits of a tiny p-value. jStat's loses them. */
function normalBelow(z: number): number {
  const [steps, width] = [2000, 0.005];
  let area = 0;
  for (let step = 0; step <= steps; step++) {
    const weight = step === 0 || step === steps ? 1 : 2 + 2 * (step % 2);
    area += weight * Math.exp(-((Math.abs(z) + step * width) ** 2) / 2);
  }
  const tail = (area * width) / 3 / Math.sqrt(2 * Math.PI);
  return z < 0 ? tail : 1 - tail;
}
