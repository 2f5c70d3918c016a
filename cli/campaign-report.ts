// How `mutate` and `merge` end.
import type { Command } from 'commander';
import { reportRates } from '../app/jobs/diagnosis';
import { tally, type CampaignResult } from '../lib/mutation/results';
import { formatSummary, writeReports } from '../lib/report';
import { percentage } from './arguments';
import { EXIT } from './exit-codes';
import { note, warn } from './output';

export interface ReportFlags {
  out: string;
  minScore?: number;
  json?: boolean;
}

export function addReportOptions(command: Command): Command {
  return command
    .option('--out <folder>', 'where mutation.json and index.html go', 'shakedown-report')
    .option('--min-score <percent>', 'exit 1 under this score', percentage);
}

export async function concludeCampaign(
  result: CampaignResult,
  flags: ReportFlags,
  warnings: string[] = [],
): Promise<void> {
  const rates = await reportRates(result);
  const reports = writeReports(result, flags.out);
  const total = tally(result.results);
  note(result.notes ?? []);
  warn([...warnings, ...result.warnings]);
  const files = `Report: ${reports.html}${reports.shard ? `\nShard: ${reports.shard}` : ''}`;
  console.log(
    flags.json
      ? JSON.stringify({ ...total, rates: rates?.figures, reuse: result.reuse, reports })
      : `${rates ? `${rates.table}\n\n` : ''}${formatSummary(result)}\n${files}`,
  );
  if (flags.minScore !== undefined && (total.score ?? 0) < flags.minScore) {
    console.error(`The score is under the --min-score of ${flags.minScore}%.`);
    process.exitCode = EXIT.failed;
  }
}
