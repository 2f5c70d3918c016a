import { gaussian } from '../../../lib/base/random/gaussian';

type Draw = (random: () => number) => number;

const sumOf = (count: number, draw: () => number): number =>
  Array.from({ length: count }, draw).reduce((sum, value) => sum + value, 0);
const exponential: Draw = (random) => -Math.log(1 - random());
/** The median of three uniform draws has the distribution Beta(2, 2). */
const beta: Draw = (random) => [random(), random(), random()].sort((a, b) => a - b)[1] ?? 0;

export function poisson(mean: number, random: () => number): number {
  let count = 0;
  for (let time = exponential(random); time < mean; time += exponential(random)) count += 1;
  return count;
}

/** The ten distributions of the paper's section 4.1, each moved and scaled to mean 0 and deviation 1. */
export const DISTRIBUTIONS: Record<string, Draw> = {
  Beta: (random) => (beta(random) - 0.5) * Math.sqrt(20),
  Binomial: (random) => (sumOf(16, () => Number(random() < 0.5)) - 8) / 2,
  ChiSquare: (random) => (sumOf(3, () => gaussian(random) ** 2) - 3) / Math.sqrt(6),
  Exponential: (random) => exponential(random) - 1,
  Gamma: (random) => (sumOf(4, () => exponential(random)) - 4) / 2,
  Geometric: (random) => (Math.floor(exponential(random) / Math.LN2) - 1) / Math.SQRT2,
  Gaussian: gaussian,
  Poisson: (random) => (poisson(4, random) - 4) / 2,
  Triangular: (random) => (random() - random()) * Math.sqrt(6),
  Uniform: (random) => (random() - 0.5) * Math.sqrt(12),
};
