// An uncaught error.
import { clip } from '../../../base/text/clip';
import type { Evidence } from '../../../kernel/subject/evidence';
import {
  blameAt,
  inputsOf,
  isAccident,
  isExplained,
  mayBeClock,
  needsNoInput,
  refusesText,
  unsetBefore,
} from '../blame';
import type { CheckMaker, Suspicion } from '../check';
import type { Observed } from '../observed';
import { amidOrdinary, roughLinesOf, roughProbe, wayOf, type RoughLine } from '../rough';
import { describeStep } from '../values';
import { isOfRequest } from './unanswered';

type RunError = Evidence['errors'][number];

const LONGEST_MESSAGE = 140;

export const quotedError = ({ message }: RunError): string =>
  `"${clip(message.replace(/ \(line \d+, col \d+\)$/, ''), LONGEST_MESSAGE)}"`;

/** The errors that are no other check's, and no refusal of a source. */
const errorsOf = (run: Observed): RunError[] =>
  run.evidence.errors.filter(
    (error) =>
      isAccident(error, run) &&
      !isOfRequest(error, run) &&
      !run.effects.some(({ hop, flaw }) => flaw === 'NaN' && hop === error.hop) &&
      run.hop(error.hop).element === error.element &&
      !run.hop(error.hop).starts,
  );

/** Those at parts that have none on a good day. */
export const newErrors = (run: Observed, calm: Observed): RunError[] =>
  errorsOf(run).filter(({ element }) => !calm.evidence.errors.some((other) => other.element === element));

function suspicionOf(run: Observed, error: RunError, when: string): Omit<Suspicion, 'severity' | 'cure'> {
  const { element } = error;
  const message = `${run.placeOf(element)} fails with ${quotedError(error)}${when}`;
  return { kind: 'error', element, message, expectation: { type: 'no error' } };
}

const CURES: Partial<Record<RoughLine['sort'], string>> = {
  'missing field': 'Test that the field is there before you use it.',
  'other text': 'Drop messages that are no JSON, or subscribe to a narrower topic.',
  dropout: 'Drop the message when the value is not of the kind that you expect.',
  'no items': 'Handle an empty list before you read from it.',
  empty: 'Handle an empty result before you read from it.',
};

/** One empty result makes many nodes fail, and any file may be empty after a power cut. */
const emptySource = ({ step: { kind } }: RoughLine): string | undefined =>
  kind?.input.kind === 'file' ? 'empty file' : `empty ${kind?.input.readBy?.join()}`;

export const error: CheckMaker = (scope) => ({
  watch: (run) =>
    errorsOf(run).flatMap((found): Suspicion | [] => {
      const isInCode = needsNoInput(found);
      // Node-RED has parsed the message already.
      const isParsedTwice =
        run.isOrdinary &&
        found.message.includes('"[object Object]" is not valid JSON') &&
        run.hasSort(run.chainOf(found.hop), 'subscriber');
      const blame = isInCode ? 'certain' : isParsedTwice ? 'likely' : blameAt(run, found.hop, scope);
      if (!blame || (!isInCode && (unsetBefore(run, found.hop) || mayBeClock(run, found.hop, scope))))
        return [];
      // Other nodes refuse made-up names and addresses.
      if (blame === 'likely' && run.traitsOf(found.element).sort !== 'code' && !/JSONata/.test(found.message))
        return [];
      if (refusesText(found) || (blame === 'likely' && !isParsedTwice && !isExplained(run, found.hop)))
        return [];
      const cause = inputsOf(run, new Set(run.chainOf(found.hop))).at(-1);
      return {
        ...suspicionOf(run, found, cause ? ` when ${describeStep(cause)}` : ''),
        // One wrong name of an entity fails in each node that has it.
        cause: /entityId: .*/.exec(found.message)?.[0],
        severity: blame === 'certain' ? 'error' : 'warning',
        cure: isInCode
          ? 'Correct the name, or declare it with `let`.'
          : 'Check what the message holds at this node.',
      };
    }),

  *probes(base) {
    if (base.evidence.errors.length > 0 || wayOf(base) === '') return;
    for (const line of roughLinesOf(base, scope)) {
      const cure = CURES[line.sort];
      const isWide = line.step.kind?.input.slots?.some(({ filter }) => filter !== undefined);
      // Text on a topic that is all JSON is rare, and a parser is right to refuse it.
      const counts = (run: Observed, { element }: RunError): boolean =>
        line.sort !== 'other text' || isWide === true || run.traitsOf(element).sort === 'code';
      const compare = (run: Observed, calm: Observed): Suspicion[] =>
        newErrors(run, calm)
          .filter(
            (found) =>
              run.trial.isWhole &&
              !found.message.includes('ENOENT') &&
              counts(run, found) &&
              !run.hasSort(run.chainOf(found.hop), 'stand-in'),
          )
          .map((found) => ({
            ...suspicionOf(run, found, ` when ${line.words}`),
            cause: line.sort === 'empty' ? emptySource(line) : undefined,
            severity: 'warning',
            cure: cure ?? '',
          }));
      if (cure)
        yield roughProbe(base, line, amidOrdinary(base, line), (run) => errorsOf(run).length > 0, compare);
    }
  },
});
