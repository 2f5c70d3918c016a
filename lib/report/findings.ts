// What the terminal and the page both say of the kill matrix.
import type { MatrixFindings } from '../mutation/results/matrix';
import type { CampaignResult, Grade } from '../mutation/results';
import { plural } from '../base/text/words';

const MOST_BARS = 8;

/** In the order shown. */
export const GRADE_LABELS: [Grade | null, string][] = [
  ['killed', 'killed'],
  ['changed', 'value may differ'],
  ['reached', 'reached'],
  ['unreached', 'unreached'],
  [null, 'not run'],
];

export interface FitnessBar {
  label: string;
  mutants: number;
  strong: boolean;
}

/** From the fittest down. Strong mutants have bars of their own; many other values are gathered into equal ranges. */
export function fitnessBars({ best, counts }: NonNullable<MatrixFindings['fitness']>): FitnessBar[] {
  const bar = ({ fitness, mutants }: (typeof counts)[number]): FitnessBar => ({
    label: `${fitness}`,
    mutants,
    strong: fitness >= best - 1,
  });
  const weak = counts.filter(({ fitness }) => fitness < best - 1);
  if (weak.length <= MOST_BARS) return counts.map(bar).reverse();
  const span = best - 1 - (weak[0]?.fitness ?? 0);
  const width = Math.ceil(span / MOST_BARS);
  const ranges = Array.from({ length: Math.ceil(span / width) }, (_, index): FitnessBar => {
    const top = best - 2 - index * width;
    const within = weak.filter(({ fitness }) => fitness <= top && fitness > top - width);
    const mutants = within.reduce((sum, count) => sum + count.mutants, 0);
    return { label: `${Math.max(0, top - width + 1)}–${top}`, mutants, strong: false };
  });
  return [...counts.slice(weak.length).map(bar).reverse(), ...ranges];
}

export function describeSearch({ search }: CampaignResult, { rows, curve }: MatrixFindings): string {
  const free = rows.filter(
    ({ status, testsCompleted }) => status !== 'Pending' && testsCompleted === 0,
  ).length;
  const how =
    search.strategy === 'all'
      ? search.shuffled
        ? `In random order with seed ${search.seed}`
        : 'In the order listed'
      : `By the ${search.strategy} strategy with seed ${search.seed}`;
  const known = free > 0 ? `, and ${plural(free, 'more was', 'more were')} known to survive with no run` : '';
  return `${how}, ${curve.length - 1} of ${plural(rows.length, 'valid mutant')} ran${known}.`;
}

/** What it takes to fill the cells that are empty. */
export function howToFill({ results, search }: CampaignResult): string {
  if (search.stopped) return 'the full matrix with no time limit';
  return results.some(({ status }) => status === 'Pending')
    ? 'the full matrix with no budget'
    : 'the full matrix';
}
