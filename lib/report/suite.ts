import type { Coverage } from '../mutation/coverage';
import type { ScenarioResult, SuiteResult } from '../mutation/suite';

/** A suite's result for the terminal. */
export function formatSuite({ scenarios, coverage }: SuiteResult, { listMissed = false } = {}): string {
  const passed = scenarios.filter((scenario) => scenario.passed).length;
  const missed = listMissed ? coverage.flatMap(missedLines) : [];
  const totals = coverage
    .map(({ kind, total, missed }) => `${total - missed.length} of ${total} ${kind}`)
    .join(', ');
  const hint =
    !listMissed && coverage.some(({ missed }) => missed.length > 0) ? ' (--coverage lists the rest)' : '';
  return [
    ...scenarios.flatMap(scenarioLines),
    ...missed,
    '',
    ...(totals ? [`Reached ${totals}${hint}`] : []),
    `${passed} passed, ${scenarios.length - passed} failed`,
  ].join('\n');
}

function scenarioLines({ name, passed, failures, approved }: ScenarioResult): string[] {
  const heading = `${passed ? '✓' : '✗'} ${name}${approved ? ` (approved: ${approved})` : ''}`;
  return [heading, ...failures.map((failure) => failure.replace(/^/gm, '    '))];
}

function missedLines({ kind, missed }: Coverage): string[] {
  return missed.length === 0
    ? []
    : ['', `No scenario reached these ${kind}:`, ...missed.map((place) => `  ${place}`)];
}
