import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from '../../../app';
import { loadProject } from '../../../app/project';
import { DEFAULT_SETTINGS } from '../../../lib/base/events/event';
import { readTrace } from '../../../lib/base/events/trace';
import { formatTest, testFromScenario } from '../../../lib/base/events/yaml-tests';
import { KnownNames } from '../../../lib/kernel/judge/expectations/names';
import { outputNamesOf } from '../../../lib/subjects/flow/output-names';
import { FlowPlan } from '../../../lib/subjects/flow/plan';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../support/flows';
import { entities, ha, SERVER } from '../../support/home-assistant';
import { folderWith } from '../../support/paths';
import {
  BROKER,
  hallNodes,
  judgeFor,
  LAMP_TEST,
  mqttIn,
  mqttOut,
  scenariosIn,
  suiteOf,
} from '../../support/yaml-tests';

const MOTION = 'publish: { topic: hall/motion, payload: ON }';
const echo = (payload) => `send: { node: echo, payload: ${payload} }`;

describe('the steps of a test in YAML', () => {
  const judge = judgeFor([
    ...flowOf(
      hallNodes(),
      mqttOut('echo', 'echo/out'),
      node('shown', 'debug', { complete: 'payload' }),
      fn('count', 'flow.set("count", (flow.get("count") ?? 0) + 1); global.set("last", msg.payload);'),
      fn(
        'secret',
        'global.set("password", "correct-horse-battery"); return {payload: {token: env.get("API_TOKEN")}}',
        ['echo'],
      ),
      fn('broken', 'throw new Error("no reading " + msg.payload)'),
      fn('clock', 'return {payload: new Date().toISOString()}', ['shown']),
      node('button', 'inject', { payload: 'go', payloadType: 'str', props: [{ p: 'payload' }] }, ['weather']),
      node('weather', 'http request', { method: 'GET', ret: 'obj', url: 'http://weather.test/now' }, [
        'echo',
      ]),
      node('rooms', 'http in', { method: 'get', url: '/rooms/:id' }, ['room']),
      fn('room', 'msg.payload = {id: msg.req.params.id, warm: true}; return msg', ['answer']),
      node('answer', 'http response', { statusCode: '' }),
      mqttIn('plug', 'stat/heater/POWER', ['shown']),
      mqttOut('heater', 'cmnd/heater/POWER'),
    ),
    BROKER,
  ]);
  const passes = async (...given) => assert.equal(await judge(...given), '');
  const fails = async (steps, pattern, ...others) => assert.match(await judge(steps, ...others), pattern);

  it('passes the test of the lamp, however long the project lets a run last', async () => {
    assert.equal((await suiteOf(judge.pool, LAMP_TEST)).passed, true);
    const wrong = LAMP_TEST.replace('payload: off', 'payload: dim');
    assert.equal((await suiteOf(judge.pool, wrong, { until: 1000 })).passed, false);
  });

  it("points at the step's line, and shows what came instead", async () => {
    assert.equal(
      await judge([MOTION, 'expect: { topic: hall/lamp, payload: ON }']),
      't.yaml:3: Expect "ON" on hall/lamp.\n  Instead came "on" on hall/lamp from Tab › lamp, at 0 ms',
    );
  });

  it('tells when an output does come, after the test is over', () =>
    fails(
      [MOTION, 'expect: hall/lamp', 'expect: { topic: hall/lamp, within: 1min }'],
      /It came at 2 min, 1 min too late/,
    ));

  it('lets the whole time of "within" pass', async () => {
    await passes([
      MOTION,
      'expect: { name: lamp, value: on, within: 3min }',
      'expect: { name: lamp, value: off }',
    ]);
    await passes([MOTION, 'expect: { name: lamp, value: off, within: 2min }']);
    await fails([MOTION, 'expect: { name: lamp, value: off, within: 119999ms }'], /1 ms too late/);
  });

  it('holds "after" to the instant', async () => {
    await passes([MOTION, 'expect: { name: lamp, value: off, after: 2min }']);
    await fails(
      [MOTION, 'expect: { name: lamp, value: off, after: 121s }'],
      /came at 2 min, and was due at 2 min 1 s/,
    );
  });

  it('looks only at what came since the last input, even within one instant', async () => {
    await fails([echo(1), echo(2), 'expect: { name: echo, payload: 1 }'], /Instead came 2/);
    await fails([echo(1), MOTION, 'expect: echo'], /before the last input/);
    await passes([echo(1), echo(2), 'never: { name: echo, payload: 1 }']);
    await passes([echo(1), MOTION, MOTION, 'expect: { name: echo, since: start }']);
    await fails(
      [MOTION, 'wait: 2min', echo(1), 'expect: { name: lamp, value: off }'],
      /before the last input/,
    );
  });

  it('takes no input for an output', async () => {
    await fails([MOTION, 'expect: hall/motion'], /^t.yaml:3/);
    await passes(['publish: { topic: hall/lamp, payload: on }', 'never: hall/lamp']);
  });

  it('lets each output satisfy one expect, in any order', async () => {
    const both = 'send: { node: echo, each: [1, 2] }';
    await fails([MOTION, 'expect: hall/lamp', 'expect: hall/lamp'], /:4: .*\n.*an earlier step took it/);
    await passes([both, 'expect: { name: echo, payload: 2 }', 'expect: { name: echo, payload: 1 }']);
    await passes([both, 'expect: echo', 'expect: { name: echo, payload: 1 }', 'never: echo']);
    await fails([both, 'expect: echo', 'expect: { name: echo, payload: 1 }', 'expect: echo'], /:5:/);
  });

  it('has "never" see what an input causes at once, and the end of its time', async () => {
    await fails([MOTION, 'never: { topic: hall/lamp, for: 1s }'], /But there came "on"/);
    await fails([MOTION, 'wait: 1s', 'never: hall/lamp'], /But there came "on"/);
    await passes([MOTION, 'wait: 1s', 'never: { topic: hall/lamp, for: 118s }']);
    await fails([MOTION, 'wait: 1s', 'never: { topic: hall/+, for: 119s }'], /But there came "off"/);
  });

  it('warns of a "never" that passes only by letter case', async () => {
    await passes([MOTION, 'never: { topic: hall/lamp, payload: ON }']);
    assert.match(judge.warnings.join(), /t.yaml:3: this step passes only by letter case/);
  });

  it('counts', async () => {
    const three = 'send: { node: echo, each: [1, 2, 3], every: 1s }';
    await passes([three, 'expect: { name: echo, count: 3 }', 'never: echo']);
    await passes([three, 'expect: { name: echo, payload: { min: 2 }, count: { min: 1, max: 2 } }']);
    await fails([three, 'expect: { name: echo, count: 2 }'], /It came 3 times/);
    await fails([echo(1), 'expect: { name: echo, count: 0 }'], /It came once/);
    await passes([echo(1), echo(2), 'expect: { name: echo, count: 2, since: start }']);
  });

  it('compares what travels as text by its text, and other values by their types', async () => {
    for (const [sent, wanted] of [
      ['"21.5"', '21.5'],
      ['21', '"21"'],
      ['"true"', 'true'],
      [`'{"a":1,"b":2}'`, '{ a: 1 }'],
      ['{ $buffer: b24= }', 'on'],
      ['"007"', '007'],
    ])
      await passes([echo(sent), `expect: { topic: echo/out, payload: ${wanted}, retain: false }`]);
    await fails([echo('""'), 'expect: { name: echo, payload: 0 }'], /Instead/);
    await fails([echo('{ a: "1" }'), 'expect: { name: echo, payload: { a: 1 } }'], /Instead/);
    await fails(
      ['send: { node: shown, payload: "21" }', 'expect: { name: shown, payload: 21 }'],
      /Instead came "21"/,
    );
  });

  it('has conditions', async () => {
    const sent = 'send: { node: shown, payload: { t: 21.5, text: too warm, list: [1, 2], min: 3, n: .nan } }';
    const expectation = (pattern) => `expect: { name: shown, where: { ${pattern} } }`;
    const holding = [
      't: { min: 21.5, max: 21.5 }',
      't: { above: 21, below: 22 }',
      'text: { matches: ^too }',
      'text: { contains: warm }',
      'list: { contains: 2 }',
      't: [1, 21.5]',
      't: { not: 3 }',
      'x: { exists: false }',
      'list: { is: [1, 2] }',
      'n: .nan',
    ];
    const broken = [
      't: { above: 21.5 }',
      't: { max: 21 }',
      'text: { min: 0 }',
      'n: { min: 0 }',
      'x: { matches: . }',
      'list: { contains: 3 }',
      't: { exists: false }',
      'list: { is: [1] }',
    ];
    await passes(holding.flatMap((pattern) => [sent, expectation(`payload.${pattern}`)]));
    await passes([
      sent,
      ...broken.map((pattern) => expectation(`payload.${pattern}`).replace('expect', 'never')),
    ]);
    await passes([sent, 'expect: { name: shown, payload: { min: 3 } }']);
    await fails([sent, 'expect: { name: shown, payload: { is: { t: 21.5 } } }'], /Instead/);
  });

  it('does not take a debug node for the device of a topic', () =>
    fails(
      ['send: { node: shown, topic: hall/lamp, payload: on }', 'expect: hall/lamp'],
      /does not publish counts only if/,
    ));

  it('fails on a name that matches nothing, with a suggestion', async () => {
    await fails(
      [MOTION, 'never: hall/lmap'],
      /:3: .*\n.*Nothing in the flow sends to "hall\/lmap"; did you mean "hall\/lamp"/,
    );
    await fails(['never: { name: lampe }'], /did you mean "lamp"/);
    await fails(['never: { name: hall/lamp }'], /is a topic, and no name/);
    await fails(['never: { topic: lamp }'], /Nothing in the flow sends to "lamp"/);
    await fails(['never: { service: turn_on }'], /needs its domain/);
    await fails(['never: { name: timer }'], /"timer" is no output/);
    await fails(['never: { name: motion }'], /"motion" is no output/);
    await fails(['never: { entity: light.hall }'], /no entity "light.hall"/);
    await fails(['check: { context: { flow: { cuont: { exists: false } } } }'], /"cuont"/);
    await assert.rejects(judge(['wait: 1s', 'press: nothing']), /t.yaml:3:1: the flow has no node/);
  });

  it('suggests the new name of a node that was renamed', async () => {
    await fails(['never: { name: Hall lamp }'], /if it is now called "lamp", write that name in the test/);
    await assert.rejects(judge(['press: big button']), /t.yaml:2:1: .*if it is now called "button"/);
  });

  it('marks the step that fails in a replay', async () => {
    const [scenario] = scenariosIn(LAMP_TEST.replace('for: 119s', 'for: 121s'));
    const scratchFile = path.join(folderWith(), 'trace');
    const { marks } = await judge.pool.replay({ scenario, settings: DEFAULT_SETTINGS, scratchFile });
    assert.deepEqual(
      marks.map(({ kind, at }) => [kind, at[0]]),
      [['violation', 211_000]],
    );
  });

  it('fails a test that checks nothing', () => fails([MOTION], /checks nothing/));

  it('fails on an uncaught error, unless it is expected or allowed', async () => {
    const broken = 'send: { node: broken, payload: 7 }';
    await fails([broken, 'never: hall/lamp'], /uncaught error at 0 ms: .*no reading 7/);
    await passes([broken, 'expect: { error: no reading, name: broken }']);
    await fails([echo(1), 'expect: { error: true }'], /Expect an uncaught error/);
    await passes([broken, 'never: hall/lamp'], 'allowErrors: [no reading 1]');
    await fails(
      [broken, 'never: hall/lamp'],
      /uncaught/,
      'allowErrors: [{ name: count, error: no reading }]',
    );
    await fails(
      [broken, echo(1), 'never: { error: true, since: start }'],
      /But there came the error/,
      'allowErrors: true',
    );
  });

  it('sets and checks context, and restarts', async () => {
    const count = 'send: { node: count, payload: { a: 1 } }';
    await passes(
      [
        count,
        'check: { context: { flow: { count: 5 }, global: { last.a: { min: 1 } } } }',
        'restart',
        'check: { context: { flow: { count: { exists: false } } } }',
      ],
      'given: { context: { flow: { count: 4 } } }',
    );
    await fails(
      [count, 'check: { context: { flow: { count: 2 } } }'],
      /Check that flow.count is 2.\n {2}flow.count is 1/,
    );
  });

  it('starts at the given time, in the given zone', () =>
    passes(
      ['wait: 2h', 'send: { node: clock }', 'expect: { name: shown, payload: 2025-01-10T23:00:00.000Z }'],
      'given: { time: 2025-01-10 22:00, timezone: Europe/Rome }',
    ));

  it('answers requests: at once, late or with a failure', async () => {
    const asked = ['press: button', 'expect: { name: weather, url: { contains: /now } }'];
    await passes([
      ...asked,
      'reply: { node: weather, payload: { t: 4 } }',
      'expect: { name: echo, payload: { t: 4 } }',
    ]);
    await passes(
      [...asked, 'expect: { name: echo, after: 3s }'],
      'given: { reply: { node: weather, payload: {}, delay: 3s } }',
    );
    await passes(
      [...asked, 'expect: { error: ECONNREFUSED }'],
      'given: { reply: { node: weather, error: ECONNREFUSED } }',
    );
  });

  it('finds the route of a request, and checks the reply', async () => {
    await passes(['request: GET /rooms/7', 'expect: { statusCode: 200, payload: { id: "7" } }']);
    await assert.rejects(
      judge(['request: POST /rooms/7']),
      /no http in node answers POST \/rooms\/7; the flow has GET/,
    );
  });

  it('sees the state of a device', async () => {
    const given = 'given: { devices: { plug: { type: tasmota, topic: heater } } }';
    const on = 'send: { node: heater, payload: ON }';
    await passes(
      [on, 'expect: { name: plug.on, value: true }', 'check: { devices: { plug: { on: true } } }'],
      given,
    );
    await fails(['check: { devices: { plug: { on: true } } }'], /plug.on is false/, given);
  });

  it('keeps secrets out of a failure', async () => {
    const given = 'given: { env: { API_TOKEN: tok-9f8e7d6c5b4a } }';
    const output = await judge(['send: { node: secret }', 'never: echo'], given);
    assert.match(output, /__SECRET_API_TOKEN__/);
    const context = await judge(
      ['send: { node: secret }', 'check: { context: { global: { password: x } } }'],
      given,
    );
    assert.match(context, /global.password is "__SECRET_/);
    for (const token of ['__SECRET_API_TOKEN__', 'tok-9f8e7d6c5b4a'])
      await passes(['send: { node: secret }', `expect: { name: echo, payload: { token: ${token} } }`], given);
  });

  it('lets nothing else come out of an exact test', async () => {
    const exact = 'exact: true';
    const on = 'expect: { topic: hall/lamp, payload: on }';
    await passes([MOTION, on, 'send: { node: shown }'], exact);
    await fails([MOTION, on, 'wait: 2min'], /no step expects "off"/, exact);
    await fails(
      [echo('{ a: 1, b: 2 }'), 'expect: { topic: echo/out, payload: { a: 1 } }'],
      /also has payload.b/,
      exact,
    );
    await passes([echo('{ a: 1, b: 2 }'), 'expect: { topic: echo/out, payload: { a: { max: 1 } } }'], exact, {
      ignore: ['payload.b'],
    });
    await fails([echo('"1"'), 'expect: { topic: echo/out, payload: 1 }'], /payload is "1", and not 1/, exact);
    await fails(
      ['send: { node: echo, each: [1, 2] }', 'expect: { topic: echo/out, payload: 2 }'],
      /Before it came 1/,
      exact,
    );
  });

  it('passes the test that is made of a scenario and its trace', async () => {
    const motion = { topic: 'hall/motion', payload: 'ON' };
    const scenario = scenarioOf([
      { time: 0, channel: 'weather', control: { reply: { payload: { min: 1, max: 2 } }, delay: 250 } },
      { time: 0, data: motion },
      { time: 0, channel: 'shown', data: { topic: 'a/+', payload: 'null' } },
      { time: 500, channel: 'button' },
      { time: 120_000, data: motion },
      { time: 120_000, channel: 'broken', data: { payload: 1, node: 'x' } },
      { time: 120_000, channel: 'rooms', data: { url: '/rooms/3' } },
      { time: 300_000 },
    ]);
    const saveTrace = path.join(folderWith(), 'trace');
    const run = await judge.pool.run({ scenario, settings: DEFAULT_SETTINGS, saveTrace });
    const errors = run.errors.map(({ time, channel, message }) => ({ time, channel, error: message }));
    const trace = [...readTrace(saveTrace)];
    const failuresOf = async (events) =>
      (
        await suiteOf(
          judge.pool,
          formatTest(testFromScenario(scenario, { name: 't', trace: events, errors })),
        )
      ).scenarios[0].failures;
    assert.deepEqual(await failuresOf(trace), [], fs.readFileSync(saveTrace, 'utf8'));
    for (const [index, event] of trace.entries()) {
      if (event.channel !== 'shown') assert.notDeepEqual(await failuresOf(trace.toSpliced(index, 1)), []);
      assert.notDeepEqual(
        await failuresOf(trace.with(index, { ...event, data: { ...event.data, payload: 0 } })),
        [],
      );
    }
    assert.notDeepEqual(
      await failuresOf(trace.with(-1, { ...trace.at(-1), time: trace.at(-1).time + 1 })),
      [],
    );
  });
});

describe('a test in YAML of a flow that works out its topics', () => {
  const judge = judgeFor([
    ...flowOf(
      mqttIn('all', 'home/#', ['route']),
      fn('route', 'if (msg.payload > 30) return {topic: `alarm/${msg.topic.split("/")[1]}`, payload: 1}', [
        'out',
      ]),
      mqttOut('out', ''),
    ),
    BROKER,
  ]);

  it('knows a topic by its form and its parts', async () => {
    const calm = 'publish: { topic: home/cellar, payload: 20 }';
    assert.equal(await judge([calm, 'never: alarm/cellar', 'never: alarm/#']), '');
    assert.match(await judge([calm, 'never: alarm/celar']), /Nothing in the flow sends to/);
    assert.match(await judge([calm, 'never: home/celar']), /Nothing in the flow sends to/);
    assert.match(
      await judge([calm, 'never: cellar/alarm']),
      /sends to "cellar\/alarm"; it publishes to alarm\/…/,
    );
  });
});

describe('a topic that a flow puts together', () => {
  const set = (to, tot) => node('it', 'change', { rules: [{ t: 'set', p: 'topic', pt: 'msg', to, tot }] });
  const builders = {
    'a sum': fn('it', 'msg.topic = "home/" + msg.room + "/set"'),
    'a template': fn('it', 'return { topic: `home/${msg.room}/set` }'),
    steps: fn('it', 'let t = "home/" + msg.room; t += "/set"; msg.topic = t'),
    'a list': fn('it', 'msg.topic = ["home", msg.room, "set"].join("/")'),
    JSONata: set('"home/" & $lowercase(room) & "/set"', 'jsonata'),
    Mustache: node('it', 'template', { field: 'topic', template: 'home/{{{room}}}/set' }),
  };
  const objection = (builder, topic, input: object = { room: 'hall', mode: 'status' }) => {
    const { source, options } = subjectOf([...flowOf(builder, mqttOut('out', '')), BROKER]);
    const plan = new FlowPlan(source, options, { harness: new Set(), logic: new Set(), sources: new Set() });
    const seen = { names: new Set<string>(), topics: new Set<string>() };
    const inputs = { topics: [], text: JSON.stringify(input) };
    return new KnownNames(outputNamesOf(plan), [], seen, inputs).objectionTo({ topic });
  };

  for (const [way, builder] of Object.entries(builders)) {
    it(`must have the form that it gets by ${way}`, () => {
      for (const topic of [
        'home/hall/set',
        'home/+/set',
        'home/hall/#',
        '+/hall/set',
        '#',
        'home/2/set',
        'home/undefined/set',
      ])
        assert.equal(objection(builder, topic), undefined, topic);
      const typos = ['hall/home/set', 'home/set/hall', 'home/hall/status', 'home_hall/set', 'home/hall2/set'];
      for (const topic of [...typos, 'home/hal/set', 'home/+/status'])
        assert.match(objection(builder, topic) ?? topic, /^Nothing in the flow sends to/);
    });
  }

  it('may come from a table, a prefix or a replacement', () => {
    for (const [code, right, wrong] of [
      ['msg.topic = { hall: "lamps/one/set" }[msg.room]', 'lamps/one/set', 'lamps/one'],
      ['const base = "lamps/"; msg.topic = base + msg.room', 'lamps/hall', 'hall/lamps'],
      ['msg.topic = msg.from.replace("stat", "cmnd")', 'cmnd/plug/POWER', 'cmnd/POWER/plug'],
    ]) {
      const input = { room: 'hall', from: 'stat/plug/POWER' };
      assert.equal(objection(fn('it', code), right, input), undefined, right);
      assert.match(objection(fn('it', code), wrong, input) ?? wrong, /^Nothing in the flow sends to/);
    }
  });
});

describe('a test in YAML of a Home Assistant flow', () => {
  const judge = judgeFor([
    ...flowOf(
      ha(
        'motion',
        'server-state-changed',
        { ...entities('binary_sensor.hall'), ifState: 'on' },
        ['dark?'],
        [],
      ),
      ha(
        'dark?',
        'api-current-state',
        { entity_id: 'sensor.lux', halt_if: '20', halt_if_type: 'num', halt_if_compare: 'lt' },
        ['light'],
        [],
      ),
      ha(
        'light',
        'api-call-service',
        {
          action: 'light.turn_on',
          entityId: ['light.hall'],
          data: '{"brightness": 80}',
          blockInputOverrides: true,
        },
        [],
      ),
    ),
    SERVER,
  ]);
  const given = (lux) =>
    `given: { states: { sensor.lux: ${lux}, binary_sensor.hall: off, light.hall: off } }`;
  const motion = 'states: { binary_sensor.hall: on }';

  it('names calls and states as rules do', async () => {
    for (const filter of [
      '{ service: light.turn_on, entity: light.hall, data: { brightness: 80 } }',
      '{ entity: light.hall, value: on, count: 1 }',
      '{ name: light.hall, payload: on }',
      'light.turn_on',
      '{ name: light, where: { data.data.brightness: 80 } }',
    ])
      assert.equal(
        await judge([motion, `expect: ${filter}`, 'never: { entity: light.hall }'], given(12)),
        '',
        filter,
      );
    assert.equal(
      await judge([motion, 'check: { states: { light.hall: on, sensor.lux: 12 } }'], given(12)),
      '',
    );
  });

  it('takes neither a given state nor the change of a step for an output', async () => {
    assert.equal(
      await judge(
        [motion, 'never: { entity: light.hall, since: start }', 'never: { entity: binary_sensor.hall }'],
        given(50),
      ),
      '',
    );
    assert.match(
      await judge([motion, 'expect: { entity: light.hall, value: off }'], given(50)),
      /No such output/,
    );
  });

  it('knows the entities and services of the flow', async () => {
    assert.match(
      await judge([motion, 'never: { entity: light.hal }'], given(50)),
      /did you mean "light.hall"/,
    );
    assert.match(
      await judge([motion, 'never: { service: light.turn_of }'], given(50)),
      /did you mean "light.turn_on"/,
    );
  });

  it('compares a whole call in an exact test', async () => {
    const call = (more) => [
      motion,
      `expect: { name: light, service: light.turn_on, entity: light.hall${more} }`,
    ];
    assert.equal(await judge(call(', data: { brightness: 80 }'), `exact: true\n  ${given(12)}`), '');
    assert.match(await judge(call(''), `exact: true\n  ${given(12)}`), /also has data/);
  });
});

describe('a test in YAML of EPL', () => {
  const text = "create schema Room(temp double); @name('hot') select temp from Room(temp > 28)";
  const judge = judgeFor(loadProject({ name: 'query.epl', text }, {}).subject);

  it('sends events and expects rows', async () => {
    const reading = (temp) => `send: { node: Room, temp: ${temp} }`;
    assert.equal(
      await judge([reading(28), 'never: hot', reading(29), 'expect: { name: hot, temp: 29 }']),
      '',
    );
    assert.match(await judge([reading(28), 'never: hott']), /did you mean "hot"/);
  });
});

describe('a message whose topic goes on to a pin and a widget', () => {
  const nodes = (topic) =>
    flowOf(
      mqttIn('ask', 'pump/ask', ['decide']),
      fn('decide', 'return { topic: "pump/on", payload: true };', ['invert', 'publish']),
      fn('invert', 'msg.payload = !msg.payload; return msg;', ['relay', 'shown']),
      mqttOut('publish', topic),
      node('relay', 'some-relay out'),
      node('shown', 'ui_text', { name: '', label: 'Pump', format: '{{msg.payload}}' }),
    );
  const ASK = 'publish: { topic: pump/ask, payload: go }';

  for (const topic of ['pump/on', '']) {
    const judge = judgeFor([...nodes(topic), BROKER]);
    const passes = async (...steps) => (await judge([ASK, ...steps])) === '';

    it(`is known by that topic only where it is published, by a node with the topic "${topic}"`, async () => {
      assert.equal(await passes('expect: { topic: pump/on, payload: true }'), true);
      assert.equal(await passes('expect: { topic: pump/on, payload: false }'), false);
      assert.equal(await passes('never: { topic: pump/on, payload: false }'), true);
      assert.equal(await passes('expect: { name: relay, topic: pump/on, payload: false }'), true);
      assert.equal(await passes('expect: { name: Pump }'), true);
      assert.equal(await passes('never: { name: Pump }'), false);
    });
  }

  it('does not answer for the broker in a rule', async () => {
    const scenario = [{ time: 0, data: { topic: 'pump/ask', payload: 'go' } }];
    const passes = async (value) => {
      const rules = [
        {
          name: 'it starts',
          type: 'response',
          after: { topic: 'pump/ask' },
          expect: { topic: 'pump/on', value },
          within: '1s',
        },
      ];
      return (await test([...nodes('pump/on'), BROKER], [scenario], { rules, concurrency: 1 })).passed;
    };
    assert.deepEqual([await passes(true), await passes(false)], [true, false]);
  });
});
