// What the terminal and the page say alike.
import { groupBy } from '../base/structures/groups';
import { isMarkedEquivalent } from '../mutation/results/marks';
import { estimateOf } from '../mutation/results/estimate';
import { plural } from '../base/text/words';
import type { CampaignResult, MutantResult, MutantStatus } from '../mutation/results';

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

/** What to know of the score, if mutants were not run. */
export function sampleCaveat(result: CampaignResult): string[] {
  if (!result.results.some(({ status }) => status === 'Pending')) return [];
  if (estimateOf(result))
    return ['The campaign stopped early, so the score is an estimate, with its 95% interval.'];
  return ['Some mutants were not run, so the score is of a sample, which may be biased.'];
}

/** Which mutants a campaign has, if not all. */
export function sinceNote({ since, results }: CampaignResult): string[] {
  if (!since) return [];
  const { revision, edited, otherMutants } = since;
  if (edited === undefined) return [`The file is new since ${revision}, so all of it was mutated.`];
  if (edited === 0) return [`Nothing has been added or edited since ${revision}, so nothing was mutated.`];
  const share = `${results.length} of ${plural(results.length + otherMutants, 'mutant')}`;
  return [`Only what differs from ${revision} was mutated: ${plural(edited, 'part')}, with ${share}.`];
}

/** The results that have the status, by place, in their order. */
export function byPlace(results: MutantResult[], status: MutantStatus): [string, MutantResult[]][] {
  const listed = results.filter((each) => each.status === status);
  return [...groupBy(listed, ({ mutant }) => mutant.place)];
}
