import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import { assertSameMembers, changesOf, mutantsOf, node } from './helpers';

const rules = (...list) => ({ rules: list });
const each = (key, ...values) => values.map((value) => ({ [key]: value }));
const gt = (v, vt, t = 'gt') => ({ t, v, vt });
const eq = (v, vt) => gt(v, vt, 'eq');
const set = (to, tot) => rules({ t: 'set', p: 'payload', to, tot });
const OTHER = 'something else';

const CASES: Record<string, [operator: string, settings: object, changes: object[]][]> = {
  switch: [
    ['SwitchOperator', rules(gt('9', 'num')), [rules(gt('9', 'num', 'gte')), rules(gt('9', 'num', 'lte'))]],
    ['SwitchOperator', rules({ t: 'true' }, { t: 'else' }), [rules({ t: 'false' }, { t: 'else' })]],
    ['SwitchOperand', rules(eq('on', 'str')), [rules(eq(OTHER, 'str'))]],
    ['SwitchOperand', rules({ t: 'eq', v: 5 }), [rules(eq('6', 'num')), rules(eq('4', 'num'))]],
    ['SwitchOperand', rules(eq('limit', 'flow')), [rules(eq('limit', 'global'))]],
    ['SwitchOperandType', rules({ t: 'gt', v: '160' }), [rules(gt('160', 'str'))]],
    ['SwitchOperandType', rules(gt('160', 'str')), [rules(gt('160', 'num'))]],
    ['SwitchOperandType', rules(eq('160', 'num')), []],
    [
      'Regex',
      rules(gt('^a', 'str', 'regex')),
      [rules(gt('a', 'str', 'regex')), rules(gt(OTHER, 'str', 'regex'))],
    ],
    ['SwitchCheckAll', rules(gt('1', 'num'), gt('2', 'num')), each('checkall', 'false')],
    ['SwitchCheckAll', { ...rules(eq('1'), eq('1.0', 'str')), checkall: 'false' }, each('checkall', 'true')],
    ['SwitchCheckAll', rules(gt('1', 'num', 'lte'), gt('1', 'num', 'gte')), each('checkall', 'false')],
    ['SwitchCheckAll', rules({ t: 'true' }, eq('1')), each('checkall', 'false')],
    ['SwitchCheckAll', rules({ t: 'else' }, eq('1')), each('checkall', 'false')],
    ['SwitchCheckAll', rules(gt('1', 'num', 'lte'), gt('1', 'num')), []],
    ['SwitchCheckAll', rules(eq('on'), eq('off'), { t: 'else' }), []],
    ['SwitchCheckAll', rules({ t: 'null' }, { t: 'nnull' }), []],
  ],
  change: [
    ['Change.*', set('5', 'num'), [rules(), set('6', 'num'), set('4', 'num'), set('5', 'str')]],
    ['ChangeValue.*', set('true', 'bool'), [set('false', 'bool'), set('true', 'str')]],
    [
      'ChangeValue',
      set('{"on":true,"s":"x"}', 'json'),
      [set('{"on":false,"s":"x"}', 'json'), set('{"on":true,"s":""}', 'json')],
    ],
    ['ChangeValue', set('[-0]', 'json'), [set('[-1]', 'json')]],
    ['ChangeValue', set('msg.topic'), [set('somethingElse', 'msg')]],
    [
      'ChangeScope',
      rules({ t: 'delete', p: 'n', pt: 'flow' }),
      [rules({ t: 'delete', p: 'n', pt: 'global' })],
    ],
    [
      'ChangeRule',
      rules({ t: 'move', p: 'a', pt: 'msg', to: 'b', tot: 'msg' }),
      [rules(), rules({ t: 'set', p: 'b', pt: 'msg', to: 'a', tot: 'msg' })],
    ],
  ],
  delay: [
    ['Delay.*', { pauseType: 'delay', timeout: '5', rate: '1' }, each('timeout', '10', '2.5')],
    ['Delay.*', { pauseType: 'delay', timeout: '${WAIT}' }, []],
    ['Delay.*', { pauseType: 'rate', timeout: '5', rate: '4' }, [...each('rate', '8', '2'), { drop: true }]],
    ['DelayMode', { pauseType: 'timed', rate: '1' }, each('pauseType', 'queue', 'rate')],
    ['DelayMode', { pauseType: 'delayv', timeout: '1' }, each('pauseType', 'delay')],
  ],
  trigger: [
    ['TriggerTime', { duration: '-4' }, each('duration', '-8', '-2')],
    ['TriggerTime', { duration: '${WAIT}' }, []],
    ['TriggerTime', {}, each('duration', '500', '125')],
    ['TriggerExtend', { duration: '5', extend: 'true' }, each('extend', false)],
    ['TriggerExtend', { duration: '5', extend: 'false' }, each('extend', true)],
    ['TriggerExtend', { duration: '0', extend: true }, []],
    ['PerTopic', { bytopic: 'topic' }, each('bytopic', 'all')],
    [
      'TriggerValue',
      { duration: '0', op1: 'true', op1type: 'val' },
      [{ op1type: 'nul' }, { op1: 'false', op1type: 'bool' }],
    ],
    [
      'TriggerValue',
      { op1type: 'nul', op2type: 'payl' },
      [{ op1type: 'pay' }, ...each('op2type', 'nul', 'pay')],
    ],
  ],
  inject: [
    [
      'InjectValue|Topic',
      { payload: 'on', payloadType: 'str', topic: 'lamp' },
      [{ payload: OTHER }, { topic: OTHER }],
    ],
    ['InjectValue|Topic', { props: [{ p: 'payload' }], payloadType: 'date', topic: 'unused' }, []],
    [
      'InjectValueType',
      { props: [{ p: 'x', v: '1', vt: 'num' }] },
      [{ props: [{ p: 'x', v: '1', vt: 'str' }] }],
    ],
    ['InjectTime', { repeat: '60' }, [{ once: true }, ...each('repeat', '120', '30')]],
    ['InjectTime', { once: true }, [{ once: false }, ...each('onceDelay', '0.2', '0.05')]],
    [
      'InjectTime',
      { crontab: '59 07 * * *' },
      [{ once: true }, ...each('crontab', '', '0 07 * * *', '59 8 * * *')],
    ],
  ],
  rbe: [
    ['.*', {}, [{ func: 'rbei' }, { septopics: false }]],
    [
      'FilterSetting',
      { func: 'deadband', gap: '5%' },
      [...each('func', 'deadbandEq', 'narrowband'), ...each('gap', '6%', '4%'), { inout: 'in' }],
    ],
  ],
  range: [
    [
      'RangeSetting',
      { action: 'clamp', maxin: '10' },
      [...each('maxin', '11', '9'), { action: 'scale' }, { round: true }],
    ],
  ],
  join: [
    ['.*', { mode: 'auto', count: '3' }, []],
    ['.*', { mode: 'custom', build: 'object', count: '1' }, [{ count: '2' }, { accumulate: true }]],
  ],
  'mqtt in': [['Topic', { topic: 'home/#' }, each('topic', 'something/else', 'home/+')]],
  'mqtt out': [
    ['Topic', { topic: 'pump' }, each('topic', 'something/else')],
    ['Topic', { topic: '' }, []],
  ],
  group: [['.*', { env: [{ name: 'KEY', value: 'secret', type: 'str' }] }, []]],
};

describe('mutants of settings', () => {
  for (const [type, cases] of Object.entries(CASES)) {
    for (const [operator, settings, changes] of cases) {
      it(`${type}, ${operator}: ${JSON.stringify(settings)}`, () => {
        const actual = changesOf(type, settings, operator);
        assert.equal(actual.length, changes.length, JSON.stringify(actual));
        for (const change of changes) {
          assert.ok(
            actual.some((one) => isDeepStrictEqual(one, change)),
            JSON.stringify({ change, actual }),
          );
        }
      });
    }
  }

  it('describes a rule as the editor shows it', () => {
    assertSameMembers(
      mutantsOf([node('s', 'switch', rules(gt('160', 'num')))]).map(({ description }) => description),
      ['>= 160', '<= 160', '> 161', '> 159', '> "160"'].map((other) => `\`> 160\` became \`${other}\``),
    );
  });

  it('needs the node reached, unless it is a source', () => {
    const flow = [node('o', 'mqtt out', { topic: 'a' }), node('i', 'mqtt in', { topic: 'a' })];
    assert.deepEqual(
      mutantsOf(flow).map(({ reachedBy }) => reachedBy),
      [['node:o'], undefined],
    );
  });

  it("leaves a subflow's default alone when every instance overrides it", () => {
    const env = [{ name: 'ON', value: 'true', type: 'bool' }];
    const flow = [{ id: 's', type: 'subflow', env }, node('a', 'subflow:s', { env })];
    assert.deepEqual(
      mutantsOf(flow).map(({ element }) => element),
      ['a'],
    );
    assert.deepEqual(
      mutantsOf([...flow, node('b', 'subflow:s')]).map(({ element }) => element),
      ['s', 'a'],
    );
  });
});
