// Which input of a bad day a script holds.
import { fieldOf, type Json } from '../../base/input/json';
import { fieldAt, fieldsOf, numberIn } from '../inputs/fields';
import { allStepsOf, type Script, type Step } from '../inputs/script';
import { isRestart } from '../scan/steps';

export const BAD_READINGS: Json[] = ['unavailable', null, '', 'unknown'];

/** Whether a field that holds a number on a good day has text that is none. */
export const isNoNumber = (value: Json, usual: Json | undefined): boolean =>
  typeof value === 'string' && numberIn(value) === undefined && numberIn(usual) !== undefined;

function roughnessOfStep(step: Step): string[] {
  const { kind, data = null } = step;
  if (isRestart(step)) return ['a restart'];
  if (!kind) return [];
  const isAnswer = kind.input.kind === 'reply';
  if (isAnswer && fieldOf(data, 'delay') !== undefined) return ['a slow answer'];
  const words = isAnswer ? 'a failed request' : 'a bad reading';
  if (kind.isRough(data)) return [words];
  const { example } = kind.input;
  const isOdd = fieldsOf(data).some(
    ({ path, value }) =>
      (BAD_READINGS.includes(value) && fieldAt(example, path) !== value) ||
      isNoNumber(value, fieldAt(example, path)),
  );
  const isMissing = fieldsOf(example).some(({ path }) => fieldAt(data, path) === undefined);
  return isOdd ? [words] : isMissing && !kind.isKnown && !isAnswer ? ['a missing field'] : [];
}

/** Such as "a restart". None, for a good day. */
export const roughnessOf = (script: Script): string[] => [
  ...new Set(allStepsOf(script).flatMap(roughnessOfStep)),
];
