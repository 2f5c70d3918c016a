import assert from 'node:assert/strict';
import { parseSpecification } from '../../../../lib/spec';
import { expandRules } from '../../../../lib/spec/templates';
import { play, specificationOf } from './support';

const at = (topic, payload = 1) => ({ topic, payload });
const probe = (event, value) => ({ event, value });
const topicsIn = ({ history }) => history.map(({ event }) => event.topic);
const violationsOf = (rules, timeline) => play(specificationOf(...rules), timeline).violations;

describe('a broken rule', () => {
  const mild = { type: 'range', event: 'home/+/temp', min: -5, max: 30 };
  const pump = { type: 'response', after: 'pump/+n/set', expect: 'pump/+n/state', within: '90s', per: 'n' };
  const heat = { type: 'order', never: { name: 'heat', value: 'on' }, before: 'filled' };
  const cases = [
    [mild, [at('home/hall/temp', 35)], 'home/hall/temp is 35, but must be from -5 to 30'],
    [mild, [at('home/hall/temp', 'hot')], 'home/hall/temp is "hot", but must be a number from -5 to 30'],
    [
      { type: 'range', event: 'bin', field: 'payload.level[0]', max: 9, per: 'payload.id' },
      [probe('bin', { id: 7, level: [10] })],
      'payload.level[0] of bin is 10, but must be at most 9, for the device 7',
    ],
    [
      { type: 'range', event: 'bin', field: 'payload.level', min: 0 },
      [{ channel: 'bin', data: { payload: {} } }],
      'bin has no payload.level, which must be at least 0',
    ],
    [pump, [at('pump/7/set')], 'pump/7/state did not follow pump/7/set within 1 min 30 s'],
    [
      {
        type: 'response',
        after: { name: 'door', where: { 'payload.is': 'open' } },
        expect: 'lamp',
        within: '3s',
      },
      [probe('door', { is: 'open' })],
      'lamp did not follow door with payload.is "open" within 3 s',
    ],
    [
      { type: 'heartbeat', event: 'beat', every: '1s', per: 'payload.id' },
      [probe('beat', { id: 'x' })],
      'beat was silent for more than 1 s, for the device "x"',
    ],
    [
      { type: 'heartbeat', event: 'beat', every: '1s', per: 'topic' },
      [probe('beat', 1)],
      'beat came with no topic, which names its device',
    ],
    [
      { type: 'rate', event: 'cmd/+', max: 2, within: '200ms', per: 'topic' },
      [at('cmd/a'), at('cmd/a'), at('cmd/b'), at('cmd/a')],
      'cmd/a came more than 2 times in 200 ms',
    ],
    [heat, [probe('heat', 'on')], 'heat with "on" came before filled'],
    [
      { ...heat, until: 'drained' },
      [probe('filled'), probe('drained'), probe('heat', 'on')],
      'heat with "on" came with no filled since the last drained',
    ],
  ];
  for (const [rule, events, cause] of cases) {
    it(`says: ${cause}`, () => {
      const timeline = [...events.map((event) => [0, event]), [100_000]];
      assert.deepEqual(
        violationsOf([{ ...rule, name: 'be good' }], timeline).map(({ reason, rule }) => [reason, rule.name]),
        [[`the rule "be good" is broken: ${cause}`, 'be good']],
      );
    });
  }

  it('names the listed device that is silent, with only its own events', () => {
    const rule = { type: 'heartbeat', event: 'dev/+', per: 'topic', every: '1s' };
    const beats = [0, 600, 1200, 1800].map((time) => [time, at('dev/b')]);
    const timeline = [[0, at('dev/c')], ...beats];
    const violations = violationsOf([{ ...rule, devices: ['dev/a', 'dev/b', 'dev/c'] }], timeline);
    assert.deepEqual(
      violations.map((violation) => [violation.device, violation.topic, topicsIn(violation)]).sort(),
      [
        ['dev/a', 'dev/a', []],
        ['dev/c', 'dev/c', ['dev/c']],
      ],
    );
  });

  it("has the topic of the request that went unanswered, and no other rule's events", () => {
    const rules = [mild, { type: 'response', after: 'pump/+/set', expect: 'pump/+/state', within: '1s' }];
    const timeline = [[0, at('pump/1/set')], [10, at('pump/2/set')], [20, at('home/hall/temp')], [2000]];
    const [missed] = violationsOf(rules, timeline);
    assert.deepEqual([missed.topic, topicsIn(missed)], ['pump/1/set', ['pump/1/set', 'pump/2/set']]);
  });

  it("has no other device's events when it refuses one", () => {
    const order = { type: 'order', never: '+t/heat', before: '+t/filled', until: '+t/drained', per: 't' };
    const topics = ['a/filled', 'b/filled', 'a/drained', 'b/heat', 'a/heat'];
    const [refusal] = violationsOf(
      [order],
      topics.map((topic) => [0, at(topic)]),
    );
    assert.deepEqual([refusal.device, topicsIn(refusal)], ['a', ['a/filled', 'a/drained']]);
  });

  it('claims no bounds that were edited by hand', () => {
    const text = expandRules([{ ...mild, name: 'mild' }]).replace('<= 30', '< 30');
    const [{ reason }] = play(parseSpecification({ name: 'edited', text }), [
      [0, at('home/a/temp', 30)],
    ]).violations;
    assert.match(reason, /^the rule "mild" is broken: expected \w+, but got/);
  });
});

describe('a missed deadline of a written specification', () => {
  it('leaves out the events of other devices', () => {
    const text = `beat(d) matches {topic:d}; Alive<d> = (beat(d) within 1s)*; Main = Alive<'a'> | Alive<'b'>;`;
    const timeline = [[0, at('a')], [600, at('b')], [1200]];
    const [missed] = play(parseSpecification({ name: 'beats', text }), timeline).violations;
    assert.deepEqual([missed.topic, topicsIn(missed)], ['a', ['a']]);
  });
});
