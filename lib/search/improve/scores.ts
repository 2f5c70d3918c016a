import type { Variant } from '../../kernel/subject';
import { tally, type CampaignResult } from '../../mutation/results';
import { estimate, estimateOf } from '../../mutation/results/estimate';
import type { Pass } from './cover';
import type { Scores } from './result';

/** `killed` are those that the new tests kill. A mutant that the campaign had no time for counts only if it is among them. */
export function scoresOf(
  before: CampaignResult,
  killed: ReadonlySet<Variant>,
  { tried, untried }: Pass,
): Scores {
  const { detected, undetected, counts, score } = tally(before.results);
  const total = detected + undetected + counts.Pending;
  if (total === 0) return { before: undefined, after: undefined };
  const sample = { killed: tried.filter((variant) => killed.has(variant)).length, total: tried.length };
  const known = {
    killed: detected + killed.size - sample.killed,
    total: total - tried.length - untried.length,
  };
  const interval = estimate({ known, sample, unsampled: untried.length });
  const estimates = {
    before: estimateOf(before),
    after:
      untried.length > 0
        ? { ...interval, sampled: tried.length, population: tried.length + untried.length }
        : undefined,
  };
  const first = estimates.before?.score ?? score ?? 0;
  return {
    before: first,
    // The user's scenarios are still there, with the kills that there was no time to see.
    after: Math.max(first, estimates.after?.score ?? (100 * (detected + killed.size)) / total),
    ...((estimates.before ?? estimates.after) && { estimates }),
  };
}
