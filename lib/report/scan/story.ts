import { testFromScenario, type Test } from '../../base/events/yaml-tests';
import type { Finding } from '../../search/scan/finding';

/** What happens in a finding's scenario, as a test that can be told in sentences. Undefined if it needs none. */
export function storyOfFinding({ id, text }: Finding): Test | undefined {
  if (text === null) return undefined;
  const test = testFromScenario({ name: id, text }, { name: id });
  // Which part of the flow runs is no part of what happens to it.
  return { ...test, given: { ...test.given, focus: undefined } };
}
