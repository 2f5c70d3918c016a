// A number and the same as text give different actions, or numbers are ordered or added as text.
import type { Json } from '../../../base/input/json';
import type { Compared, Evidence } from '../../../kernel/subject/evidence';
import { fieldsOf, numberIn, withField } from '../../inputs/fields';
import type { Step } from '../../inputs/script';
import { hasMadeUpText, inputsOf, refusesText, unsetBefore } from '../blame';
import type { Check, CheckMaker, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { roughProbe, sortOfSource, withRough, type RoughLine } from '../rough';
import { isOrder, thresholdsOf, withReadings } from '../thresholds';
import { beyond, comes, never, shown } from '../values';
import { quotedError } from './error';

const CURE =
  'Turn the text into a number first, with `Number(…)`. In a switch node, choose the type "number".';
const MOST_FIELDS = 6;

const areTexts = ({ actual, other }: Compared): boolean =>
  [actual, other].every((value) => typeof value === 'string' && numberIn(value) !== undefined);

function isMisordered(comparison: Compared): boolean {
  const { actual, other, operator, outcome } = comparison;
  const difference = Number(actual) - Number(other);
  return (
    isOrder(comparison) &&
    areTexts(comparison) &&
    difference !== 0 &&
    outcome !== (operator.startsWith('<') === difference < 0)
  );
}

const isSameNumber = ({ actual, other, operator, outcome }: Compared): boolean =>
  outcome === (operator === '!=') &&
  /^!?=$/.test(operator) &&
  typeof actual !== typeof other &&
  numberIn(actual) !== undefined &&
  numberIn(actual) === numberIn(other);

/** Whether the value is in the hop's input as a number or a state, so that it is the subject's own text, and no guess of ours. */
function givenAs(run: Observed, hop: number, text: string): 'number' | 'text' | undefined {
  for (const { kind, data = null } of inputsOf(run, run.trailOf(hop))) {
    const field = fieldsOf(data).find(({ value }) => numberIn(value) === Number(text));
    const isPart = (value: Json): boolean =>
      typeof value === 'string' && value.split(/[;,|\s]/).includes(text);
    if (!field && fieldsOf(data).some(({ value }) => isPart(value))) return 'text';
    if (field) return typeof field.value === 'number' || kind?.input.kind === 'state' ? 'number' : 'text';
  }
  return undefined;
}

const refusalsOf = (run: Observed): Evidence['errors'] => run.evidence.errors.filter(refusesText);

const refusalOf = (run: Observed, error: Evidence['errors'][number], when: string): Suspicion => ({
  kind: 'text-number',
  severity: 'warning',
  element: error.element,
  message: `${run.placeOf(error.element)} gets a number as text${when}, and fails with ${quotedError(error)}`,
  cure: 'Turn the text into a number first, with `$number(…)`.',
  expectation: { type: 'no error' },
});

const watch: Check['watch'] = (run) => {
  const { comparisons, joins, accesses } = run.evidence;
  const about = (element: string, hop: number): Omit<Suspicion, 'severity' | 'message'> => {
    const output = run.outputAfter(hop);
    return { kind: 'text-number', element, output, cure: CURE, expectation: output && never(output) };
  };
  const isOwn = (hop: number): boolean => run.isOrdinary && !run.hasSort(run.trailOf(hop), 'stand-in');
  const ordered = comparisons
    .filter((each) => isMisordered(each) && isOwn(each.hop))
    .map(({ element, hop, words, actual, other }): Suspicion => {
      const [low, high] = [String(actual), String(other)].sort();
      const isCertain = [actual, other].some((text) => givenAs(run, hop, String(text)) === 'number');
      const message = `${run.placeOf(element)} orders numbers as text in ${words}, so ${shown(low)} counts as less than ${shown(high)}`;
      const cure = words.includes('.sort()') ? 'Give `sort` a function, such as `(a, b) => a - b`.' : CURE;
      return { ...about(element, hop), severity: isCertain ? 'error' : 'warning', message, cure };
    });
  const unequal = comparisons
    .filter((each) => isSameNumber(each) && isOwn(each.hop))
    .map(({ element, hop, words, actual, other, point, operator }): Suspicion => {
      const message = `${run.placeOf(element)} gets ${shown(actual)} and looks for ${shown(other)}, so ${words} is ${operator === '=' ? 'never' : 'always'} true`;
      return {
        ...about(element, hop),
        severity: 'warning',
        message,
        unless: [operator === '=' ? point : point.replace('true', 'false')],
      };
    });
  const added = joins
    .filter(({ hop, left, right }) => isOwn(hop) && [left, right].some((text) => givenAs(run, hop, text)))
    .filter(
      ({ hop }) => run.outputAfter(hop) ?? accesses.some((access) => access.hop === hop && access.isWrite),
    )
    .map(({ element, hop, words, left, right }): Suspicion => {
      const message = `${run.placeOf(element)} adds a number that is text in ${words}, so ${left} and ${right} make "${left}${right}"`;
      return { ...about(element, hop), severity: 'warning', message };
    });
  const refused = refusalsOf(run)
    .filter(({ hop }) => isOwn(hop) && !hasMadeUpText(run, hop) && !unsetBefore(run, hop))
    .filter(({ hop }) =>
      inputsOf(run, run.trailOf(hop)).every(
        ({ kind, data = null }) => kind?.input.kind === 'state' || !/"-?[\d.]+"/.test(JSON.stringify(data)),
      ),
    )
    .map((error) => refusalOf(run, error, ''));
  return [...ordered, ...unequal, ...added, ...refused];
};

function compare(line: RoughLine, run: Observed, calm: Observed): Suspicion[] {
  const [now, usual] = [run.effects.filter(isAction), calm.effects.filter(isAction)];
  const [wrong, lacking] = [weightiest(beyond(now, usual)), weightiest(beyond(usual, now))];
  const { comparisons, joins } = run.evidence;
  const [refusal] = refusalsOf(calm).length === 0 ? refusalsOf(run) : [];
  if (refusal && lacking) return [refusalOf(run, refusal, ` when ${line.words}`)];
  const odd = comparisons.find((each) => isSameNumber(each) || isMisordered(each)) ?? joins[0];
  const output = wrong ?? lacking;
  // Code that tests the type turns text down on purpose.
  if (!output || !odd) return [];
  const result = wrong ? `gets ${shown(wrong.value)}` : `does not get ${shown(output.value)}`;
  const message = `${run.placeOf(output.element)} ${result} when ${line.words}, because of ${odd.words} in ${run.placeOf(odd.element)}`;
  const expectation = wrong ? never(wrong) : comes(output);
  return [
    {
      kind: 'text-number',
      severity: 'warning',
      element: odd.element,
      output,
      message,
      cure: CURE,
      expectation,
    },
  ];
}

/** A whole payload has no type of its own on the wire, but a field in it has. */
function* textLines(base: Observed, step: Step): Generator<RoughLine> {
  if (!step.kind?.isEvent || !/^(subscriber|route)$/.test(sortOfSource(base, step) ?? '')) return;
  const fields = fieldsOf(step.data ?? null).filter(
    ({ path, value }) => typeof value === 'number' && path.length > 1 && path[0] === 'payload',
  );
  for (const { path, value } of fields.slice(0, MOST_FIELDS)) {
    const words = `${step.kind.label} sends \`${path.slice(1).join('.')}\` as the text "${String(value)}"`;
    yield { sort: 'other text', step, data: withField(step.data, path, String(value)), words };
  }
}

export const textNumber: CheckMaker = () => ({
  watch,
  *probes(base) {
    // As text, a number with more digits or with fewer falls on the wrong side.
    for (const threshold of thresholdsOf(base, base.evidence.comparisons.filter(areTexts))) {
      const digits = String(Math.trunc(Math.abs(threshold.limit))).length;
      for (const reading of [10 ** digits, 10 ** (digits - 1) - 1, 9, -1])
        yield { key: `${threshold.key} ${reading}`, script: withReadings(base, threshold, [reading]).script };
    }
    for (const line of base.script.steps.flatMap((step) => [...textLines(base, step)])) {
      const probe = roughProbe(
        base,
        line,
        withRough(base, line),
        () => true,
        (run, calm) => compare(line, run, calm),
      );
      yield { ...probe, key: `${line.words.replace(/".*"/, '')} ${[...base.trial.reached].join()}` };
    }
  },
});
