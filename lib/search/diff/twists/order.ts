// Twists of the order and the pace of a script's steps.
import { objectIn } from '../../../base/input/json';
import { waitsOf } from '../../engine/agenda';
import type { Search } from '../../engine/search';
import { fieldsOf, numberIn, spelledLike, withField } from '../../inputs/fields';
import { joined, SECOND, withSteps, type Script, type Step } from '../../inputs/script';
import { allows } from '../../inputs/values';
import { HOUR, MINUTE, settled, settlingTime } from '../../scan/steps';
import { after, LONGEST_REPEATED, type Twist } from './twist';

const DAY = 24 * HOUR;
const RESTART: Step = { gap: SECOND, control: { restart: true } };
const MOST_PARTNERS = 6;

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

export const waits: Twist = (script) =>
  [...new Set([...waitsOf(script.entries), 2 * settlingTime(script), MINUTE, HOUR + MINUTE, DAY + MINUTE])]
    .filter((tail) => tail > script.tail)
    .map((tail) => ({ ...script, tail }));

/** Twice: at once, in the middle of each timer, and just after it. */
export const repeats: Twist = (script) => {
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

export const bursts: Twist = (script) => {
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

/** A try of each source that it shares memory with. */
export function partnersOf({ entries = [] }: Script, { parts, corpus }: Search): Script[] {
  return [...new Set(entries.flatMap((entry) => [...parts.affectedBy(entry), ...parts.relatedTo(entry)]))]
    .flatMap(({ element }) => corpus.anyAt(element)?.script ?? [])
    .slice(0, MOST_PARTNERS);
}

export const partners: Twist = (script, { search }) =>
  partnersOf(script, search)
    .flatMap((other) => {
      const [brief, briefOther] = [script, other].map((each) => ({ ...each, tail: 0 })) as [Script, Script];
      const pairs = [joined(brief, other), joined(briefOther, script)];
      return [...pairs, joined(joined(briefOther, brief), other), joined(joined(brief, briefOther), script)];
    })
    .map(settled);

/** At the end, between its steps, and before it all comes again. A retained message comes again by itself. */
export const restarts: Twist = (script) => {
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
export const beginnings: Twist = (script) =>
  script.steps.length === 0
    ? []
    : [0, 50, settlingTime(script)].map((gap) => withSteps(script, after(gap, script.steps)));

export const pauses: Twist = (script) => {
  const steps = script.steps.length === 1 ? [...script.steps, ...script.steps] : script.steps;
  const last = steps.at(-1);
  return last
    ? [MINUTE + SECOND, 31 * MINUTE, 2 * HOUR, DAY + HOUR, 8 * DAY, 32 * DAY].map((gap) =>
        withSteps(script, steps.with(-1, { ...last, gap })),
      )
    : [];
};

/** A second request before the first is answered, whose answer may even come sooner. */
export const overlaps: Twist = (script) => {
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
