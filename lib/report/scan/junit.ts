import { counted } from '../../base/text/words';
import type { ScenarioResult } from '../../kernel/suite';
import type { FiledFinding } from '../../search/scan/files';
import type { ReportedScan } from '.';
import { formatJunit } from '../junit';

/** A case for each finding. Those that do not fail the scan pass with their text, and accepted ones are skipped. */
export function formatScanJunit(
  { findings, tries, coverage, notes, warnings }: ReportedScan,
  subject: string,
  fails: (finding: FiledFinding) => boolean,
): string {
  // It stays the same from scan to scan, so that a CI service can tell new findings from old.
  const nameOf = ({ kind, places, id }: FiledFinding): string =>
    `${kind} at ${places[0] ?? 'the flow'} (${id})`;
  const caseOf = (name: string, failures: string[], remarks: string[]): ScenarioResult => ({
    name,
    passed: failures.length === 0,
    failures,
    warnings: remarks,
    milliseconds: 0,
  });
  const cases = findings.flatMap((finding) => {
    const { severity, message, rough, cure, scenario, accepted } = finding;
    const lines = [
      `${severity}: ${message}.`,
      rough && `It needs a rough step: ${rough}.`,
      cure,
      scenario && `Scenario: ${scenario}`,
    ];
    const text = lines.flatMap((line) => line || []);
    if (accepted !== undefined) return [];
    return fails(finding) ? caseOf(nameOf(finding), text, []) : caseOf(nameOf(finding), [], text);
  });
  // Some services fail on a file with no cases.
  const whole = caseOf('the scan ran', [], [counted(tries, 'run'), ...warnings]);
  const skipped = findings.filter(({ accepted }) => accepted !== undefined).map(nameOf);
  return formatJunit(
    { passed: !findings.some(fails), scenarios: [whole, ...cases], skipped, coverage, notes },
    subject,
  );
}
