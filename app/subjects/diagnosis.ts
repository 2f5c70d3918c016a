// Only a class model's scripts name the types of their faults, so only its campaigns have rates of detection.
import type { RunSettings, Scenario } from '../../lib/base/events/event';
import type { CampaignResult } from '../../lib/mutation/results';
import type { SubjectDescription } from '../../lib/kernel/subject';

export interface RateReport {
  figures: object;
  table: string;
}

/** Needs the scenarios, so each shard does it for its own mutants. */
export async function withDiagnosis(
  result: CampaignResult,
  {
    subject,
    scenarios,
    settings,
  }: { subject: SubjectDescription; scenarios: Scenario[]; settings: RunSettings },
): Promise<CampaignResult> {
  if (subject.kind !== 'classes') return result;
  const { diagnose } = await import('../../lib/subjects/classes/diagnosis.js');
  return { ...result, diagnosed: diagnose(subject.source, result.results, scenarios, settings) };
}

export async function reportRates({
  results,
  diagnosed,
  shard,
}: CampaignResult): Promise<RateReport | undefined> {
  if (!diagnosed || shard) return undefined;
  const { formatRates, rateFaults } = await import('../../lib/subjects/classes/rates.js');
  const figures = rateFaults(results, diagnosed);
  return { figures, table: formatRates(figures) };
}
