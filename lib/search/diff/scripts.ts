// Small questions about a script, and small changes to one.
import type { Json, JsonPath } from '../../base/input/json';
import { withField } from '../inputs/fields';
import { allStepsOf, type Script, type Step } from '../inputs/script';

export const lengthOf = ({ steps, tail }: Script): number => steps.reduce((sum, { gap }) => sum + gap, tail);

/** `at` counts as in `allStepsOf`. */
export function withLine(script: Script, at: number, step: Step): Script {
  const { scene = [], steps } = script;
  return at < scene.length
    ? { ...script, scene: scene.with(at, step) }
    : { ...script, steps: steps.with(at - scene.length, step) };
}

export function withValue(script: Script, at: number, path: JsonPath, value: Json): Script {
  const step = allStepsOf(script)[at] as Step;
  return withLine(script, at, { ...step, data: withField(step.data, path, value) });
}

export const withoutFocus = (script: Script): Script => ({
  ...script,
  settings: { ...script.settings, focus: undefined },
});
