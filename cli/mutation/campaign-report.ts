// How `mutate` and `merge` end.
import { reportRates } from '../../app/subjects/diagnosis';
import type { CampaignResult } from '../../lib/mutation/results';
import { scoreOf, type Score } from '../../lib/mutation/results/estimate';
import { formatSummary, writeReports } from '../../lib/report';
import { EXIT } from '../shared/exit-codes';
import { noteRun, warn } from '../shared/output';
import type { Flags } from '../shared/invocation';

export async function concludeCampaign(
  result: CampaignResult,
  flags: Flags<'merge'>,
  warnings: string[] = [],
): Promise<void> {
  const rates = await reportRates(result);
  const reports = writeReports(result, flags.out);
  const total = scoreOf(result);
  noteRun(result);
  warn([...warnings, ...result.warnings]);
  const files = `Report: ${reports.html}${reports.shard ? `\nShard: ${reports.shard}` : ''}`;
  console.log(
    flags.json
      ? JSON.stringify({
          ...total,
          since: result.since,
          rates: rates?.figures,
          reuse: result.reuse,
          runtime: result.runtime,
          reports,
        })
      : `${rates ? `${rates.table}\n\n` : ''}${formatSummary(result)}\n${files}`,
  );
  // An edit with no mutant in it leaves nothing to judge.
  if (flags.minScore === undefined || (result.since && total.score === undefined && !result.search.stopped))
    return;
  const objection = shortfallOf(total, flags.minScore);
  if (objection === undefined) return;
  console.error(objection);
  process.exitCode = EXIT.failed;
}

/** An estimate passes only if its whole interval does. */
function shortfallOf({ score = 0, estimate }: Score, minScore: number): string | undefined {
  const { low, high } = estimate ?? { low: score, high: score };
  if (low >= minScore) return undefined;
  return high < minScore
    ? `The score is under the --min-score of ${minScore}%.`
    : `Too few mutants ran to show that the score reaches the --min-score of ${minScore}%. Allow more time.`;
}
