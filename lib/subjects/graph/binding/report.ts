// A test of conformance, for the terminal and for JUnit.
import { clip } from '../../../base/text/clip';
import type { ScenarioResult } from '../../../kernel/suite';
import { plural } from '../../../base/text/words';
import { printable, section } from '../../../base/text/terminal';
import type { Conformance, MutantVerdict } from './conformance';
import type { ModelFailure } from './failures';

const MOST_SHOWN = 20;
const LONGEST_LINE = 300;
const VERDICTS = ['live', 'killed', 'equivalent', 'invalid'] as const;

const oneLine = (text: string): string => printable(clip(text, LONGEST_LINE));

function detailsOf({ events, expected, actual, cutShort }: ModelFailure): string[] {
  const got = [...new Set(actual.map((line) => JSON.stringify(line)))].join(' and ');
  return [
    `expected ${expected}, but got ${got || 'nothing that the binding knows'}`,
    `events: ${events.length > MOST_SHOWN ? '…, ' : ''}${events.slice(-MOST_SHOWN).join(', ')}`,
    ...(cutShort === undefined ? [] : [cutShort]),
  ].map(oneLine);
}

export const countVerdicts = (verdicts: MutantVerdict[]): Record<MutantVerdict['verdict'], number> =>
  Object.fromEntries(
    VERDICTS.map((name) => [name, verdicts.filter(({ verdict }) => verdict === name).length]),
  ) as Record<MutantVerdict['verdict'], number>;

function mutantTable({ upperBound, verdicts }: NonNullable<Conformance['mutants']>): string[] {
  const row = (label: string, cells: (string | number)[]): string =>
    label.padEnd(4) + cells.map((cell) => `${cell}`.padStart(12)).join('');
  const counted = (label: string, some: MutantVerdict[]): string =>
    row(label, [some.length, ...Object.values(countVerdicts(some))]);
  const operators = [...new Set(verdicts.map(({ operator }) => operator))];
  return section(`Mutants of the model (upper bound ${upperBound})`, [
    row('', ['selected', ...VERDICTS]),
    ...operators.map((name) =>
      counted(
        name,
        verdicts.filter(({ operator }) => operator === name),
      ),
    ),
    counted('all', verdicts),
  ]);
}

/** `saved` has the file of each failure, if they were written. */
export function formatConformance(result: Conformance, saved: string[] = []): string {
  const { failures, agreed, untested, untaken, tests, mutants } = result;
  const some = (lines: string[]): string[] =>
    lines.length > MOST_SHOWN
      ? [...lines.slice(0, MOST_SHOWN), `and ${lines.length - MOST_SHOWN} more, which --json lists`]
      : lines;
  const described = failures.flatMap((failure, index) =>
    section(`✗ ${oneLine(failure.place)}`, [
      ...detailsOf(failure),
      ...saved.slice(index, index + 1).map((file) => `scenario: ${file}`),
    ]),
  );
  return [
    ...some(described),
    ...some(untaken.map((sentence) => `✗ ${oneLine(sentence)}`)),
    ...section('Not tested, as they lie beyond a failure:', some(untested.map(oneLine))),
    ...(mutants ? mutantTable(mutants) : []),
    `${plural(tests.generated, 'test')} generated; ${plural(tests.runs, 'run')} with ${plural(tests.events, 'event')}`,
    `${agreed.length} steps of the model passed, ${failures.length + untaken.length} failed`,
  ].join('\n');
}

/** A case for each step of the model that was judged. */
export function asCases({ failures, untaken, agreed }: Conformance): ScenarioResult[] {
  const toCase = (name: string, faults: string[]): ScenarioResult => ({
    name,
    passed: faults.length === 0,
    failures: faults,
    warnings: [],
    milliseconds: 0,
  });
  return [
    ...failures.map((failure) => toCase(failure.place, detailsOf(failure))),
    ...untaken.map((sentence) => toCase(sentence, [sentence])),
    ...agreed.map((place) => toCase(place, [])),
  ];
}
