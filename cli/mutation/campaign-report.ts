// How `mutate` and `merge` end.
import { reportRates } from '../../app/subjects/diagnosis';
import { tally, type CampaignResult } from '../../lib/mutation/results';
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
  const total = tally(result.results);
  noteRun(result);
  warn([...warnings, ...result.warnings]);
  const files = `Report: ${reports.html}${reports.shard ? `\nShard: ${reports.shard}` : ''}`;
  console.log(
    flags.json
      ? JSON.stringify({
          ...total,
          rates: rates?.figures,
          reuse: result.reuse,
          runtime: result.runtime,
          reports,
        })
      : `${rates ? `${rates.table}\n\n` : ''}${formatSummary(result)}\n${files}`,
  );
  if (flags.minScore !== undefined && (total.score ?? 0) < flags.minScore) {
    console.error(`The score is under the --min-score of ${flags.minScore}%.`);
    process.exitCode = EXIT.failed;
  }
}
