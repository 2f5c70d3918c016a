// Variations that add, repeat, drop or swap lines.
import { below, pick } from '../../../base/random/draws';
import { endsWith, fieldsOf, numberIn, spelledLike, withField } from '../fields';
import { SECOND, type Step, withoutSteps, withSteps } from '../script';
import { allows, eventFor } from '../values';
import { type Variation, inserting, anyStretch } from './variation';
import { anyGap, anyCount, withNewValue, anyCondition, anyEvent } from './draws';

export const FEWEST_STEPS_ALLOWED = 100;
export const addEvent = inserting((_, chooser) => {
  const input = anyEvent(chooser);
  return input ? [{ ...input, gap: anyGap(chooser) }] : [];
});

export const addBurst = inserting((_, chooser) => {
  const input = anyEvent(chooser);
  const gap = chooser.random() < 0.7 ? pick(chooser.random, [10, 100, SECOND]) : anyGap(chooser);
  return input ? Array<Step>(anyCount(chooser)).fill({ ...input, gap }) : [];
});

/** Boundary analysis: an event that meets a condition, then the same with each number in it one less and one more. */
export const addNeighbours = inserting((_, chooser) => {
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

export const copyStep = inserting(({ steps }, chooser) => {
  const step = pick(chooser.random, steps) as Step | undefined;
  return step ? [{ ...(withNewValue(step, chooser) ?? step), gap: anyGap(chooser) }] : [];
});

export const borrowStretch = inserting((_, chooser, other) => {
  const { from, count } = chooser.random() < 0.4 ? { from: 0, count: Infinity } : anyStretch(chooser, other);
  return other.steps.slice(from, from + count);
});

export const repeatStretch: Variation = (script, chooser) => {
  const from = below(chooser.random, script.steps.length);
  const stretch = script.steps.slice(from, from + pick(chooser.random, [1, 1, 2, 2, 3]));
  const copies = Array.from({ length: anyCount(chooser) }, () => stretch).flat();
  return withSteps(script, script.steps.toSpliced(from, 0, ...copies));
};

/** For a counter between a condition and the output: whichever event meets the condition now comes often enough. */
export const stutter: Variation = (script, chooser) => {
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
export const keepStretch: Variation = (script, { random }) => {
  const from = below(random, script.steps.length);
  const end = from + pick(random, [1, 2, Math.ceil(script.steps.length / 2)]);
  return withSteps(
    script,
    script.steps.filter(({ control }, index) => control !== undefined || (index >= from && index < end)),
  );
};

export const dropStretch: Variation = (script, chooser) => {
  const { from, count } = anyStretch(chooser, script);
  return chooser.random() < 0.5
    ? withoutSteps(script, from, count)
    : withSteps(script, script.steps.toSpliced(from, count));
};

export const swapEvents: Variation = (script, { random }) => {
  const [one, other] = [below(random, script.steps.length), below(random, script.steps.length)];
  const [first, second] = [script.steps[one], script.steps[other]];
  if (!first || !second || one === other) return undefined;
  return withSteps(
    script,
    script.steps.with(one, { ...second, gap: first.gap }).with(other, { ...first, gap: second.gap }),
  );
};

export const addRestart = inserting((_, { vocabulary }) =>
  vocabulary.restarts ? [{ gap: SECOND, control: { restart: true } }] : [],
);
