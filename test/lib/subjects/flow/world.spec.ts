import assert from 'node:assert/strict';
import { firstScenario } from '../../../../app/jobs/first-scenario';
import { openPool } from '../../../../app/subjects';
import { DEFAULT_SETTINGS as settings } from '../../../../lib/base/events/event';
import { textMatching } from '../../../../lib/subjects/flow/analysis/inputs/patterns';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../../../support/flows';

const home = (id, type, more, ...wires) => node(id, type, { server: 'home', ...more }, ...wires);
const inject = (id, target, more = {}) => node(id, 'inject', { payloadType: 'date', ...more }, [target]);
const mqtt = (id, topic, target) =>
  node(id, 'mqtt in', { topic, broker: 'broker', datatype: 'auto-detect' }, [target]);
const debug = (id) => node(id, 'debug');
/** Only a message that makes `test` true comes to the node "past ID". */
const check = (id, test) => [fn(id, `return ${test} ? msg : null;`, [`past ${id}`]), debug(`past ${id}`)];

const eventData = [{ property: 'data', propertyType: 'msg', value: '', valueType: 'eventData' }];
const selecting = (entities) => ({ version: 6, entities, outputProperties: eventData });
const isDark = {
  version: 3,
  entity_id: 'sensor.lux',
  halt_if: '100',
  halt_if_type: 'num',
  halt_if_compare: 'lt',
};
const HOME = [
  { id: 'home', type: 'server', name: 'Home Assistant', version: 5, enableGlobalContextStore: true },
  home(
    'motion',
    'server-state-changed',
    { ...selecting({ entity: ['binary_sensor.hall'] }), ifState: 'on' },
    ['dark'],
    [],
  ),
  home('dark', 'api-current-state', { ...isDark, state_type: 'num', outputProperties: [] }, ['guests'], []),
  check(
    'guests',
    "global.get('homeassistant').homeAssistant.states['climate.spare'].attributes.temperature > 17",
  ),
  home('any window', 'server-state-changed', selecting({ regex: ['^binary_sensor\\..*_window$'] }), [
    'window',
  ]),
  check('window', "msg.data.new_state.state === 'on'"),
  home(
    'remote',
    'server-events',
    { version: 3, eventType: 'zha_event', eventData: '{"command": "toggle"}' },
    ['key'],
  ),
  check('key', 'msg.payload.event.endpoint === 2'),
  home('tag', 'ha-tag', { version: 2, tags: ['door'], devices: [], outputProperties: [] }, ['scanned']),
  home('hook', 'ha-webhook', { version: 3, webhookId: 'bell', method_post: true, outputProperties: [] }, [
    'rung',
  ]),
  home('arrival', 'ha-zone', { version: 2, entities: ['person.ann'], zones: ['zone.work'], event: 'enter' }, [
    'there',
  ]),
  {
    id: 'feeder',
    type: 'ha-entity-config',
    server: 'home',
    version: 6,
    entityType: 'button',
    haConfig: [{ property: 'name', value: 'Feed cat' }],
  },
  node('feed', 'ha-button', { version: 0, entityConfig: 'feeder', outputProperties: [] }, ['fed']),
  home(
    'cube',
    'ha-device',
    {
      version: 1,
      deviceType: 'trigger',
      device: 'c',
      event: { device_id: 'c', type: 'shake' },
      capabilities: [],
      outputProperties: [],
    },
    ['shaken'],
  ),
  home(
    'bins',
    'ha-events-calendar',
    {
      version: 0,
      entityId: 'calendar.bins',
      eventType: 'start',
      offset: '0',
      offsetType: 'num',
      offsetUnits: 'minutes',
      outputProperties: [],
    },
    ['due'],
  ),
  node('look', 'inject', { payloadType: 'date' }, ['weak', 'summary']),
  home(
    'weak',
    'ha-get-entities',
    {
      version: 0,
      rules: [
        { property: 'entity_id', logic: 'is', value: '_battery$', valueType: 're' },
        { property: 'state', logic: 'lt', value: '20', valueType: 'num' },
      ],
      output_type: 'split',
    },
    ['listed'],
  ),
  home(
    'summary',
    'api-render-template',
    {
      version: 0,
      template: '{{ expand("group.all") }}',
      resultsLocation: 'payload',
      resultsLocationType: 'msg',
    },
    ['rendered'],
  ),
  ['scanned', 'rung', 'there', 'fed', 'shaken', 'due', 'listed', 'rendered'].map(debug),
];
const SOURCES = [
  mqtt('air', 'room/air', 'warm'),
  check('warm', 'msg.payload.temperature.toFixed(1) && msg.payload.inside.temperature.toFixed(1)'),
  mqtt('all rooms', 'room/#', 'counted'),
  node('counted', 'switch', { property: 'payload.litres', rules: [{ t: 'nnull' }, { t: 'else' }] }, [], []),
  fn('subscribe', "return { action: 'subscribe', topic: 'late/' + 'topic' };", ['late']),
  inject('start', 'subscribe', { once: true, crontab: '30 06 * * 1' }),
  node('late', 'mqtt in', { inputs: 1, broker: 'broker' }, ['heard']),
  node('dial', 'ui_slider', { min: 16, max: 28, step: 0.5 }, ['heard']),
  node('who', 'ui_form', { options: [{ value: 'age', type: 'number' }] }, ['heard']),
  node('pad', 'ui_template', { format: '<a ng-click="send({payload: \'up\'})">' }, ['up']),
  check('up', "msg.payload === 'up'"),
  node('room', 'http in', { url: '/rooms/:id', method: 'get' }, ['unit']),
  check('unit', "msg.req.params.id && msg.req.query.unit === 'C'"),
  node('scanner', 'udp in', { port: '9', datatype: 'utf8' }, ['code']),
  check('code', "/^S\\d{7}$/.test(msg.payload.split(';')[2])"),
  node('meter', 'modbus-read', { dataType: 'HoldingRegister', adr: '0', quantity: '3' }, ['high'], []),
  check('high', 'msg.payload[1] > 500'),
  node('plc', 's7 in', { endpoint: 'cpu', mode: 'all' }, ['running']),
  { id: 'cpu', type: 's7 endpoint', vartable: [{ name: 'run', addr: 'DB1,X0.0' }] },
  check('running', 'msg.payload.run === true'),
  node('heat', 'telegram command', { command: '/heat' }, ['eco'], []),
  check('eco', "msg.payload.content.trim() === 'eco'"),
  mqtt('probe', 'probe', 'sane'),
  fn('sane', 'if (msg.payload.error) return; if (msg.payload.celsius < -100) return; return msg;', [
    'past sane',
  ]),
  debug('past sane'),
  mqtt('tanks', 'tank/+', 'pair'),
  node('pair', 'join', { mode: 'custom', build: 'object', key: 'topic', count: '2' }, ['both']),
  check('both', "msg.payload['tank/left'] !== undefined && msg.payload['tank/right'] !== undefined"),
  mqtt('phases', 'phases', 'sum'),
  check(
    'sum',
    "msg.payload.find((row) => row.id === 'L1').watts + msg.payload.find((row) => row.id === 'L2').watts",
  ),
  mqtt('code word', 'word', 'known'),
  check('known', "msg.payload.word === env.get('WORD')"),
  node('sun', 'acme-sun', {}, [], ['heard']),
  debug('heard'),
];
const ASKED = [
  node('ask', 'inject', { payloadType: 'date' }, ['forecast', 'rows', 'limits', 'lookup', 'mode']),
  node('forecast', 'http request', { url: 'http://example.com', ret: 'obj' }, ['rain']),
  check('rain', 'msg.statusCode === 200 && msg.payload.days[1].rain > 4'),
  node('rows', 'sqlite', { sqlquery: 'fixed', sql: 'SELECT id, level AS depth FROM tanks' }, ['deep']),
  check('deep', 'msg.payload[0].depth > 2'),
  node('limits', 'file in', { filename: '/data/limits.csv', format: 'utf8' }, ['table']),
  node('table', 'csv', { sep: ';', hdrin: true, multi: 'mult', strings: true }, ['most']),
  check('most', 'msg.payload[0].most > 30'),
  node('lookup', 'acme-lookup', {}, ['found'], ['heard']),
  check('found', 'msg.payload.owner.name.length > 0'),
  check(
    'mode',
    "(flow.set('own', 1), flow.get('own'), global.get('given'), global.get('mode') === env.get('MODE') || global.get('mode') === 'away')",
  ),
  inject('named', 'keep', { topic: 'kept' }),
  fn('keep', "flow.set(msg.topic, 1); flow.get('kept');", []),
  inject('set', 'lamp'),
  node('lamp', 'acme-lamp', {}, ['echo']),
  fn('echo', 'return msg;', ['lamp', 'lit']),
  debug('lit'),
  fn('forgotten', 'return msg;', ['after']),
  debug('after'),
];

function opened(nodes, options = {}) {
  const found = { pool: undefined, world: undefined };
  before(async () => {
    found.pool = openPool({ subject: subjectOf(flowOf(nodes.flat(2)), options), concurrency: 1 });
    found.world = await found.pool.ask('world');
  });
  after(() => found.pool.close());
  return found;
}

describe("a flow's world", () => {
  const nodes = [...HOME, ...SOURCES, ...ASKED].flat();
  const flow = opened(nodes, { globalContext: { given: 1 } });
  const inputOf = (name) =>
    flow.world.inputs.find(({ channel, key, example }) =>
      [channel, key?.at(-1), example.topic].includes(name),
    );
  const ofKind = (kind) => flow.world.inputs.filter((input) => input.kind === kind).map(({ label }) => label);

  it('takes the first scenario past every condition, with nothing unanswered', async () => {
    const { lines } = await flow.pool.ask('starter');
    const run = await flow.pool.run({ scenario: scenarioOf(lines), settings, coverage: 'goals' });
    const missed = nodes.filter(({ id, type }) => type === 'debug' && !run.reached.includes(`node:${id}`));
    assert.deepEqual(run.failures, []);
    assert.deepEqual([missed.map(({ id }) => id), run.errors, run.unchecked], [['after'], [], []]);
    assert.deepEqual(
      run.warnings.filter((warning) => !warning.startsWith('stand-ins')),
      [],
    );
  });

  it('has only lines that a run takes', async () => {
    const lines = flow.world.inputs
      .filter(({ kind }) => kind !== 'variable')
      .flatMap(({ kind, channel, example, others = [], rough = [] }) =>
        [example, ...others, ...rough].map((body) => ({
          channel,
          [kind === 'event' ? 'data' : 'control']: body,
        })),
      );
    const run = await flow.pool.run({
      scenario: scenarioOf(lines.map((line, time) => ({ time, ...line }))),
      settings,
    });
    assert.deepEqual(run.failures, []);
  });

  it('fires a trigger through its entity, which rests in another state', () => {
    const { example, others, fires } = inputOf('binary_sensor.hall');
    const state = (value) => ({ states: { 'binary_sensor.hall': value } });
    assert.deepEqual([example, others[0], fires], [state('off'), state('on'), ['motion']]);
    assert.deepEqual([inputOf('motion'), inputOf('sensor.lux').readBy], [undefined, ['dark']]);
  });

  it('gives each condition the path that it has in the line', () => {
    const termsOf = (name) =>
      flow.world.conditions
        .filter(({ input }) => flow.world.inputs[input] === inputOf(name))
        .flatMap(({ terms }) => terms);
    assert.deepEqual(termsOf('sensor.lux')[0], { path: ['states', 'sensor.lux'], operator: '<', value: 100 });
    assert.deepEqual(termsOf('rows')[0], {
      path: ['reply', 'payload', '0', 'depth'],
      operator: '>',
      value: 2,
    });
  });

  it('lets a source send only what the real one can', () => {
    assert.deepEqual([inputOf('ask').example, inputOf('ask').slots], [{}, []]);
    assert.deepEqual(inputOf('dial').slots, [
      { path: ['payload'], type: 'number', min: 16, max: 28, step: 0.5 },
    ]);
    assert.equal(inputOf('dial').example.payload, 16);
    assert.deepEqual(inputOf('who').slots, [{ path: ['payload', 'age'], type: 'number' }]);
    assert.deepEqual([inputOf('meter').example.payload.length, inputOf('meter').slots[2].max], [3, 65535]);
    assert.deepEqual([inputOf('sun').kind, inputOf('sun').example.output], ['signal', 2]);
  });

  it('has one input for a topic, with distinct values for what all its subscribers read', () => {
    const { example, others, fires } = inputOf('room/air');
    assert.deepEqual(fires, ['air', 'all rooms']);
    const { temperature, inside, litres } = example.payload;
    assert.equal(new Set([temperature, inside.temperature, litres]).size, 3);
    assert.ok(temperature > 15 && temperature < 30);
    assert.ok(others.some(({ payload }) => payload.inside && !('litres' in payload)));
  });

  it('lets a stand-in answer on each output', () => {
    assert.ok(inputOf('lookup').others.some(({ reply }) => reply[0] === null && reply[1]));
  });

  it('takes context for an input only if neither the flow nor the user gives it', () => {
    assert.deepEqual([ofKind('context'), ofKind('variable')], [['global.mode'], ['WORD', 'MODE']]);
  });

  it('lists schedules, and says why a node cannot be reached', () => {
    assert.deepEqual(flow.world.moments, [{ element: 'start', minuteOfDay: 390, weekday: 1 }]);
    assert.equal(flow.world.obstacles.forgotten, 'nothing is wired into it');
    assert.match(flow.world.obstacles.after, /comes after Tab › forgotten/);
  });

  it('makes texts that match common patterns', () => {
    for (const pattern of [
      /^S\d{7}$/,
      /^(on|off)$/,
      /^light\.(?:hall|attic)_\w+$/,
      /^[A-F]{2}:[^:]+\s\d*x$/,
      /a|b/,
    ])
      assert.match(textMatching(pattern.source), pattern);
  });
});

describe('the first scenario', () => {
  const flow = opened([
    inject('tick', 'shown', { repeat: '1' }),
    inject('slow', 'hold'),
    node('hold', 'delay', { pauseType: 'delay', timeout: '50', timeoutUnits: 'minutes' }, ['shown']),
    inject('bad', 'fails'),
    inject('bad at start', 'fails too', { once: true }),
    ['fails', 'fails too'].map((id) => fn(id, 'throw new Error("no");', [])),
    inject('storm', 'loop'),
    fn('loop', 'return msg;', ['loop']),
    debug('shown'),
  ]);

  it('is cheap, and leaves out the inputs that keep it from passing', async () => {
    const { lines, leftOut } = await firstScenario(flow.pool, settings);
    const run = await flow.pool.run({ scenario: scenarioOf(lines), settings, workLimit: 5000 });
    assert.deepEqual([run.failures, run.errors], [[], []]);
    assert.deepEqual(
      lines.flatMap(({ data, channel }) => (data ? channel : [])),
      ['tick', 'slow'],
    );
    assert.match(leftOut.join('\n'), /Tab › bad, as Tab › fails failed: no/);
  });
});
