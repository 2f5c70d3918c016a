const GENERATIONS = 120;
const NARROW_SHARE = 1 / 4;

export interface Landscape<Genome> {
  /** A child whose genes have Gaussian noise of deviation `step`. */
  mutate(parent: Genome, step: number): Genome;
  cost(genome: Genome): number;
}

/**
 * The (1+1)-ONLINE algorithm of Bredeche et al. A strictly better child becomes the champion and the search turns
 * local; each loss doubles the step, up to `widest`. No score is kept between calls, so that a champion that was
 * once lucky is always judged afresh.
 */
export function evolve<Genome>(first: Genome, { mutate, cost }: Landscape<Genome>, widest: number): Genome {
  let [champion, best, step] = [first, cost(first), widest];
  for (let generation = 0; generation < GENERATIONS; generation++) {
    const child = mutate(champion, step);
    const score = cost(child);
    if (score < best) [champion, best, step] = [child, score, widest * NARROW_SHARE];
    else step = Math.min(widest, 2 * step);
  }
  return champion;
}
