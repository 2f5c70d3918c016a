import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { spawnMonitor } from '../monitor/support';
import { shakedown } from '../support/cli';
import { flowOf, node } from '../support/flows';
import { LOGIN, startMosquitto } from '../support/mosquitto';
import { folderWith } from '../support/paths';
import { until } from '../support/processes';

const RULES = [
  { name: 'mild', type: 'range', event: 'site/+/temp', field: 'payload.c', min: 5, max: 30 },
  {
    name: 'confirm',
    type: 'response',
    after: 'site/+id/set',
    expect: 'site/+id/state',
    within: '3s',
    per: 'id',
  },
  { name: 'calm', type: 'rate', event: 'site/+id/start', max: 2, within: '1h', per: 'id' },
  {
    name: 'wet',
    type: 'order',
    never: { topic: 'site/+id/heat', value: 'on' },
    before: 'site/+id/full',
    per: 'id',
  },
];

/** What each device sends before the outage, and after it. A test stops at a violation, so none has two. */
const DEVICES = {
  cool: [[['temp', { c: 21 }]], [['temp', { c: 5 }]]],
  hot: [[['temp', { c: 31 }]], []],
  garbled: [[], [['temp', 'n/a']]],
  prompt: [[['set', 1]], [['state', 1]]],
  mute: [[['set', 1]], []],
  lately: [[], [['set', 1]]],
  restless: [
    [
      ['start', 1],
      ['start', 1],
    ],
    [['start', 1]],
  ],
  filled: [[['full', true]], [['heat', 'on']]],
  dry: [[['heat', 'off']], [['heat', 'on']]],
};
const messagesOf = (device, half) =>
  DEVICES[device][half].map(([level, payload]) => ({ topic: `site/${device}/${level}`, payload }));

describe('the monitor on a real Mosquitto', () => {
  let broker, folder, monitor;
  beforeEach(async () => {
    broker = await startMosquitto();
    folder = folderWith({ 'rules.json': { rules: RULES }, password: `${LOGIN.password}\n` });
  });
  afterEach(async () => {
    await monitor?.script.stop();
    await broker.stop();
  });
  const file = (name) => path.join(folder, name);
  const login = () => ['--mqtt-user', LOGIN.username, '--mqtt-password-file', file('password')];
  const watch = async (...args) => (monitor = await spawnMonitor([file('rules.json'), ...login(), ...args]));
  const reasons = async () => (await monitor.get('/violations')).violations.map(({ reason }) => reason);
  const hasSeen = (count) => until(async () => (await monitor.get('/verdict')).events >= count);
  async function publish(messages, options) {
    const client = await broker.client();
    for (const { topic, payload } of messages) {
      const text = typeof payload === 'string' ? payload : JSON.stringify(payload);
      await client.publishAsync(topic, text, { qos: 1, ...options });
    }
  }

  it('gives the violations of `test`, over TLS and a restart of the broker, and publishes them', async () => {
    const devices = Object.keys(DEVICES);
    const scenarios = devices.map((device) => [
      `scenarios/${device}.jsonl`,
      [0, 1].flatMap((half) => messagesOf(device, half).map((data) => ({ time: 1000 * half, data }))),
    ]);
    const project = folderWith({
      'flows.json': flowOf(node('in', 'mqtt in', { topic: 'site/#' }, [])),
      ...Object.fromEntries(scenarios),
    });
    const { stdout, stderr } = await shakedown(
      ['test', 'flows.json', '--scenario', 'scenarios', '--spec', file('rules.json')],
      project,
    );
    const expected = [...stdout.matchAll(/the rule ("\w+") is violated.*\n\s*(.*)/g)].map(
      ([, name, cause]) => `the rule ${name} is broken: ${cause}`,
    );
    assert.equal(expected.length, 6, stdout + stderr);

    const published = new Map();
    const alerts = () =>
      broker.client({ clientId: 'alerts', clean: false }, (_, bytes) => {
        const { id, reason } = JSON.parse(bytes);
        published.set(id, reason);
      });
    await (await alerts()).subscribeAsync('alerts', { qos: 1 });
    await watch('--mqtt', broker.tlsUrl, '--mqtt-ca', broker.ca, '--mqtt-publish', 'alerts');
    const [first, second] = [0, 1].map((half) => devices.flatMap((device) => messagesOf(device, half)));
    await publish(first);
    await hasSeen(first.length);
    await until(() => published.size === 1);
    await broker.stop();
    await until(async () => (await monitor.get('/health')).status === 503);
    // Longer than the rule allows. No device could have answered, so none is blamed yet.
    await sleep(3500);
    assert.equal((await reasons()).length, 1);

    await broker.start();
    await alerts();
    await monitor.script.printed(/Connected to[^]*no connection[^]*Connected to/);
    await publish(second);
    await until(() => published.size === expected.length);
    assert.deepEqual((await reasons()).sort(), expected.sort());
    assert.deepEqual([...published.values()].sort(), expected);
    assert.ok(!monitor.script.output.includes(LOGIN.password));
  });

  it('gets what came while it was killed, and holds no rate against that', async () => {
    const args = ['--mqtt', broker.url, '--data', file('data')];
    await (await watch(...args)).kill();
    await publish([...messagesOf('hot', 0), ...[0, 1].flatMap((half) => messagesOf('restless', half))]);
    await watch(...args);
    await hasSeen(4);
    assert.match(
      (await reasons()).join('\n'),
      /^the rule "mild" is broken: payload.c of site\/hot\/temp is 31.*$/,
    );
  });

  it('lets a retained message open an order, and break no rule', async () => {
    await publish([...messagesOf('hot', 0), ...messagesOf('filled', 0)], { retain: true });
    await watch('--mqtt', broker.url);
    await publish([...messagesOf('filled', 1), ...messagesOf('dry', 1)]);
    await hasSeen(3);
    assert.deepEqual(await reasons(), [
      'the rule "wet" is broken: site/dry/heat with "on" came before site/dry/full',
    ]);
  });

  it('starts before the broker does', async () => {
    await broker.stop();
    await watch('--mqtt', broker.url);
    assert.match((await monitor.get('/health')).message, /no connection to the broker/);
    await broker.start();
    await monitor.script.printed(/Connected to/);
    await publish(messagesOf('hot', 0));
    await until(async () => (await reasons()).length === 1);
  });

  it('ends at once, and says why, if the settings can never work', async () => {
    for (const [args, message] of [
      [['--mqtt', broker.url.replace('//', '//watcher:wrong-word@')], /Connection refused: Not authorized/],
      [['--mqtt', broker.tlsUrl, ...login()], /self.signed certificate.*--mqtt-ca/],
      [['--mqtt', broker.url, '--mqtt-ca', broker.ca], /certificates need TLS/],
      [['--mqtt', '127.0.0.1:1883'], /not the URL of a broker/],
      [['--mqtt-publish', 'alerts'], /need --mqtt/],
    ]) {
      const { code, stderr } = await shakedown(['monitor', file('rules.json'), '--port', '0', ...args]);
      assert.match(stderr, message);
      assert.deepEqual([code, stderr.includes('wrong-word')], [2, false]);
    }
  });
});
