import { analyseMatrix, type MatrixFindings } from '../../mutation/results/matrix';
import type { CampaignResult, Grade } from '../../mutation/results';
import { describeSearch, fitnessBars, GRADE_LABELS, howToFill } from '../findings';
import { countBy } from '../../base/structures/groups';
import { plural, someOf } from '../../base/text/words';
import { printable } from '../../base/text/terminal';

const BAR_WIDTH = 30;
const MOST_NAMED = 10;

function gradeCounts({ rows }: MatrixFindings): string {
  const counts = new Map<Grade | null, number>();
  for (const [grades, mutants] of countBy(rows, ({ grades }) => grades))
    for (const grade of grades) counts.set(grade, (counts.get(grade) ?? 0) + mutants);
  return GRADE_LABELS.map(([grade, label]) => ({
    label,
    count: counts.get(grade) ?? 0,
  }))
    .filter(({ count }) => count > 0)
    .map(({ label, count }) => `${label} ${count}`)
    .join(', ');
}

function strongLines(result: CampaignResult, { strong }: MatrixFindings): string[] {
  const { potentiallyEquivalent, difficultToKill, undecided } = strong;
  const open =
    undecided.length > 0 ? ` (${undecided.length} more may be; ${howToFill(result)} would tell)` : '';
  return [
    `Strong mutants: ${potentiallyEquivalent.length} that no scenario kills (gaps in the tests, or potentially equivalent), ${difficultToKill.length} difficult to kill${open}`,
    ...difficultToKill
      .slice(0, MOST_NAMED)
      .map(
        ({ mutant, detections }) =>
          `  ${mutant.place}: ${mutant.description}, and only "${detections[0]?.scenario}" noticed`,
      ),
  ];
}

function redundantLines({ redundantScenarios: names }: MatrixFindings): string[] {
  if (names.length === 0) return [];
  return [`Scenarios that kill nothing that the rest miss: ${someOf(names, MOST_NAMED)}`];
}

function fitnessLines({ fitness }: MatrixFindings): string[] {
  if (!fitness) return [];
  const bars = fitnessBars(fitness);
  const most = Math.max(...bars.map(({ mutants }) => mutants));
  const width = Math.max(...bars.map(({ label }) => label.length));
  return [
    `Mutants by fitness (a survivor has ${fitness.best}):`,
    ...bars.map(
      ({ label, mutants }) =>
        `  ${label.padStart(width)} ${'#'.repeat(Math.ceil((BAR_WIDTH * mutants) / most))} ${mutants}`,
    ),
  ];
}

function curveLine({ curve }: MatrixFindings): string {
  const marks = new Set([0, 0.25, 0.5, 0.75, 1].map((share) => Math.round(share * (curve.length - 1))));
  return `Strong mutants found: ${[...marks].map((runs) => `${curve[runs]} after ${plural(runs, 'run')}`).join(', ')}`;
}

/** The histogram and the curve are for those who chose a strategy or a budget, or filled the matrix. */
export function summariseMatrix(result: CampaignResult): string[] {
  const findings = analyseMatrix(result);
  if (findings.rows.length === 0) return [];
  const searched = result.search.strategy !== 'all' || result.search.budget !== undefined;
  return [
    `Mutant by scenario (the kill matrix): ${gradeCounts(findings)}`,
    ...strongLines(result, findings),
    ...redundantLines(findings),
    ...(searched || result.scenarios.length > 1 ? fitnessLines(findings) : []),
    ...(searched ? [describeSearch(result, findings), curveLine(findings)] : []),
  ].map(printable);
}
