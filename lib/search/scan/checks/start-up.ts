// Input that comes before the subject has set itself up fails, or is misjudged.
import { isDeepStrictEqual } from 'node:util';
import { objectIn, type Json } from '../../../base/input/json';
import type { Access, Compared } from '../../../kernel/subject/evidence';
import { SECOND } from '../../inputs/script';
import {
  blameAt,
  hasMadeUpText,
  isAccident,
  isEarly,
  needsNoInput,
  readsBefore,
  unsetBefore,
  wasPressed,
} from '../blame';
import type { CheckMaker, Play, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { sortOfSource } from '../rough';
import { eitherSideOf, isOrder, thresholdsOf } from '../thresholds';
import { beyond, comes, never, shown } from '../values';
import { flawedEffects, flawOf } from './bad-value';
import { quotedError } from './error';

const CURE =
  'Drop messages until it is set, or give it a first value in the On Start code of a function node beside it.';

type Result = Pick<Suspicion, 'output' | 'expectation' | 'unless'> & {
  read: Access;
  hop: number;
  words: string;
};

const isVoid = (value: Json | undefined): boolean => value === undefined || shown(value) === 'NaN';
const voidTestsOf = (run: Observed): Compared[] =>
  run.evidence.comparisons.filter((test) => isOrder(test) && (isVoid(test.actual) || isVoid(test.other)));

/** A run that reaches this point shows that the key is not why the test lacks a value. */
const voidDespite = ({ point, actual, other }: Compared, { key }: Access): string =>
  `${point} lacks ${isVoid(actual)} ${isVoid(other)} despite ${key}`;

function misjudgedBy(run: Observed, test: Compared): Result[] {
  const early = readsBefore(run, test.hop).filter(isEarly);
  const named = early.find(({ label }) => test.words.split(/\W+/).includes(label.split('.').at(-1) ?? ''));
  const read = named ?? early.at(-1);
  const output = weightiest(run.after(test.hop, run.effects).filter(isAction));
  if (!read || !output) return [];
  const words = `${test.words} is false whatever comes, and ${run.placeOf(output.element)} gets ${shown(output.value)}`;
  const unless = named ? [] : [voidDespite(test, read)];
  return [{ read, hop: test.hop, words, output, expectation: never(output), unless }];
}

/** What came of reading a key before it was set. */
function resultsOf(run: Observed): Result[] {
  const { errors } = run.evidence;
  const at = (hop: number, result: Omit<Result, 'read' | 'hop'>): Result[] => {
    const read = unsetBefore(run, hop);
    return read ? [{ ...result, read, hop }] : [];
  };
  const failures = errors
    .filter((error) => isAccident(error, run) && !needsNoInput(error))
    .flatMap((error) =>
      at(error.hop, {
        words: `${run.placeOf(error.element)} fails with ${quotedError(error)}`,
        expectation: { type: 'no error' },
      }),
    );
  const flaws = flawedEffects(run)
    .filter(({ role }) => role !== 'display')
    .flatMap((output) =>
      at(run.makerOf(output), {
        words: `${run.placeOf(output.element)} gets ${flawOf(output)}`,
        output,
        expectation: never(output),
      }),
    );
  return [...failures, ...flaws, ...voidTestsOf(run).flatMap((test) => misjudgedBy(run, test))];
}

function suspicionOf(
  run: Observed,
  { read, words, output, expectation, unless }: Omit<Result, 'hop'>,
): Suspicion {
  const writer = read.writers?.find((each) => each !== read.element) ?? '';
  return {
    kind: 'start-up',
    severity: 'warning',
    element: read.element,
    // The instances of a subflow have a key each, and one cause.
    cause: `${writer} ${read.label}`,
    unless,
    message: `${run.placeOf(read.element)} can read \`${read.label}\` before ${run.placeOf(writer)} has set it, and then ${words.replace(`${run.placeOf(read.element)} fails`, 'it fails')}`,
    cure: CURE,
    output,
    expectation,
  };
}

const isAtStart = (run: Observed, { hop, isWrite, time }: Access): boolean =>
  isWrite && time > 0 && run.hop(run.rootOf(hop)).cause === 'start';

/** Compares a message that waits at the broker with the same one after the start. */
async function judgeEarly(run: Observed, play: Play): Promise<Suspicion[]> {
  const { accesses } = run.evidence;
  const [step] = run.script.steps;
  const writes = accesses.filter((write) => isAtStart(run, write));
  const early = accesses.filter(
    ({ hop, key }) => run.stepOf(hop) === 0 && writes.some((write) => write.key === key),
  );
  const gap = Math.max(...writes.map(({ time }) => time)) + SECOND;
  const late =
    step &&
    early.length > 0 &&
    (await play({ ...run.script, steps: run.script.steps.with(0, { ...step, gap }) }));
  if (!late || late.evidence.errors.length > 0) return [];
  const chosen = early.findLast(({ isWrite }) => isWrite);
  const last = accesses.findLast(({ key, isWrite }) => isWrite && key === chosen?.key);
  if (
    chosen &&
    last &&
    writes.includes(last) &&
    !isDeepStrictEqual(last.value, chosen.value) &&
    !early.some(({ isWrite }) => !isWrite)
  ) {
    const message = `${run.placeOf(last.element)} sets \`${last.label}\` shortly after the start, and so replaces the value that ${run.placeOf(chosen.element)} has just stored from a retained message`;
    return [
      {
        kind: 'start-up',
        severity: 'warning',
        element: last.element,
        message,
        cure: 'Set the first value in On Start code, or only if there is none.',
      },
    ];
  }
  const read = early.find(({ writers }) => writers);
  const actions = (each: Observed): typeof each.effects =>
    each.effects.filter((effect) => isAction(effect) && each.stepOf(effect.hop) === 0);
  const [wrong, lacking] = [
    weightiest(beyond(actions(run), actions(late))),
    weightiest(beyond(actions(late), actions(run))),
  ];
  const [result] = resultsOf(run);
  if (result || !read) return result ? [suspicionOf(run, result)] : [];
  if (wrong)
    return [
      suspicionOf(run, {
        read,
        words: `${run.placeOf(wrong.element)} gets ${shown(wrong.value)} by mistake`,
        output: wrong,
        expectation: never(wrong),
      }),
    ];
  // Code that tests for the missing value drops the message on purpose.
  const isMisjudged = run.evidence.comparisons.some(
    (each) =>
      each.hop === read.hop && isOrder(each) && (each.actual === undefined || each.other === undefined),
  );
  if (!lacking || !isMisjudged) return [];
  return [
    suspicionOf(run, {
      read,
      words: `${run.placeOf(lacking.element)} does not get ${shown(lacking.value)}`,
      output: lacking,
      expectation: comes(lacking),
    }),
  ];
}

export const startUp: CheckMaker = (scope) => ({
  points(run) {
    const reads = run.evidence.accesses.filter(({ isWrite, value }) => !isWrite && value !== undefined);
    const faults = [
      ...run.evidence.errors.map(({ hop }) => hop),
      ...flawedEffects(run).map((each) => run.makerOf(each)),
    ];
    const unrelated = voidTestsOf(run).flatMap((test) =>
      readsBefore(run, test.hop).flatMap((read) => (read.value === undefined ? [] : voidDespite(test, read))),
    );
    if (faults.length === 0)
      return [...unrelated, ...reads.map(({ element, key }) => `sound with ${element} ${key}`)];
    const others = faults
      .slice(0, 3)
      .filter((hop) => !unsetBefore(run, hop) && blameAt(run, hop, scope) && !hasMadeUpText(run, hop));
    return [
      ...unrelated,
      ...reads.flatMap(({ hop, element, key }) =>
        others.includes(hop) ? `faulty with ${element} ${key}` : [],
      ),
    ];
  },

  watch: (run) =>
    resultsOf(run)
      .filter(({ hop }) => blameAt(run, hop, scope) && !wasPressed(run, hop))
      .map((result) => ({
        ...suspicionOf(run, result),
        needs: `sound with ${result.read.element} ${result.read.key}`,
        unless: [...(result.unless ?? []), `faulty with ${result.read.element} ${result.read.key}`],
      })),

  *probes(base) {
    const [step, other] = base.script.steps;
    const writes = base.evidence.accesses.filter((write) => isAtStart(base, write));
    const sort = step && sortOfSource(base, step);
    const last = Math.max(0, ...writes.map(({ time }) => time));
    // A broker hands its retained messages over at once. Other input needs a real delay to come first.
    if (
      !step?.kind?.isEvent ||
      other ||
      last < (sort === 'subscriber' ? 1 : SECOND) ||
      step.kind.input.slots?.length === 0
    )
      return;
    const rough = `${step.kind.label} ${sort === 'subscriber' ? 'has a retained message' : 'sends'} as the flow starts`;
    for (const script of [
      base.script,
      ...thresholdsOf(base).flatMap((threshold) => eitherSideOf(base, threshold)),
    ]) {
      const { data } = script.steps.at(-1) ?? step;
      const early = {
        ...step,
        gap: 0,
        data: { ...objectIn(data), ...(sort === 'subscriber' && { retain: true }) },
      };
      const key = `${step.kind.label} ${script === base.script ? [...base.trial.reached].join() : JSON.stringify(data)}`;
      yield { key, script: { ...script, steps: [early], tail: last + SECOND }, rough, judge: judgeEarly };
    }
  },
});
