// A rule that passes has checked something, whatever else is in the flow and wherever the scenario ends.
import assert from 'node:assert/strict';
import { withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { judgeRun } from '../../lib/kernel/judge';
import { Aliases } from '../../lib/kernel/judge/aliases';
import { runSuite, untriggeredRules } from '../../lib/kernel/suite';
import { conductCampaign } from '../../lib/mutation/campaign';
import { formatJunit } from '../../lib/report/junit';
import { formatSuite } from '../../lib/report/terminal/suite';
import { parseSpecification, Session } from '../../lib/spec';
import { loadEngine } from '../../lib/spec/engines';
import { untriggered } from '../../lib/spec/session';
import { expandRules } from '../../lib/spec/templates';
import { EplRun } from '../../lib/subjects/epl/run';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';

const sourceOf = (given) => ({ name: 'spec', text: Array.isArray(given) ? expandRules(given) : given });
const line = (time, channel, payload, topic) => ({
  time,
  channel,
  data: { payload, ...(topic && { topic }) },
});
const response = (after, expect, within = '2s') => ({ type: 'response', after, expect, within });
const [ON, OFF] = ['on', 'off'].map((value) => ({ name: 'lamp', value }));
const broker = { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: 1883 };
const timer = (duration, ...wires) =>
  node(
    'timer',
    'trigger',
    { op1: 'on', op2: 'off', op1type: 'str', op2type: 'str', duration, units: 's' },
    wires,
  );

const inPool = (flow, given, task) =>
  withPool({ subject: subjectOf(flow), specification: given && sourceOf(given), concurrency: 1 }, task);
const test = (pool, scenarios, { settings, ...options } = {}) =>
  runSuite(pool, {
    scenarios: scenarios.map((lines, index) => scenarioOf(lines, `s${index}`)),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    hasSpecification: true,
    ...options,
  });
const failuresIn = ({ scenarios, untriggered: idle = [] }) =>
  [...scenarios.flatMap(({ failures }) => failures), ...idle].join('\n');

/** Judges events with no subject. One with `event` is a probe's. */
function judged(given, events, names = {}) {
  const violations = [];
  const session = new Session(parseSpecification(sourceOf(given)), {
    onViolation: (each) => violations.push(each),
  });
  session.names = { known: [], ...names };
  for (const event of events)
    session.observe({ forms: [{ event }], origin: 'event' in event ? 'probe' : 'line' }, event.time);
  for (let until; (until = session.openUntil()) !== undefined;) session.advance(until);
  return { times: violations.map(({ time }) => time), idle: untriggered([session.triggers()]).join('\n') };
}

describe('a rule that nothing triggers', () => {
  it('fails the suite and its reports, and gets no score, while one scenario of many does not fail', async () => {
    const flow = flowOf(
      node('in', 'inject', {}, ['heat']),
      fn('heat', 'if (msg.payload < 18) return { payload: 1 };', ['boiler']),
      node('boiler', 'debug'),
    );
    const [cold, warm] = [[line(0, 'in', 15)], [line(0, 'in', 25)]];
    await inPool(flow, [{ name: 'mild', type: 'range', event: 'boiler', max: 1 }], async (pool) => {
      const result = await test(pool, [warm]);
      assert.equal(result.passed, false);
      assert.match(
        formatSuite(result),
        /✗ the rule "mild" checked nothing: no scenario has the event "boiler"/,
      );
      assert.match(formatJunit(result, 'flow'), /failures="1".*checked nothing/s);
      assert.equal((await test(pool, [warm, cold])).passed, true);

      const apart = [
        await test(pool, [warm], { partial: true }),
        await test(pool, [cold], { partial: true }),
      ];
      assert.ok(apart[0].passed);
      assert.equal(untriggeredRules(apart[0].scenarios).length, 1);
      assert.deepEqual(untriggeredRules(apart.flatMap(({ scenarios }) => scenarios)), []);

      const campaign = { subject: subjectOf(flow), scenarios: [scenarioOf(warm)] };
      await assert.rejects(conductCampaign(pool, campaign), /No score: the rule "mild" checked nothing/);
    });
  });

  const events = [line(0, 'in', 15), line(0, 'boiler', 1), line(0, 'lamp', 'On')];
  const known = ['in', 'boiler', 'lamp', 'alarm'];
  for (const [story, given, expected] of [
    ['a range', [{ type: 'range', event: 'boilr', max: 1 }], /"boilr"\. The nearest .* are "boiler", /],
    ['a rate', [{ type: 'rate', event: 'alarm', max: 1, within: '1s' }], /the event "alarm"/],
    ['a heartbeat', [{ type: 'heartbeat', event: 'a/+', every: '1h' }], /the event "a\/\+"/],
    ['a response', [response(ON, 'boiler')], /with the value "on"\. The values that came are "On"/],
    ['an order that holds', [{ type: 'order', never: 'alarm', before: 'boiler' }], /^$/],
    ['a misspelt never', [{ type: 'order', never: 'alrm', before: 'boiler' }], /"alrm"/],
    ['a misspelt until', [{ type: 'order', never: 'boiler', before: 'in', until: 'lmp' }], /"lmp"/],
    ['a value in another case', [{ type: 'order', never: ON, before: 'alarm' }], /came are "On"/],
    ['a specification', "a matches {channel:'boilr'}; Main = a >> a*;", /the specification checked nothing/],
    ['a ban that holds', "a matches {channel:'alarm'}; Main = a >> empty;", /^$/],
    ['a misspelt ban', "a matches {channel:'alrm'}; Main = a >> empty;", /"alrm"/],
    ['a guard that never holds', 'a matches {data:{payload:v}} with v == 99; Main = a >> empty;', /^$/],
  ])
    it(`is told from one that is right: ${story}`, () =>
      assert.match(judged(given, events, { known }).idle, expected));

  it("fails in the flow's own monitor too, whose deadlines are decided", async () => {
    const rules = [response('ask', 'answer'), { type: 'range', event: 'levl', max: 1 }];
    const probe = (id) => node(`${id}-probe`, 'shakedown-probe', { event: id, monitor: 'm' }, [], []);
    const flow = flowOf(
      { id: 'm', name: 'tank', type: 'shakedown-monitor', language: 'rules', rules },
      ['ask', 'answer', 'level'].map(probe),
    );
    const lines = [
      line(0, 'level-probe', 5),
      { time: 1, control: { restart: true } },
      line(1000, 'ask-probe', 1),
    ];
    const failures = failuresIn(
      await inPool(flow, undefined, (pool) => test(pool, [lines], { hasSpecification: false })),
    );
    assert.match(
      failures,
      /^tank: violated at 3 s: .*\n.* of the monitor "tank" checked nothing.*"levl".* are "level"/,
    );
  });
});

describe('what a rule sees', () => {
  const lamp = (id) => node(id, 'mqtt out', { name: 'lamp', topic: 'hall/lamp', broker: 'broker' });

  it('stays when a probe and a second node of the same name are added', async () => {
    const flow = flowOf(
      broker,
      node('motion', 'inject', {}, ['timer', 'probe']),
      timer('420', 'one'),
      [lamp('one'), lamp('two')],
      node('probe', 'shakedown-probe', { event: 'reading' }, [], []),
    );
    const rules = [response(ON, OFF, '2min'), { type: 'range', event: 'reading', max: 1 }];
    await inPool(flow, rules, async (pool) => {
      assert.match(
        failuresIn(await test(pool, [[line(0, 'motion', 1)]])),
        /^the rule .* violated at 2 min[^]*$/,
      );
      assert.match(
        failuresIn(await test(pool, [[line(0, 'motion', 2)]])),
        /reading stays at most 1" is violated at 0/,
      );
    });
  });

  it('is one event where a probe repeats a line, before it or after', () => {
    const rule = [{ type: 'rate', event: 'a/b', max: 1, within: '1s' }];
    const pair = (time) => [line(time, 'out', 1, 'a/b'), { time, event: 'seen', value: 1, topic: 'a/b' }];
    const timesOf = (events) => judged(rule, events, { probes: 'running' }).times;
    assert.deepEqual([timesOf(pair(0)), timesOf(pair(0).reverse())], [[], []]);
    assert.deepEqual(timesOf([...pair(0), ...pair(5)]), [5]);
    assert.deepEqual(timesOf([pair(0)[1], pair(5)[1]]), [5]);
  });

  it('is lines or probes for a written specification, by its patterns', () => {
    const events = [line(0, 'a', 1), { time: 1, event: 'a' }, line(2, 'a', 1), { time: 3, event: 'a' }];
    const timesOf = (key) => judged(`a matches {${key}:'a'}; Main = a;`, events, { probes: 'running' }).times;
    assert.deepEqual([timesOf('channel'), timesOf('event')], [[2], [3]]);
  });

  it("is one node, by its former name, today's or its id", () => {
    const parts = [
      { id: '1', name: 'light', channel: 'light' },
      { id: '2', name: 'lamp', channel: 'lamp' },
    ];
    const aliases = new Aliases(parts, { inputs: { lamp: 'light', fan: 'lamp' }, outputs: {} });
    assert.deepEqual(
      [aliases.of('light'), aliases.of('lamp')],
      [
        ['light', '1', 'lamp'],
        ['2', 'fan'],
      ],
    );
  });

  describe('of Home Assistant', () => {
    const entity = 'binary_sensor.hall';
    const settings = {
      version: 6,
      entities: { entity: [entity] },
      ifState: 'on',
      ifStateType: 'str',
      ifStateOperator: 'is',
    };
    const flow = flowOf(
      node('motion', 'server-state-changed', settings, ['gate'], []),
      fn('gate', "if (!global.get('broken')) return {};", ['light on']),
      node(
        'light on',
        'api-call-service',
        { version: 7, action: 'light.turn_on', entityId: ['light.a', 'light.hall'] },
        [],
      ),
    );
    const state = (time, value) => ({ time, control: { states: { [entity]: value } } });
    const rules = [
      response('motion', 'light on'),
      response({ name: entity, value: 'on' }, 'light.turn_on'),
      response({ topic: entity, value: 'on' }, { service: 'light.turn_on', entity: 'light.hall' }),
      response({ entity, value: 'on' }, { entity: 'light.hall', value: 'on' }),
      response({ where: { [`control.states["${entity}"]`]: 'on' } }, 'light on'),
    ];
    const written = `moved matches {control:{states:{'${entity}':'on'}}}; lit matches {channel:'light on'};
      either matches moved | lit; Main = either >> (moved lit within 2s)*;`;
    const broken = { time: 0, control: { context: { global: { broken: true } } } };

    for (const [kind, given] of [
      ['rules', rules],
      ['a specification', written],
    ])
      it(`is states and calls, for ${kind}`, () =>
        inPool(flow, given, async (pool) => {
          const lines = [state(0, 'off'), state(10_000, 'on')];
          assert.equal(failuresIn(await test(pool, [lines])), '');
          const result = await test(pool, [[broken, ...lines]]);
          assert.match(failuresIn(result), /is violated at 12 s/);
          assert.equal(result.untriggered, undefined);
          if (given === rules)
            assert.ok((await test(pool, [[broken, state(0, 'on'), state(5, 'on')]])).scenarios[0].passed);
        }));
  });
});

describe('the end of a run', () => {
  const flow = flowOf(
    node('motion', 'inject', {}, ['timer']),
    timer('5', 'lamp', 'late'),
    fn('late', "if (msg.payload === 'off') throw new Error('late');"),
    ['lamp', 'reply'].map((id) => node(id, 'debug')),
  );
  const motion = line(0, 'motion', 1);

  it('waits for a deadline, and adds nothing to the trace or its errors', async () => {
    const rules = [
      response(ON, OFF, '6s'),
      { type: 'heartbeat', event: 'motion', every: '1s' },
      response('ask', 'reply', '1min'),
    ];
    await inPool([...flow, node('ask', 'inject', {}, [])], rules, async (pool) => {
      const run = (lines, settings) =>
        pool.run({
          scenario: scenarioOf(lines),
          settings: { ...DEFAULT_SETTINGS, ...settings },
          useSpecification: true,
        });
      const { failures, pending, outputs, errors } = await run([motion]);
      assert.deepEqual(
        { failures, pending, outputs, errors },
        { failures: [], pending: false, outputs: 1, errors: [] },
      );
      assert.match((await run([line(0, 'ask', 1)])).failures[0].reason, /violated at 1 min/);
      const { marks, duration } = await pool.replay({
        scenario: scenarioOf([line(0, 'ask', 1)]),
        settings: DEFAULT_SETTINGS,
      });
      assert.deepEqual(
        [marks.map(({ kind, at }) => [kind, at[0]]), duration],
        [[['violation', 60_000]], 60_000],
      );
      const cutOff = await run([line(0, 'ask', 1), line(30_000, 'reply', 1)], { until: 500 });
      assert.deepEqual([cutOff.failures, cutOff.pending, cutOff.outputs], [[], false, 0]);
    });
  });

  it('spares the optional repetitions of a written specification', () => {
    const text = `beat matches {channel:'beat'}; ask matches {channel:'ask'}; reply matches {channel:'reply'};
      asked matches ask | reply; Main = (beat >> (beat within 1s)*) /\\ (asked >> (ask reply within 5s)*);`;
    assert.deepEqual(judged(text, [line(0, 'beat', 1), line(0, 'ask', 1)]).times, [5000]);
  });

  describe('of queries', () => {
    const relay = (from, to) =>
      `@name('${to}') insert into ${to} select 1 as n from pattern [every ${from} -> timer:interval(1 sec)];`;
    const run = (text, rules) =>
      judgeRun(
        {
          scenario: scenarioOf([{ time: 0, channel: 'A', data: { n: 1 } }]),
          settings: DEFAULT_SETTINGS,
          useSpecification: true,
        },
        {
          subject: {
            run: async (job, observer) => new EplRun({ name: 'q', text }, job, observer).play(),
            capabilities: {},
          },
          specification: parseSpecification(sourceOf(rules)),
          progress() {},
        },
      );
    const schema = 'create schema A(n int);';

    it('follows one deadline to the next', async () => {
      const { failures, outputs } = await run(schema + relay('A', 'B'), [
        response('A', 'B'),
        response('B', 'C'),
      ]);
      assert.match(failures[0].reason, /"C follows B within 2s" is violated at 3 s/);
      assert.equal(outputs, 0);
    });

    it('stops when they follow each other for ever', async () => {
      const { failures, pending } = await run(schema + relay('A', 'B') + relay('B', 'A'), [
        response('A', 'B'),
        response('B', 'A'),
      ]);
      assert.deepEqual([failures, pending], [[], false]);
    });
  });

  it('fails a test and kills a mutant if an event is still due, or with no strictness does neither', async () => {
    const direct = flowOf(
      node('in', 'inject', {}, ['out']),
      node('out', 'debug'),
      node('idle', 'inject', {}, []),
    );
    const text = "a matches {channel:'in'} | {channel:'idle'}; b matches {channel:'out'}; Main = (a b)*;";
    await inPool(direct, text, async (pool) => {
      assert.match(failuresIn(await test(pool, [[line(0, 'idle', 1)]])), /still waits for b at the end/);
      assert.equal(failuresIn(await test(pool, [[line(0, 'idle', 1)]], { strict: false })), '');
      const kills = async (strict) => {
        const options = {
          subject: subjectOf(direct),
          specification: sourceOf(text),
          scenarios: [scenarioOf([line(0, 'in', 1)])],
        };
        const { results } = await conductCampaign(pool, { ...options, strict });
        return results.some(({ status }) => status === 'Killed');
      };
      assert.deepEqual([await kills(undefined), await kills(false)], [true, false]);
    });
  });
});

for (const engine of ['fast', 'prolog']) {
  describe(`values in a specification, for the ${engine} engine`, () => {
    const refused = async (text, events) => {
      const monitor = (await loadEngine(engine))(parseSpecification(sourceOf(text)));
      return events.flatMap((event, index) => (monitor.check(event) ? index : []));
    };
    const readings = (...values) => values.map((value) => ({ id: 1, value }));
    const TYPES =
      "reading(d, v) matches {id:d, value:v}; alarm matches {event:'alarm'}; of(d) matches {id:d};";
    const each = (check) => `${TYPES} Main = {let d, v; reading(d, v) (of(d) >> Check<d, v> : Main)}?;
      Check<d, v> = ${check}; Next<d> = {let v; reading(d, v) Check<d, v>}?;`;

    for (const [story, text] of [
      ['of an instance', each('if (v > 30) alarm Next<d> else Next<d>')],
      ['under another condition', each('if (d == 1) (if (v > 30) alarm else Next<d>) else all')],
      ['where the events may end anyway', each('if (d == 1) (if (v > 30) alarm? else Next<d>) else all')],
      [
        'that is kept for later',
        `${TYPES} Main = {let v; reading(_, v) Last<v>}?;
        Last<old> = {let v; reading(_, v) if (v - old > 5) alarm else Last<v>}?;`,
      ],
    ])
      it(`refuse one bad reading ${story}, and no good one after it`, async () =>
        assert.deepEqual(await refused(text, readings('unavailable', 20, '21', 'unavailable', 22)), [0, 3]));

    it('refuse a bad reading that only a later guard calculates with', async () => {
      const text = `${TYPES} near(old, v) matches reading(_, v) with abs(v - old) < 5;
        Main = {let v; reading(_, v) Last<v>}?; Last<old> = {let v; near(old, v) Last<v>}?;`;
      assert.deepEqual(await refused(text, readings('unavailable', 20, 21, 30, 22)), [0, 3]);
    });

    it('count text as the number that it spells', async () => {
      const window = `${TYPES} Main = Normal<[]>; Normal<w> = {let v; reading(_, v) Watch<push(w, v)>}?;
        Watch<w> = if (countAbove(w, 160) >= 2) alarm Main else Normal<w>;`;
      assert.deepEqual(await refused(window, readings('200', '200', '200')), [2]);
      const pairs = [
        ['100', '25'],
        ['9.5', '25'],
        [26, '25'],
        ['25', 25],
        ['b', 'a'],
      ].map(([t, m]) => ({ t, m }));
      const where = (guard) => refused(`hit matches {t:t, m:m} with ${guard}; Main = hit >> empty;`, pairs);
      assert.deepEqual(
        [await where('t > m'), await where('t == m'), await where('t + m == 125')],
        [[0, 2, 4], [3], [0]],
      );
    });
  });
}

describe('a rule about a topic', () => {
  it('is not satisfied by a debug node, while the node that publishes gets nothing', async () => {
    const flow = flowOf(
      broker,
      fn('decide', "return { topic: 'hall/lamp', payload: 'on' };", ['log']),
      node('log', 'debug'),
      node('lamp', 'mqtt out', { topic: 'hall/lamp', broker: 'broker' }),
    );
    const result = await inPool(flow, [response('decide', 'hall/lamp')], (pool) =>
      test(pool, [[line(0, 'decide', 1)]]),
    );
    assert.match(failuresIn(result), /is violated/);
  });
});
