// What the terminal and the page say alike.
import { groupBy } from '../base/structures/groups';
import { isMarkedEquivalent } from '../mutation/results/marks';
import type { MutantResult, MutantStatus } from '../mutation/results';

/** In the order shown. */
export const STATUS_LABELS: [MutantStatus, string][] = [
  ['Killed', 'killed'],
  ['Timeout', 'timed out'],
  ['Survived', 'survived'],
  ['NoCoverage', 'never reached'],
  ['CompileError', 'invalid'],
  ['Ignored', 'equivalent'],
  ['Pending', 'not run'],
];

/** Says how many of the equivalent mutants have only the user's word for it. */
export function labelAmong(results: MutantResult[], [status, label]: [MutantStatus, string]): string {
  const marked = status === 'Ignored' ? results.filter(isMarkedEquivalent).length : 0;
  return marked > 0 ? `${label} (${marked} marked by you)` : label;
}

export const SAMPLE_CAVEAT = 'Some mutants were not run, so the score is of a sample, which may be biased.';

/** The results that have the status, by place, in their order. */
export function byPlace(results: MutantResult[], status: MutantStatus): [string, MutantResult[]][] {
  const listed = results.filter((each) => each.status === status);
  return [...groupBy(listed, ({ mutant }) => mutant.place)];
}
