// The ways to make more of a try that came to an edit: the order, pace, time and bad input that tell versions apart.
import type { RunSettings } from '../../base/events/event';
import { namesZone } from '../../base/events/settings';
import { isJsonObject, objectIn, valueAt, type Json } from '../../base/input/json';
import { memoized } from '../../base/structures/memo';
import { waitsOf } from '../engine/agenda';
import type { Search } from '../engine/search';
import { startingBefore } from '../inputs/clock';
import { fieldsOf, numberIn, spelledLike, withField, withoutField, type Field } from '../inputs/fields';
import { allStepsOf, joined, SECOND, withSteps, type Script, type Step } from '../inputs/script';
import { allows } from '../inputs/values';
import { clockChanges } from '../scan/clock-changes';
import { HOUR, MINUTE, settled, settlingTime } from '../scan/steps';
import { BAD_READINGS } from './roughness';
import { withLine, withValue } from './scripts';

export interface TwistContext {
  search: Search;
  settings: RunSettings;
  /** The constants that only one version has. */
  edited: Json[];
}

export type Twist = (script: Script, context: TwistContext) => Script[];

const DAY = 24 * HOUR;
const RESTART: Step = { gap: SECOND, control: { restart: true } };
const MOST_FIELDS = 6;
const MOST_CONSTANTS = 8;
const MOST_PARTNERS = 6;
const LONGEST_REPEATED = 6;
/** For a user who has named none: a zone with summer time, where local time is never UTC. */
const SOME_ZONE = 'Europe/Berlin';

const changesIn = memoized((timezone: string) => clockChanges(timezone));

type Line = [at: number, step: Step];

const after = (gap: number, [first, ...rest]: readonly Step[]): Step[] =>
  first ? [{ ...first, gap }, ...rest] : [];

/** The last first, as the earlier ones only lead up to it. */
const linesOf = (script: Script): Line[] => [...allStepsOf(script).entries()].reverse();

function freeFields({ kind, data }: Step): Field[] {
  const isFree = ({ path }: Field): boolean => path.join() !== 'topic' && kind?.slotAt(path) !== undefined;
  return data === undefined ? [] : fieldsOf(data).filter(isFree);
}

/** Each of some fields with each of its values that the world could give. */
function withValues(script: Script, lines: Line[], valuesFor: (value: Json) => Json[]): Script[] {
  const fields = lines.flatMap(([at, step]) => freeFields(step).map((field) => ({ at, step, ...field })));
  return fields.slice(0, MOST_FIELDS).flatMap(({ at, step, path, value }) =>
    valuesFor(value)
      .filter((other) => other !== value && allows(step, path, other))
      .map((other) => withValue(script, at, path, other)),
  );
}

/** The same line, from another sender or with the next reading. */
function another(step: Step, count = 1): Step {
  let { data } = step;
  for (const { path, value } of fieldsOf(data ?? null)) {
    const number = numberIn(value);
    const next = number === undefined ? `${String(value)}${count + 1}` : spelledLike(value, number + count);
    if (typeof value !== 'object' && typeof value !== 'boolean' && allows(step, path, next))
      data = withField(data, path, next);
  }
  return { ...step, data };
}

const waits: Twist = (script) =>
  [...new Set([...waitsOf(script.entries), 2 * settlingTime(script), MINUTE, HOUR + MINUTE, DAY + MINUTE])]
    .filter((tail) => tail > script.tail)
    .map((tail) => ({ ...script, tail }));

/** Twice: at once, in the middle of each timer, and just after it. */
const repeats: Twist = (script) => {
  const { steps, entries = [] } = script;
  if (steps.length === 0 || steps.length > LONGEST_REPEATED) return [];
  const timers = entries.flatMap(({ durations }) => durations).slice(0, 4);
  const gaps = [
    SECOND,
    100,
    0,
    ...timers.flatMap((length) => [Math.ceil(length / 2), Math.ceil(length) + 1]),
  ];
  return [...new Set(gaps)].flatMap((gap) =>
    [steps, steps.map((step) => another(step))].map((again) =>
      settled(withSteps(script, [...steps, ...after(gap, again)])),
    ),
  );
};

const bursts: Twist = (script) => {
  const last = script.steps.at(-1);
  if (!last?.kind) return [];
  return [3, 12, 130].flatMap((length) =>
    [false, true].map((isRising) => {
      const more = Array.from({ length }, (_, at) => ({
        ...(isRising ? another(last, at + 1) : last),
        gap: 100,
      }));
      return settled(withSteps(script, [...script.steps, ...more]));
    }),
  );
};

/** Before and after each source that it shares memory with. */
const partners: Twist = (script, { search: { parts, corpus } }) => {
  const entries = (script.entries ?? []).flatMap((entry) => [
    ...parts.affectedBy(entry),
    ...parts.relatedTo(entry),
  ]);
  return [...new Set(entries)]
    .flatMap(({ element }) => corpus.anyAt(element)?.script ?? [])
    .slice(0, MOST_PARTNERS)
    .flatMap((other) => {
      const [brief, briefOther] = [script, other].map((each) => ({ ...each, tail: 0 })) as [Script, Script];
      const pairs = [joined(brief, other), joined(briefOther, script)];
      return [...pairs, joined(joined(briefOther, brief), other), joined(joined(brief, briefOther), script)];
    })
    .map(settled);
};

/** At the end, between its steps, and before it all comes again. A retained message comes again by itself. */
const restarts: Twist = (script) => {
  const { steps } = script;
  if (steps.length > LONGEST_REPEATED) return [];
  const isPublished = ({ kind, channel }: Step): boolean => kind?.isEvent === true && channel === undefined;
  const retained = steps.map((step) =>
    isPublished(step) ? { ...step, data: { ...objectIn(step.data), retain: true } } : step,
  );
  return [
    [...steps, RESTART],
    ...steps.slice(1).map((_, at) => steps.toSpliced(at + 1, 0, RESTART)),
    [...steps, RESTART, ...after(SECOND, steps)],
    [
      ...steps,
      RESTART,
      ...after(
        0,
        steps.map((step) => another(step)),
      ),
    ],
    ...(steps.some(isPublished) ? [[...retained, RESTART]] : []),
  ].map((some) => settled(withSteps(script, some)));
};

/** Before the subject has set itself up, and after. */
const beginnings: Twist = (script) =>
  script.steps.length === 0
    ? []
    : [0, 50, settlingTime(script)].map((gap) => withSteps(script, after(gap, script.steps)));

const pauses: Twist = (script) => {
  const steps = script.steps.length === 1 ? [...script.steps, ...script.steps] : script.steps;
  const last = steps.at(-1);
  return last
    ? [MINUTE + SECOND, 31 * MINUTE, 2 * HOUR, DAY + HOUR, 8 * DAY, 32 * DAY].map((gap) =>
        withSteps(script, steps.with(-1, { ...last, gap })),
      )
    : [];
};

/** At each constant and on both sides of it, and each way across. */
const boundaries: Twist = (script, { search, edited }) => {
  const { numbers, texts } = search.parts.vocabularyFor(script);
  const constants = [...new Set([...edited.flatMap((each) => numberIn(each) ?? []), ...numbers.all])].slice(
    0,
    MOST_CONSTANTS,
  );
  const words = [...new Set([...edited, ...texts.all])]
    .filter((each) => typeof each === 'string')
    .slice(0, MOST_CONSTANTS);
  const around = (value: Json): Json[] =>
    numberIn(value) === undefined
      ? words
      : constants.flatMap((constant) => [0, 1, -1, 0.5].map((by) => spelledLike(value, constant + by)));
  const last = script.steps.at(-1);
  const field = last && freeFields(last).find(({ value }) => numberIn(value) !== undefined);
  const crossings = [
    [0, 1],
    [0, -1],
    [1, 0],
    [-1, 0],
    [1, -1],
    [-1, 1],
    [1, -1, 1],
    [-1, 0, 1],
    [1, 0, -1],
  ];
  const crossed = (field ? constants : []).flatMap((constant) =>
    crossings.flatMap((way) => {
      const { path, value } = field as Field;
      const values = way.map((by) => spelledLike(value, constant + by));
      if (!last || !values.every((each) => allows(last, path, each))) return [];
      const steps = values.map((each) => ({ ...last, gap: SECOND, data: withField(last.data, path, each) }));
      return withSteps(script, [...script.steps.slice(0, -1), ...steps]);
    }),
  );
  return [...withValues(script, linesOf(script), around), ...crossed];
};

function oddValues(value: Json): Json[] {
  const number = numberIn(value);
  if (typeof value === 'boolean') return [!value, String(value), Number(value), ...BAD_READINGS];
  if (number === undefined) {
    const text = String(value);
    const spellings = [text.toUpperCase(), text.toLowerCase(), `${text}\n`, "it's <a & b>/é?", 'other'];
    return [...(typeof value === 'string' ? spellings : []), ...BAD_READINGS, 0, 1, true, false];
  }
  const sizes = [0, -number, -1, 9, 100, 21.37, 255, 256, 1000, 40_000, 65_535, 1e10];
  const retyped = typeof value === 'string' ? [number, 9, 100] : [String(number), '9', '100', '21.5'];
  return [...sizes.map((size) => spelledLike(value, size)), ...BAD_READINGS, ...retyped];
}

/** The script with a line changed, and the same with the line as it was before and after it. */
function aloneAndBetween(script: Script, changed: Script): Script[] {
  const { steps } = script;
  if (steps.length > LONGEST_REPEATED || steps.length === 0) return [changed];
  const between = joined(joined({ ...script, tail: 0 }, { ...changed, tail: 0 }), script);
  return [changed, between];
}

const oddReadings: Twist = (script) =>
  withValues(script, linesOf(script), oddValues).flatMap((changed) => aloneAndBetween(script, changed));

/** A field that is missing, a list with none or more, and no object at all. */
const oddShapes: Twist = (script) =>
  linesOf(script)
    .flatMap(([at, step]) => {
      const { data = null, kind } = step;
      const paths = freeFields(step).flatMap(({ path }) => path.map((_, depth) => path.slice(0, depth + 1)));
      const shapes = [...new Map(paths.map((path) => [path.join(), path])).values()].flatMap((path) => {
        const slot = kind?.slotAt(path);
        const held = valueAt(data, path.map(String));
        const others = Array.isArray(held)
          ? [[], [...held, ...held, ...held]]
          : isJsonObject(held)
            ? [{}, ...BAD_READINGS]
            : [];
        return [
          ...(slot && path.length > slot.path.length ? [withoutField(data, path)] : []),
          ...others.filter((other) => allows(step, path, other)).map((other) => withField(data, path, other)),
        ];
      });
      return shapes.slice(0, 4 * MOST_FIELDS).map((shape) => withLine(script, at, { ...step, data: shape }));
    })
    .flatMap((changed) => aloneAndBetween(script, changed));

/** Each line of a bad day that the world knows, such as a failed request. */
const failures: Twist = (script) =>
  linesOf(script).flatMap(([at, step]) =>
    (step.kind?.input.rough ?? []).flatMap((data) => {
      const failed = withLine(script, at, { ...step, data });
      return aloneAndBetween(script, { ...failed, tail: Math.max(script.tail, 3 * MINUTE) });
    }),
  );

/** A second request before the first is answered, whose answer may even come sooner. */
const overlaps: Twist = (script) => {
  const { scene = [], steps } = script;
  const isAnswer = ({ kind }: Step): boolean => kind?.input.kind === 'reply';
  if (!scene.some(isAnswer) || steps.length > LONGEST_REPEATED) return [];
  const taking = (delay: string, step: Step): Step =>
    isAnswer(step) ? { ...step, data: { ...objectIn(step.data), delay } } : step;
  const slow = { ...script, scene: scene.map((step) => taking('2s', step)), tail: script.tail + 10 * SECOND };
  const again = after(
    200,
    steps.map((step) => another(step)),
  );
  const quicker = scene.filter(isAnswer).map((step) => ({ ...taking('100ms', another(step)), gap: 100 }));
  return [slow, withSteps(slow, [...steps, ...again]), withSteps(slow, [...steps, ...quicker, ...again])];
};

/** Hours of the day, ends of weeks, months and years, and the changes to and from summer time. */
const clocks: Twist = (script, { settings }) => {
  const timezone = namesZone(settings) ? settings.timezone : SOME_ZONE;
  const local = { ...script, settings: { ...script.settings, timezone } };
  const days = [
    { weekday: 0 },
    { weekday: 6 },
    { weekday: 5 },
    { dayOfMonth: 1, month: 3 },
    { dayOfMonth: 31, month: 12 },
    { dayOfMonth: 15, month: 7 },
  ];
  const twice = withSteps(script, [...script.steps, ...after(MINUTE, script.steps)]);
  const changes = changesIn(timezone).map((change) => ({
    ...local,
    settings: { ...local.settings, start: new Date(change.local - 90 * MINUTE).toISOString().slice(0, 19) },
  }));
  return [
    ...[12, 23, 6, 18, 3, 9, 21].map((hour) => startingBefore(script, { minuteOfDay: 60 * hour + 7 }, 0)),
    ...[0, 12].map((hour) => startingBefore(local, { minuteOfDay: 60 * hour + 30, month: 7 }, 0)),
    ...days.map((day) => startingBefore(script, { ...day, minuteOfDay: 12 * 60 + 45 }, 0)),
    ...[{ dayOfMonth: 10 }, { dayOfMonth: 1, month: 2 }, { dayOfMonth: 1, month: 1 }].map((day) =>
      startingBefore({ ...twice, tail: script.tail + MINUTE }, day, 30 * SECOND),
    ),
    ...changes.flatMap((change) => [
      { ...change, tail: 4 * HOUR },
      withSteps(change, [...script.steps, ...after(DAY, script.steps)]),
    ]),
  ];
};

/** Those of a good day come first. */
export const TWISTS: Twist[] = [
  waits,
  partners,
  boundaries,
  repeats,
  beginnings,
  pauses,
  bursts,
  clocks,
  overlaps,
  restarts,
  failures,
  oddReadings,
  oddShapes,
];
