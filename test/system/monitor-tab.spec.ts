import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { startMonitor } from '../../monitor';
import { rulesOf } from '../monitor/support';
import { shakedown } from '../support/cli';
import { fn, node } from '../support/flows';
import { LOGIN, startMosquitto } from '../support/mosquitto';
import { folderWith } from '../support/paths';
import { until } from '../support/processes';
import { onTab, startProductionRed } from '../support/production-red';

const RULES = [
  { name: 'mild', type: 'range', event: 'room/+/temp', field: 'payload.c', max: 30 },
  { name: 'few readings', type: 'rate', event: 'room/+id/temp', max: 2, within: '1h', per: 'id' },
  { name: 'few commands', type: 'rate', event: 'room/+id/heat', max: 1, within: '1h', per: 'id' },
  {
    name: 'heats',
    type: 'response',
    after: { topic: 'room/+id/temp', where: { 'payload.c': [0, 1] } },
    expect: 'room/+id/heat',
    within: '2s',
    per: 'id',
  },
  { name: 'shown', type: 'range', event: 'display', min: -10 },
];
/** Each room's readings. A test stops at a violation, so none has two. */
const ROOMS = { fine: [20, 1], hot: [31], chatty: [20, 20, 20], twice: [5, 5], frozen: [0], arctic: [-20] };
const messagesOf = (room) => ROOMS[room].map((c) => ({ topic: `room/${room}/temp`, payload: { c } }));

const brokerAt = (port) => ({
  id: 'broker',
  type: 'mqtt-broker',
  broker: '127.0.0.1',
  port,
  autoConnect: true,
  credentials: { user: LOGIN.username, password: LOGIN.password },
});

/** Two nodes get each reading, a debug node shows it under its topic, and the commands come back from the broker. */
const HEATING = [
  node('readings', 'mqtt in', { broker: 'broker', topic: 'room/#', qos: '0', datatype: 'utf8' }, ['decide']),
  node('all', 'mqtt in', { broker: 'broker', topic: 'room/#', qos: '0', datatype: 'auto-detect' }, ['count']),
  fn('count', 'return { payload: 1 };', ['out']),
  fn(
    'decide',
    `if (!msg.topic.endsWith('temp')) return;
    const { c } = JSON.parse(msg.payload);
    return [c && c < 10 ? { topic: msg.topic.replace('temp', 'heat'), payload: 'on' } : null, { topic: msg.topic, payload: c }];`,
    ['commands'],
    ['display'],
  ),
  node('commands', 'mqtt out', { broker: 'broker' }),
  node('display', 'debug', { active: true, complete: 'payload' }),
];
const watcher = (settings) => [
  { id: 'monitor', type: 'shakedown-monitor', language: 'rules', rules: RULES, ...settings },
  node('watch', 'shakedown-probe', { monitor: 'monitor', watch: 'tab' }, [], ['second', 'display']),
];

describe('a probe that watches its whole tab', () => {
  let broker, red, service, expected;
  async function tested(flow, ...args) {
    const scenarios = Object.keys(ROOMS).map((room) => [
      `scenarios/${room}.jsonl`,
      messagesOf(room).map((data) => ({ time: 0, data })),
    ]);
    const nodes = [
      { id: 'tab', type: 'tab' },
      brokerAt(broker.port),
      ...flow,
      ...['out', 'second'].map((id) => fn(id, '')),
    ];
    const project = folderWith({
      'flows.json': nodes,
      'rules.json': { rules: RULES },
      ...Object.fromEntries(scenarios),
    });
    return (await shakedown(['test', 'flows.json', '--scenario', 'scenarios', ...args], project)).stdout;
  }
  before(async () => {
    broker = await startMosquitto();
    const output = await tested(HEATING, '--spec', 'rules.json');
    const found = [...output.matchAll(/the rule (".+") is violated.*\n\s*(.*)/g)];
    expected = found.map(([, name, cause]) => `the rule ${name} is broken: ${cause}`).sort();
    assert.equal(expected.length, 5, output);
  });
  afterEach(() => Promise.all([red?.kill(), service?.close()]));
  after(() => broker.stop());

  it('fails the same scenarios in a test', async () => {
    const output = await tested([...HEATING, ...watcher()]);
    assert.deepEqual(output.match(/the rule ".+" is broken.*/g)?.sort(), expected, output);
  });

  it('sees presses, links and subflows, no timer and no other tab, and follows a deploy', async () => {
    const inject = (id, settings, to) =>
      node(id, 'inject', { props: [{ p: 'payload' }], payload: id, payloadType: 'str', ...settings }, [to]);
    const flows = (name) => [
      { id: 'far', type: 'tab', label: 'Far' },
      { id: 'part', type: 'subflow', name: 'part', in: [{ wires: [{ id: 'inner' }] }], out: [] },
      ...onTab(
        ...watcher({ language: 'specification', specification: 'Main = empty;' }),
        inject('press', {}, 'use'),
        inject('timer', { once: true, onceDelay: 0.01 }, 'idle'),
        fn('idle', ''),
        node('use', 'subflow:part'),
        node('inner', 'debug', { z: 'part', name }),
        node('display', 'debug'),
        inject('afar', { z: 'far' }, 'leave'),
        node('leave', 'link out', { z: 'far', links: ['enter'] }),
        node('enter', 'link in', { links: ['leave'] }, ['display']),
      ),
    ];
    red = await startProductionRed(flows('old'));
    await red.deploy(flows('new'));
    await sleep(100);
    for (const [count, id] of ['press', 'afar'].entries()) {
      void red.send(id, {}).catch(() => undefined);
      await until(() => red.got.second.length >= 2 * count + 2);
    }
    assert.deepEqual(
      red.got.second.map(({ payload: { event } }) => `${event.channel} ${event.data.payload}`),
      ['press press', 'new press', 'enter afar', 'display afar'],
    );
  });

  for (const mode of ['embedded', 'external']) {
    it(`gives an ${mode} monitor the violations of \`test\`, over a deploy`, async () => {
      service = await startMonitor({ specifications: [rulesOf(...RULES)], port: 0 });
      const flows = [brokerAt(broker.port), ...onTab(...HEATING, ...watcher({ mode, url: service.url }))];
      red = await startProductionRed([]);
      const client = await broker.client();
      for (const rooms of [
        ['fine', 'hot', 'chatty'],
        ['twice', 'frozen', 'arctic'],
      ]) {
        await red.deploy(flows);
        red.got.out.length = 0;
        await until(async () => (await client.publishAsync('room/ping', ''), red.got.out.length > 0));
        for (const { topic, payload } of rooms.flatMap(messagesOf))
          await client.publishAsync(topic, JSON.stringify(payload));
        await until(() => red.got.second.length >= (rooms.includes('fine') ? 2 : 5));
      }
      assert.deepEqual(red.got.second.map(({ payload }) => payload.reason).sort(), expected);
      assert.deepEqual(red.got.errors, []);
    });
  }
});
