/**
 * The one-sided p-value of the Mann-Whitney U test for "values of `lower` tend to be less than those of `higher`".
 * It uses the normal approximation, corrected for ties and for continuity, as R does for tied samples.
 */
export function mannWhitneyLess(lower: number[], higher: number[]): number {
  let u = 0;
  for (const a of lower) for (const b of higher) u += a > b ? 1 : a === b ? 0.5 : 0;
  const counts = new Map<number, number>();
  for (const value of [...lower, ...higher]) counts.set(value, (counts.get(value) ?? 0) + 1);
  const ties = [...counts.values()].reduce((sum, count) => sum + count ** 3 - count, 0);
  const [pairs, size] = [lower.length * higher.length, lower.length + higher.length];
  const variance = (pairs / 12) * (size + 1 - ties / (size * (size - 1)));
  return variance > 0 ? normalBelow((u - pairs / 2 + 0.5) / Math.sqrt(variance)) : 1;
}

/** By Simpson's rule over the smaller tail, which keeps the leading digits of a tiny p-value. */
function normalBelow(z: number): number {
  const [steps, width] = [2000, 0.005];
  let sum = 0;
  for (let step = 0; step <= steps; step++) {
    const weight = step === 0 || step === steps ? 1 : 2 + 2 * (step % 2);
    sum += weight * Math.exp(-((Math.abs(z) + step * width) ** 2) / 2);
  }
  const tail = (sum * width) / 3 / Math.sqrt(2 * Math.PI);
  return z < 0 ? tail : 1 - tail;
}
