// The ways in which a search makes one scenario from another: values, order, repetition and gaps.
import { below, pick } from '../../base/random/draws';
import type { Json } from '../../base/input/json';
import type { Random } from '../../base/random/seeded';
import { withAnyStart } from './clock';
import { endsWith, type Field, fieldsOf, keyOfPath, numberIn, spelledLike, withField } from './fields';
import {
  allStepsOf,
  type Input,
  inputOf,
  type Script,
  SECOND,
  type Step,
  withoutSteps,
  withSteps,
} from './script';
import {
  allows,
  anyOf,
  type Chooser,
  eventFor,
  favoured,
  meetingAll,
  sign,
  stride,
  unroundNumber,
  valueFor,
} from './values';
import type { KindCondition } from './vocabulary';

type Variation = (script: Script, chooser: Chooser, other: Script) => Script | undefined;

const HOUR = 3_600_000;
const LONGEST_GAP = 400 * 24 * HOUR;
const FEWEST_STEPS_ALLOWED = 100;
const STEPS_IN_A_PART = 7;
const ROUGH_SHARE = 0.05;

const asGap = (milliseconds: number): number => Math.min(LONGEST_GAP, Math.max(0, Math.round(milliseconds)));

/** A timer's length, a hair to either side of it, or a simple multiple. */
function timerLength({ random, vocabulary, numbers = [] }: Chooser): number | undefined {
  const { durations } = vocabulary;
  const named = durations.filter((each) => numbers.includes(each));
  const length = pick(random, named.length > 0 && random() < 0.8 ? named : durations) as number | undefined;
  if (length === undefined) return undefined;
  return length * pick(random, [1, 1, 1, 1, 1, 0.5, 0.75, 1.5, 2]) + pick(random, [0, 0, 1, -1]);
}

function anyGap(chooser: Chooser): number {
  const { random, vocabulary } = chooser;
  const usual = (): number | undefined => pick(random, vocabulary.gaps);
  const timed = (): number | undefined => timerLength(chooser);
  const short = (): number => pick(random, [0, 1, 10, 100, SECOND, SECOND, SECOND]);
  const long = (): number => pick(random, [10 * SECOND, 60 * SECOND, (1 + below(random, 24)) * HOUR]);
  return asGap(
    anyOf(random, [
      usual,
      usual,
      short,
      short,
      timed,
      timed,
      timed,
      () => (random() < 0.3 ? long() : undefined),
    ]) ?? SECOND,
  );
}

/** Long enough for any one timer to run out, as a rule. */
function anyTail(chooser: Chooser): number {
  const { random, vocabulary } = chooser;
  const longest = Math.max(0, ...vocabulary.durations);
  return random() < 0.5 ? asGap(2 * longest + SECOND) : anyGap(chooser);
}

function anyCount({ random, vocabulary }: Chooser): number {
  const count = pick(random, vocabulary.counts) as number | undefined;
  if (count === undefined || random() < 0.35) return 1 + below(random, 6);
  return count * pick(random, [1, 1, 1, 2]) + pick(random, [-1, 0, 1, 2]);
}

function anyField(chooser: Chooser, { data, kind }: Input): Field | undefined {
  const { random } = chooser;
  if (!kind || data === undefined) return undefined;
  const fields = fieldsOf(data).filter(({ path }) => kind.slotAt(path));
  // The topic says who sends, and there are other ways to change that.
  const values = fields.filter(({ path }) => path.join() !== 'topic');
  return pick(
    random,
    random() < 0.1 || values.length === 0 ? fields : favoured(chooser, values, ({ path }) => [path]),
  );
}

function withNewValue<Event extends Input>(input: Event, chooser: Chooser): Event | undefined {
  const field = anyField(chooser, input);
  const value = field && valueFor(chooser, input, field);
  return field && value !== undefined
    ? { ...input, data: withField(input.data, field.path, value) }
    : undefined;
}

function anyCondition(chooser: Chooser): KindCondition | undefined {
  const { conditions } = chooser.vocabulary;
  return pick(
    chooser.random,
    favoured(chooser, conditions, ({ terms }) => terms.map(({ path }) => path)),
  );
}

function anyEvent(chooser: Chooser): Input | undefined {
  const { random, vocabulary } = chooser;
  if (vocabulary.isEmpty) return undefined;
  const condition = random() < 0.5 ? anyCondition(chooser) : undefined;
  if (condition) return eventFor(chooser, condition);
  const kind = vocabulary.drawKind(random);
  return anotherLine(inputOf(kind, kind.draw(random)), chooser, 0.7);
}

/** A line of the same kind, with a new value this often, and now and then one of a bad day. */
function anotherLine<Line extends Input>(line: Line, chooser: Chooser, chance: number): Line {
  const { random } = chooser;
  const { rough = [] } = line.kind?.input ?? {};
  if (rough.length > 0 && random() < ROUGH_SHARE) return { ...line, data: pick(random, rough) };
  return random() < chance ? (withNewValue(line, chooser) ?? line) : line;
}

/** Late steps more often: the state that earlier ones build up is then kept. */
function anyIndex({ random }: Chooser, length: number): number {
  return random() < 0.3 ? Math.max(0, length - 1) : below(random, length);
}

function inStep(
  change: (step: Step, chooser: Chooser, before: readonly Step[]) => Step | undefined,
): Variation {
  return (script, chooser) => {
    const index = anyIndex(chooser, script.steps.length);
    const step = script.steps[index];
    const changed = step && change(step, chooser, script.steps.slice(0, index));
    return changed && withSteps(script, script.steps.with(index, changed));
  };
}

function inserting(make: (script: Script, chooser: Chooser, other: Script) => readonly Step[]): Variation {
  return (script, chooser, other) => {
    const steps = make(script, chooser, other);
    const index = anyIndex(chooser, script.steps.length + 1);
    return steps.length > 0 ? withSteps(script, script.steps.toSpliced(index, 0, ...steps)) : undefined;
  };
}

function anyStretch({ random }: Chooser, { steps }: Script): { from: number; count: number } {
  const from = below(random, steps.length);
  return { from, count: random() < 0.5 ? 1 : 1 + below(random, steps.length - from) };
}

const fieldAt = ({ data }: Input, like: Field): Field | undefined =>
  fieldsOf(data ?? null).find(({ path }) => keyOfPath(path) === keyOfPath(like.path));

const changeValue = inStep(withNewValue);

/** For conditions on a rise, a fall or a repeat. */
const followEarlierValue = inStep((step, chooser, before) => {
  const { random, vocabulary } = chooser;
  const field = anyField(chooser, step);
  const earlier = before.filter((other) => other.kind === step.kind);
  const was = field && fieldAt(earlier[anyIndex(chooser, earlier.length)] ?? {}, field)?.value;
  if (!field || was === undefined) return undefined;
  const number = numberIn(was);
  const change = random() < 0.7 ? (pick(random, vocabulary.numbers.all) ?? 1) : 0;
  const value: Json =
    number === undefined
      ? was
      : spelledLike(was, number + sign(random) * (change + pick(random, [0, 0, 1, -1])));
  return allows(step, field.path, value)
    ? { ...step, data: withField(step.data, field.path, value) }
    : undefined;
});

/** For means and counts over a window. */
const changeValueInStretch: Variation = (script, chooser) => {
  const { from, count } = chooser.random() < 0.3 ? { from: 0, count: Infinity } : anyStretch(chooser, script);
  const model = script.steps[from];
  const field = model && anyField(chooser, model);
  const value = field && valueFor(chooser, model, field);
  if (!field || value === undefined) return undefined;
  const steps = script.steps.map((step, index) =>
    index >= from && index < from + count && step.kind === model.kind && fieldAt(step, field)
      ? { ...step, data: withField(step.data, field.path, value) }
      : step,
  );
  return withSteps(script, steps);
};

const replaceEvent = inStep(({ gap }, chooser) => {
  const input = anyEvent(chooser);
  return input && { ...input, gap };
});

const addEvent = inserting((_, chooser) => {
  const input = anyEvent(chooser);
  return input ? [{ ...input, gap: anyGap(chooser) }] : [];
});

const addBurst = inserting((_, chooser) => {
  const input = anyEvent(chooser);
  const gap = chooser.random() < 0.7 ? pick(chooser.random, [10, 100, SECOND]) : anyGap(chooser);
  return input ? Array<Step>(anyCount(chooser)).fill({ ...input, gap }) : [];
});

/** Boundary analysis: an event that meets a condition, then the same with each number in it one less and one more. */
const addNeighbours = inserting((_, chooser) => {
  const condition = chooser.vocabulary.isEmpty ? undefined : anyCondition(chooser);
  if (!condition) return [];
  const input = eventFor(chooser, condition);
  const neighbours = fieldsOf(input.data ?? null)
    .filter(({ path }) => condition.terms.some((term) => endsWith(path, term.path)))
    .flatMap(({ path, value }) => {
      const number = numberIn(value);
      return (number === undefined ? [] : [number - 1, number + 1])
        .map((each) => spelledLike(value, each))
        .filter((each) => allows(input, path, each))
        .map((each) => ({ ...input, data: withField(input.data, path, each) }));
    });
  const gap = anyGap(chooser);
  return [input, ...neighbours].map((each) => ({ ...each, gap }));
});

const copyStep = inserting(({ steps }, chooser) => {
  const step = pick(chooser.random, steps) as Step | undefined;
  return step ? [{ ...(withNewValue(step, chooser) ?? step), gap: anyGap(chooser) }] : [];
});

const borrowStretch = inserting((_, chooser, other) => {
  const { from, count } = chooser.random() < 0.4 ? { from: 0, count: Infinity } : anyStretch(chooser, other);
  return other.steps.slice(from, from + count);
});

const repeatStretch: Variation = (script, chooser) => {
  const from = below(chooser.random, script.steps.length);
  const stretch = script.steps.slice(from, from + pick(chooser.random, [1, 1, 2, 2, 3]));
  const copies = Array.from({ length: anyCount(chooser) }, () => stretch).flat();
  return withSteps(script, script.steps.toSpliced(from, 0, ...copies));
};

/** For a counter between a condition and the output: whichever event meets the condition now comes often enough. */
const stutter: Variation = (script, chooser) => {
  const times = anyCount(chooser);
  const count = Math.max(1, Math.floor(FEWEST_STEPS_ALLOWED / times));
  const from = below(chooser.random, Math.max(1, script.steps.length - count + 1));
  const gap = pick(chooser.random, [10, 100, SECOND]);
  const steps = script.steps
    .slice(from, from + count)
    .flatMap((step) => [
      step,
      ...Array<Step>(step.control === undefined ? times - 1 : 0).fill({ ...step, gap }),
    ]);
  return withSteps(script, script.steps.toSpliced(from, count, ...steps));
};

/** Short scripts are the better ones to vary, since a change is likelier to hit the event that matters. */
const keepStretch: Variation = (script, { random }) => {
  const from = below(random, script.steps.length);
  const end = from + pick(random, [1, 2, Math.ceil(script.steps.length / 2)]);
  return withSteps(
    script,
    script.steps.filter(({ control }, index) => control !== undefined || (index >= from && index < end)),
  );
};

const dropStretch: Variation = (script, chooser) => {
  const { from, count } = anyStretch(chooser, script);
  return chooser.random() < 0.5
    ? withoutSteps(script, from, count)
    : withSteps(script, script.steps.toSpliced(from, count));
};

const swapEvents: Variation = (script, { random }) => {
  const [one, other] = [below(random, script.steps.length), below(random, script.steps.length)];
  const [first, second] = [script.steps[one], script.steps[other]];
  if (!first || !second || one === other) return undefined;
  return withSteps(
    script,
    script.steps.with(one, { ...second, gap: first.gap }).with(other, { ...first, gap: second.gap }),
  );
};

const changeGap = inStep((step, chooser) => {
  const move = chooser.random() < 0.3 ? stride(chooser) : undefined;
  return { ...step, gap: move === undefined ? anyGap(chooser) : asGap(step.gap + move) };
});

/** Puts a step where a timer that an earlier one began runs out. */
const meetTimer = inStep((step, chooser, before) => {
  const between = before.slice(1 + below(chooser.random, before.length));
  const gap = (timerLength(chooser) ?? -1) - between.reduce((sum, each) => sum + each.gap, 0);
  return gap < 0 ? undefined : { ...step, gap: asGap(gap) };
});

const changePace: Variation = (script, chooser) => {
  const gap = anyGap(chooser);
  return withSteps(
    script,
    script.steps.map((step) => ({ ...step, gap })),
  );
};

/** The line with other values, or another line of its kind. */
export function redrawn(step: Step, chooser: Chooser): Step {
  const { random } = chooser;
  const { kind } = step;
  if (!kind) return step;
  const draw = random();
  if (draw < 0.35 && kind.conditions.length > 0)
    return meetingAll(random, step, pick(random, kind.conditions), true);
  return draw < 0.65
    ? anotherLine({ ...step, data: kind.draw(random) }, chooser, 0.3)
    : anotherLine(step, chooser, 1);
}

/** Gives the numbers in one line, or in all, values that rounding and scaling do not hide. */
export function withUnroundNumbers(script: Script, random: Random): Script {
  const only = random() < 0.5 ? pick(random, allStepsOf(script)) : undefined;
  const changed = (step: Step): Step => {
    let { data } = step;
    for (const { path, value } of (only ?? step) === step ? fieldsOf(data ?? null) : []) {
      const number = numberIn(value) === undefined ? undefined : spelledLike(value, unroundNumber(random));
      if (number !== undefined && allows(step, path, number)) data = withField(data, path, number);
    }
    return { ...step, data };
  };
  return { ...script, scene: script.scene?.map(changed), steps: script.steps.map(changed) };
}

const changeScene: Variation = (script, chooser) => {
  const { scene = [] } = script;
  const index = below(chooser.random, scene.length);
  const step = scene[index];
  return step && { ...script, scene: scene.with(index, redrawn(step, chooser)) };
};

const changeStart: Variation = (script, { random, vocabulary }) =>
  vocabulary.moments.length > 0 || (vocabulary.hasClock && random() < 0.2)
    ? withAnyStart(script, random, vocabulary.moments)
    : undefined;

const addRestart = inserting((_, { vocabulary }) =>
  vocabulary.restarts ? [{ gap: SECOND, control: { restart: true } }] : [],
);

const changeTail: Variation = (script, chooser) => ({ ...script, tail: anyTail(chooser) });

const VARIATIONS = (
  [
    [8, changeValue],
    [2, followEarlierValue],
    [2, changeValueInStretch],
    [2, replaceEvent],
    [5, addEvent],
    [3, addBurst],
    [2, addNeighbours],
    [2, copyStep],
    [2, borrowStretch],
    [2, repeatStretch],
    [4, stutter],
    [2, keepStretch],
    [2, dropStretch],
    [1, swapEvents],
    [2, changeGap],
    [2, meetTimer],
    [2, changePace],
    [1, changeTail],
    [10, changeScene],
    [3, changeStart],
    [1, addRestart],
  ] satisfies [weight: number, Variation][]
).flatMap(([weight, variation]) => Array<Variation>(weight).fill(variation));

/** Moves one number of many events by the distance to a condition, since it is not known which event came nearest. */
export function closeIn(script: Script, chooser: Chooser): Script | undefined {
  const model = pick(chooser.random, allStepsOf(script)) as Step | undefined;
  const field = model && anyField(chooser, model);
  const move = stride(chooser);
  if (!model || move === undefined) return undefined;
  if (!field || numberIn(field.value) === undefined) return undefined;
  const moved = (step: Step): Step => {
    const was = step.kind === model.kind ? fieldAt(step, field)?.value : undefined;
    const number = numberIn(was);
    const value = number === undefined ? undefined : spelledLike(was, number + move);
    return value !== undefined && allows(step, field.path, value)
      ? { ...step, data: withField(step.data, field.path, value) }
      : step;
  };
  return { ...script, scene: script.scene?.map(moved), steps: script.steps.map(moved) };
}

/** `other` lends steps. */
export function vary(script: Script, chooser: Chooser, other: Script): Script {
  const { random } = chooser;
  let varied = script;
  for (let left = pick(random, [1, 1, 1, 2, 2, 3, 5]); left > 0; left--)
    varied = anyOf(random, [() => pick(random, VARIATIONS)(varied, chooser, other)]) ?? varied;
  return withSteps(varied, varied.steps.slice(0, Math.max(script.steps.length + 1, mostSteps(chooser))));
}

/** Few parts of a large subject count anything, so most of their tries are short. */
function mostSteps({ random, vocabulary }: Chooser): number {
  if (vocabulary.isOfAPart && random() < 0.9) return STEPS_IN_A_PART;
  return Math.max(FEWEST_STEPS_ALLOWED, ...vocabulary.counts.map((count) => 4 * count));
}

/** A new scenario, with the settings, the scene and the sources of `base`. */
export function compose(base: Script, chooser: Chooser): Script {
  const steps: Step[] = [];
  for (let left = pick(chooser.random, [1, 2, 3, 5, 8, 12]); left > 0; left--) {
    const input = anyEvent(chooser);
    const times = chooser.random() < 0.3 ? anyCount(chooser) : 1;
    if (input) steps.push(...Array<Step>(times).fill({ ...input, gap: anyGap(chooser) }));
  }
  return { ...base, steps: steps.slice(0, mostSteps(chooser)), tail: anyTail(chooser) };
}
