// What the routes for tests in YAML do.
import { nodePack } from '../../../app/node-logic/pack';
import type { TestScenario } from '../../../lib/base/events/event';
import { formatTest, readTests, type Expect, type Test } from '../../../lib/base/events/yaml-tests';
import { InputError } from '../../../lib/base/input/input-error';
import { parseExactJson } from '../../../lib/base/input/json';
import { record, shapeCheck } from '../../../lib/base/input/schema';
import { namedParts } from '../../../lib/subjects/flow/plan/named-parts';
import { roleOf } from '../../../lib/subjects/flow/record/roles';
import { LiveTab } from '../../../lib/subjects/flow/record/tab';
import { text, type Action, type Context } from '../tab/action';
import { expectAllNow, expectInScenario, tryTest } from './drafts';
import { withExpectation } from './expectation';
import { packTest, unpackTest, type Draft, type OutputChoice, type Part } from './protocol';
import { testOf } from './steps';

const [TEXT, NUMBER] = [{ type: 'string' }, { type: 'number', minimum: 0 }];
const checkChoice = shapeCheck<OutputChoice>(
  record({ time: NUMBER, element: TEXT, text: TEXT, earlier: NUMBER }),
);

/** Only what it takes to write a test as YAML. The reader of that checks the rest. */
const checkOutline = shapeCheck<Test>({
  type: 'object',
  required: ['name', 'steps'],
  properties: { name: TEXT, steps: { type: 'array', items: { type: 'object' } } },
});

export const testIn = (input: Context['input']): Test =>
  checkOutline(unpackTest(text(input, 'test')), () => undefined);

export const TEST_ACTIONS = {
  parts({ RED, tab }): Part[] {
    const { plan } = new LiveTab(RED, tab.id, nodePack);
    const asking = new Set(plan.flow.filter((node) => roleOf(node) === 'request').map(({ id }) => id));
    const running = new Set(
      plan.flow
        .filter((node) => node.type !== 'junction' && node.d !== true && plan.instanceIds(node).length > 0)
        .map(({ id }) => id),
    );
    return namedParts(plan).flatMap(({ id, channel, role }) =>
      role === 'tab' || !running.has(id) ? [] : { id, channel, role, asks: asking.has(id) || undefined },
    );
  },
  draft({ tab, input }): Draft {
    const scenario = tab.scenario(input.scenario);
    if (!scenario.test) throw new InputError('This is a recording, and no test in YAML.');
    return { test: packTest(testOf(scenario as TestScenario).test), replacing: scenario.name };
  },

  toYaml: ({ input }) => ({ yaml: formatTest(testIn(input)) }),
  fromYaml({ input }): Draft {
    const [read, ...others] = readTests({ name: 'YAML', text: text(input, 'yaml') });
    if (!read || others.length > 0) throw new InputError('write one test here');
    return { test: packTest(read.test) };
  },
  try: ({ tab, input, signal }) => tryTest(tab, testIn(input), signal),
  expectOutput({ input }): Draft {
    const expect = parseExactJson(text(input, 'expect'), 'expect') as Expect;
    const { test, added } = withExpectation(testIn(input), {
      expect,
      time: Number(input.time),
      inputs: Number(input.inputs),
    });
    return { test: packTest(test), added };
  },
  expectInScenario: ({ tab, input, signal }) =>
    expectInScenario(
      tab,
      tab.scenario(input.scenario),
      checkChoice(input.output, () => undefined),
      signal,
    ),
  expectAllNow: ({ tab, input, signal }) => expectAllNow(tab, tab.scenario(input.scenario), signal),
} satisfies Record<string, Action>;
