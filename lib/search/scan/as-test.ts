// A finding as a test that fails until its fault is mended.
import type { RunSettings } from '../../base/events/event';
import { expectationOf, testFromScenario, type Step, type Test } from '../../base/events/yaml-tests';
import { InputError } from '../../base/input/input-error';
import type { Finding, Requirement } from './finding';

function stepOf(requirement: Requirement): Step {
  const since = 'start';
  if (requirement.type === 'no error') return { never: { error: true, name: requirement.channel, since } };
  if (requirement.type === 'answer')
    return { expect: { where: { statusCode: { min: 100 } }, count: { min: requirement.count }, since } };
  const { channel, data = {}, min, max = 0 } = requirement;
  const output = expectationOf({ channel, data });
  return min === undefined && max === 0
    ? { never: { ...output, since } }
    : { expect: { ...output, count: min === undefined ? { max } : { min }, since } };
}

export function testOf(
  { id, kind, places, message, cure, text, requirement }: Finding,
  settings?: RunSettings,
): Test {
  if (text === null || !requirement)
    throw new InputError(
      `no test can tell when the finding ${id} is mended, as that depends on what the flow is meant to do`,
    );
  const name = `no ${kind} finding at ${places[0] ?? 'the flow'}`;
  const test = testFromScenario({ name, text }, { name, comment: `${message}.\n${cure}`, settings });
  // A failed request logs an error of its own, which no cure takes away.
  const allowErrors = requirement.type !== 'no error' || requirement.channel !== undefined;
  return {
    ...test,
    ...(allowErrors && { allowErrors }),
    steps: [...test.steps, JSON.parse(JSON.stringify(stepOf(requirement))) as Step],
  };
}
