import { plural } from '../../base/text/words';
import type { Coverage } from '../../kernel/suite/coverage';
import { verdictOf, type Verdict } from '../../kernel/subject/faults';
import { asksForReview, type ScenarioResult, type SuiteResult } from '../../kernel/suite';

const SIGNS: Record<Verdict, string> = { passed: '✓', failed: '✗', inconclusive: '?' };

const MOST_UNREVIEWED = 3;

/** Many tests that wait for a review get one line together. */
export function warningsOf({ scenarios }: SuiteResult): string[] {
  const all = scenarios.flatMap(({ warnings }) => warnings);
  const { length } = all.filter(asksForReview);
  const together = `${length} tests are not reviewed yet; each has a comment that starts with "To review"`;
  return length > MOST_UNREVIEWED ? [...all.filter((warning) => !asksForReview(warning)), together] : all;
}

/** A suite's result for the terminal. */
export function formatSuite(
  { scenarios, coverage, faults = [], skipped = [], untriggered = [] }: SuiteResult,
  { listMissed = false } = {},
): string {
  const count = (wanted: Verdict): number =>
    scenarios.filter((scenario) => verdictOf(scenario) === wanted).length;
  const counts = [
    `${count('passed')} passed`,
    `${count('failed')} failed`,
    ...(count('inconclusive') > 0 ? [`${count('inconclusive')} inconclusive`] : []),
    ...(untriggered.length > 0 ? [`${plural(untriggered.length, 'rule')} not triggered`] : []),
    ...(skipped.length > 0 ? [`${skipped.length} not run`] : []),
  ];
  const missed = listMissed ? coverage.flatMap(missedLines) : [];
  const totals = coverage
    .map(({ kind, total, missed }) => `${total - missed.length} of ${total} ${kind}`)
    .join(', ');
  const hint =
    !listMissed && coverage.some(({ missed }) => missed.length > 0) ? ' (--coverage lists the rest)' : '';
  return [
    ...scenarios.flatMap(scenarioLines),
    ...untriggered.map((failure) => `${SIGNS.failed} ${failure}`),
    ...missed,
    ...(faults.length > 0
      ? ['', 'Faults by type:', ...faults.map((each) => `  ${each.count} ${each.type}`)]
      : []),
    '',
    ...(totals ? [`Reached ${totals}${hint}`] : []),
    counts.join(', '),
  ].join('\n');
}

function scenarioLines(result: ScenarioResult): string[] {
  const { name, failures, faults = [], approved } = result;
  const verdict = verdictOf(result);
  const heading = `${SIGNS[verdict]} ${name}${approved ? ` (approved: ${approved})` : ''}${verdict === 'inconclusive' ? ' (inconclusive: its fixture failed)' : ''}`;
  const types = new Map(faults.map(({ reason, type }) => [reason, type && ` [${type}]`]));
  return [
    heading,
    ...failures.map((failure) => `${failure}${types.get(failure) ?? ''}`.replace(/^/gm, '    ')),
  ];
}

function missedLines({ kind, missed }: Coverage): string[] {
  return missed.length === 0
    ? []
    : ['', `No scenario reached these ${kind}:`, ...missed.map((place) => `  ${place}`)];
}
