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
  readsBehind,
  unsetBefore,
  wasPressed,
} from '../blame';
import type { CheckMaker, Play, Probe, Suspicion } from '../check';
import { isAction, weightiest, type Observed } from '../observed';
import { sortOfSource } from '../rough';
import { replacing } from '../steps';
import { eitherSideOf, isOrder, thresholdsOf } from '../thresholds';
import { beyond, comes, never, shown } from '../values';
import { flawedEffects, flawOf } from './bad-value';
import { quotedError } from './error';

const SLOW_ANSWER = 3 * SECOND;
const MOST_ACCESSES = 100;
/** Fewer than the minutes since 1970. */
const AGES = 2e7;
const LAST_HEARD = /seen|beat|alive|heard|update|msg|message|recei|contact|ping|reading|data/i;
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
  const read = named ?? readsBehind(run, test.hop, test.words.split(/\W+/)).findLast(isEarly) ?? early.at(-1);
  const output = weightiest(run.after(test.hop, run.effects).filter(isAction));
  if (!read || !output) return [];
  const words = `${test.words} is false whatever comes, and ${run.placeOf(output.element)} gets ${shown(output.value)}`;
  const unless = named ? [] : [voidDespite(test, read)];
  return [{ read, hop: test.hop, words, output, expectation: never(output), unless }];
}

/** A timer asks how long ago something was last heard of, and 0 for "not yet" makes that half a century. */
function outdatedBy(run: Observed, test: Compared): Result[] {
  const { hop, actual, other, words } = test;
  const isAges = isOrder(test) && Number(actual) > AGES && Number(actual) > 100 * Number(other);
  if (!isAges || run.stepOf(hop) !== -1) return [];
  const read = readsBefore(run, hop).findLast((each) => isEarly(each) && LAST_HEARD.test(each.label));
  const output = weightiest(run.after(hop, run.effects).filter(isAction));
  if (!read || !output) return [];
  const result = `${words} counts from 1970, and ${run.placeOf(output.element)} gets ${shown(output.value)}`;
  return [{ read, hop, words: result, output, expectation: never(output) }];
}

/** An error or a flawed output. It arose at `hop`, and `names` stand for the value that was lacking. */
type Symptom = Omit<Result, 'read' | 'unless'> & { names: string[]; shownAt: number };

function symptomsOf(run: Observed): Symptom[] {
  const failures = run.evidence.errors
    .filter((error) => isAccident(error, run) && !needsNoInput(error))
    .map((error): Symptom => {
      const [, member] = /\((?:reading|setting) '(.*?)'\)/.exec(error.message) ?? [];
      const [, owner] = /(\w+)(?:\.\w+ is not a function| is not iterable)/.exec(error.message) ?? [];
      return {
        hop: error.hop,
        shownAt: error.hop,
        names: member === undefined ? [owner ?? ''] : [`.${member}`],
        words: `${run.placeOf(error.element)} fails with ${quotedError(error)}`,
        expectation: { type: 'no error' },
      };
    });
  const flaws = flawedEffects(run)
    .filter(({ role }) => role !== 'display')
    .map((output) => ({
      hop: run.makerOf(output),
      shownAt: output.hop,
      names: [output.flawedField ?? 'payload'],
      words: `${run.placeOf(output.element)} gets ${flawOf(output)}`,
      output,
      expectation: never(output),
    }));
  return [...failures, ...flaws];
}

/** A run that reaches this point shows that the symptom comes with the key set. */
const shownDespite = ({ words }: Symptom, { key }: Access): string => `${words} despite ${key}`;

function causeOf(run: Observed, symptom: Symptom): Result[] {
  const early = readsBefore(run, symptom.hop).filter(isEarly);
  if (early.length === 0) return [];
  const behind = readsBehind(run, symptom.shownAt, symptom.names);
  const traced = early.findLast(({ key }) => behind.some((read) => read.key === key));
  if (traced) return [{ ...symptom, read: traced }];
  // The value that was lacking is that of a key which no other part sets.
  if (behind.some(({ value }) => value === undefined)) return [];
  const read = early.at(-1) as Access;
  return [{ ...symptom, read, unless: early.length > 1 ? [shownDespite(symptom, read)] : [] }];
}

/** What came of reading a key before it was set. */
const resultsOf = (run: Observed): Result[] => [
  ...symptomsOf(run).flatMap((symptom) => causeOf(run, symptom)),
  ...voidTestsOf(run).flatMap((test) => misjudgedBy(run, test)),
  ...run.evidence.comparisons.flatMap((test) => outdatedBy(run, test)),
];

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

/** For each key that is set from an answer at the start and read later: the same run with a slow answer. */
function* slowAnswers(base: Observed): Generator<Probe> {
  const { script, evidence } = base;
  if (script.steps.length > 1 || evidence.errors.length > 0) return;
  for (const read of evidence.accesses.slice(0, MOST_ACCESSES)) {
    const write = !read.isWrite && read.value !== undefined && base.writeBefore(read);
    if (!write || base.hop(base.rootOf(write.hop)).cause !== 'start') continue;
    if (base.rootOf(read.hop) === base.rootOf(write.hop) || wasPressed(base, read.hop)) continue;
    const chain = base.elementsOf(base.chainOf(write.hop));
    const reply = script.scene?.find(
      ({ kind }) => kind?.input.kind === 'reply' && kind.input.readBy?.some((each) => chain.includes(each)),
    );
    const asker = chain.find((element) => reply?.kind?.input.readBy?.includes(element));
    if (!reply || asker === undefined || base.hasSort(base.trailOf(read.hop), 'stand-in')) continue;
    // The input comes after the answer would have come on a good day.
    const steps = script.steps.map((step) => ({ ...step, gap: Math.ceil(write.time) + SECOND }));
    const quick = { ...script, steps, tail: write.time + SLOW_ANSWER };
    const judge = async (run: Observed, play: Play): Promise<Suspicion[]> => {
      const result = resultsOf(run).find((each) => each.read.key === read.key);
      const calm = result && (await play(quick));
      return calm && symptomsOf(calm).length === 0 && voidTestsOf(calm).length === 0
        ? [suspicionOf(run, result)]
        : [];
    };
    yield {
      key: `slow ${read.key} ${read.element} ${base.effects.length} ${flawedEffects(base).length}`,
      script: replacing(quick, reply, {
        ...reply,
        data: { ...objectIn(reply.data), delay: `${SLOW_ANSWER}ms` },
      }),
      rough: `${base.placeOf(asker)} waits ${SLOW_ANSWER / SECOND} s for its answer as the flow starts`,
      judge,
    };
  }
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
      ...symptomsOf(run)
        .slice(0, 3)
        .flatMap((symptom) =>
          unsetBefore(run, symptom.hop)
            ? readsBefore(run, symptom.hop).flatMap((read) =>
                read.value === undefined ? [] : shownDespite(symptom, read),
              )
            : [],
        ),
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
    yield* slowAnswers(base);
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
