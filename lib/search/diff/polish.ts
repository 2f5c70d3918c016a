// Gives a shrunk script the waits and the bad readings that a person would have chosen.
import { fieldAt, fieldsOf } from '../inputs/fields';
import { allStepsOf, SECOND, withSteps, type Script } from '../inputs/script';
import { allows } from '../inputs/values';
import { HOUR, MINUTE } from '../scan/steps';
import { BAD_READINGS, isNoNumber } from './roughness';
import { withValue } from './scripts';

const ROUND_WAITS = [10, 60, 300, 600, 1800, 3600, 7200, 86_400, 7 * 86_400].map(
  (seconds) => seconds * SECOND,
);

export async function polished(given: Script, holds: (script: Script) => Promise<boolean>): Promise<Script> {
  let script = given;
  const adopt = async (candidates: Script[]): Promise<void> => {
    for (const candidate of candidates) if (await holds(candidate)) return void (script = candidate);
  };
  for (const [at, step] of given.steps.entries()) {
    const rounded = [HOUR, MINUTE].flatMap((unit) =>
      step.gap > unit && step.gap % unit ? Math.round(step.gap / unit) * unit : [],
    );
    const waits = [...ROUND_WAITS.filter((wait) => wait < step.gap), ...rounded];
    await adopt(waits.map((gap) => withSteps(script, script.steps.with(at, { ...step, gap }))));
  }
  for (const [at, step] of allStepsOf(script).entries())
    for (const { path, value } of fieldsOf(step.data ?? null)) {
      const [reading = null] = BAD_READINGS;
      if (
        value !== reading &&
        isNoNumber(value, fieldAt(step.kind?.input.example, path)) &&
        allows(step, path, reading)
      )
        await adopt([withValue(script, at, path, reading)]);
    }
  return script;
}
