// Variations that change what the lines hold.
import { below, pick } from '../../../base/random/draws';
import type { Json } from '../../../base/input/json';
import type { Random } from '../../../base/random/seeded';
import { type Field, fieldsOf, keyOfPath, numberIn, spelledLike, withField } from '../fields';
import { allStepsOf, type Input, type Script, type Step, withSteps } from '../script';
import { allows, type Chooser, sign, stride, unroundNumber, valueFor } from '../values';
import { type Variation, inStep, anyIndex, anyStretch } from './variation';
import { anyField, withNewValue, anyEvent, redrawn } from './draws';

const fieldAt = ({ data }: Input, like: Field): Field | undefined =>
  fieldsOf(data ?? null).find(({ path }) => keyOfPath(path) === keyOfPath(like.path));

export const changeValue = inStep(withNewValue);

/** For conditions on a rise, a fall or a repeat. */
export const followEarlierValue = inStep((step, chooser, before) => {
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
export const changeValueInStretch: Variation = (script, chooser) => {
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

export const replaceEvent = inStep(({ gap }, chooser) => {
  const input = anyEvent(chooser);
  return input && { ...input, gap };
});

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

export const changeScene: Variation = (script, chooser) => {
  const { scene = [] } = script;
  const index = below(chooser.random, scene.length);
  const step = scene[index];
  return step && { ...script, scene: scene.with(index, redrawn(step, chooser)) };
};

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
