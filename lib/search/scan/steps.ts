// Edits of a script that probes are made with.
import { valueAt, type Json } from '../../base/input/json';
import { fieldsOf, numberIn, spelledLike, withField } from '../inputs/fields';
import { SECOND, type Script, type Step } from '../inputs/script';
import { allows } from '../inputs/values';

export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
const MOST_OTHERS = 4;

/** `ordinary` is what the step holds on a good day. */
export type RoughStep = Step & { ordinary?: Json };

export const isRestart = ({ control }: Step): boolean => valueAt(control, ['restart']) === true;

export function timesOf({ steps }: Script): number[] {
  let time = 0;
  return steps.map(({ gap }) => (time += gap));
}

/** The script with a step in another's place, be that in its scene or among its steps. */
export function replacing(script: Script, old: Step, step: Step): Script {
  const swap = (each: Step): Step => (each === old ? step : each);
  return { ...script, scene: script.scene?.map(swap), steps: script.steps.map(swap) };
}

export const roughened = (step: Step, data: Json): RoughStep => ({ ...step, data, ordinary: step.data });

/** The same script on a good day. */
export function calmed(script: Script): Script {
  const calm = ({ ordinary, ...step }: RoughStep): Step =>
    isRestart(step) ? { gap: step.gap } : { ...step, data: ordinary ?? step.data };
  return { ...script, scene: script.scene?.map(calm), steps: script.steps.map(calm) };
}

/** All else keeps its time. */
export function withStepAt(script: Script, time: number, step: Omit<Step, 'gap'>): Script {
  const times = timesOf(script);
  const index = times.filter((each) => each <= time).length;
  const gap = time - (times[index - 1] ?? 0);
  const next = script.steps[index];
  const steps = script.steps.toSpliced(
    index,
    1,
    { ...step, gap },
    ...(next ? [{ ...next, gap: next.gap - gap }] : []),
  );
  return { ...script, steps, tail: next ? script.tail : Math.max(0, script.tail - gap) };
}

/** The same line from someone else: with other values, where it may have them. */
export function* othersOf(step: Step): Generator<Step> {
  const changes = fieldsOf(step.data ?? null).flatMap(({ path, value }) => {
    const number = numberIn(value);
    const isTopic = path.join() === 'topic';
    const texts =
      typeof value === 'string'
        ? isTopic
          ? [value.replace(/example|other/, (level) => (level === 'other' ? 'example' : 'other'))]
          : [`${value}2`]
        : [];
    const other = [number === undefined ? texts[0] : spelledLike(value, number + 1)].find(
      (each) => each !== undefined && each !== value && allows(step, path, each),
    );
    return other === undefined ? [] : { path, other };
  });
  for (const some of [
    changes,
    ...(changes.length > 1 ? changes.slice(0, MOST_OTHERS).map((change) => [change]) : []),
  ])
    yield {
      ...step,
      data: some.reduce((data, { path, other }) => withField(data, path, other), step.data ?? null),
    };
}

/** Long enough for each timer of the script's sources to run out, one after another. */
export function settlingTime({ entries = [] }: Script): number {
  const lengths = new Set(entries.flatMap(({ durations }) => durations));
  return Math.ceil([...lengths].reduce((sum, length) => sum + length, SECOND));
}

export const settled = (script: Script): Script => ({
  ...script,
  tail: Math.max(script.tail, settlingTime(script)),
});
