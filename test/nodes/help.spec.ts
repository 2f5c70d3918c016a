import assert from 'node:assert/strict';
import fs from 'node:fs';
import { run as runHeadless } from '../../app';
import { deploy, helper, payloads, until } from '../support/live-nodes';
import { flowOf, node } from '../support/flows';
import { fromRoot } from '../support/paths';
import { start as startProbes, probeNode } from './probe-support';

const helps = new Map(
  fs
    .readdirSync(fromRoot('nodes'), { recursive: true })
    .filter((file) => /locales.en-US.*\.html$/.test(file))
    .map((file) => [file.split(/[/\\]/)[0], fs.readFileSync(fromRoot('nodes', file), 'utf8')]),
);
const blocksOf = (name) => [...helps.get(name).matchAll(/^```\n([^]*?)^```/gm)].map(([, text]) => text);

/** The code in a sentence of the help that starts with this. */
function inline(name, start) {
  const found = [
    ...helps
      .get(name)
      .replace(/```[^]*?```/g, '')
      .matchAll(/`(.+?)`/g),
  ].find(([, code]) => code.startsWith(start));
  assert.ok(found, `the help of ${name} has no example that starts with ${start}`);
  return found[1];
}

async function run(name, settings, messages, outputs) {
  const { default: register } = require(`../../nodes/${name}/${name}`);
  const got = await deploy(
    [register],
    [{ id: 'it', type: `shakedown-${name}`, wires: [['out'], ['second']], ...settings }],
  );
  for (const msg of messages) helper.getNode('it').receive(msg);
  await until(() => got.errors.length > 0 || got.out.length + got.second.length >= outputs);
  assert.deepEqual(got.errors, []);
  return got;
}

const runFlow = async (flow, lines) => (await runHeadless(flow, lines)).trace;

/** By node, a test for each block of code in its help. */
const BLOCKS = {
  async 'class-model'(model) {
    const topic = inline('class-model', 'Bin.report');
    const payload = inline('class-model', '{"new": "market", "level"');
    const later = `{${inline('class-model', '"self"')}, "level": 70}`;
    const messages = [payload, payload.replace('120', '60'), later].map((each) => ({ topic, payload: each }));
    const { second } = await run('class-model', { model }, messages, 3);
    assert.deepEqual(
      second.map(({ rejection }) => rejection.constraint),
      [inline('class-model', 'Bin::')],
    );
  },
  async epl(query) {
    const reading = (minutes, topic, temp) => ({ topic, payload: { time: minutes * 60_000, temp } });
    const messages = [reading(0, 'a', 20), reading(1, 'b', 22), reading(10.5, 'b', 30)];
    const { out, second } = await run('epl', { query, clock: 'event' }, messages, 6);
    assert.deepEqual(
      payloads(out).map(({ mean }) => mean),
      [20, 21, 22, null, 30],
    );
    assert.deepEqual(payloads(second), [{ sensor: 'a' }]);
  },
  async generator(field) {
    const definition = `<event_type name="Tank"><block name="readings" repeat="20">${field}</block></event_type>`;
    const levels = payloads((await run('generator', { definition, pace: 'all' }, [{}], 21)).out).map(
      ({ level }) => level,
    );
    // Twice, it rises for eight readings in ten, and is then empty.
    for (const cycle of [levels.slice(0, 10), levels.slice(10)]) {
      assert.deepEqual(cycle, [...cycle.slice(0, 8).toSorted((a, b) => a - b), 0, 0]);
      assert.ok(cycle[7] > 0 && cycle[7] <= 100);
    }
  },
  async graph(model) {
    const { out, second } = await run(
      'graph',
      { model },
      ['pay', 'open', 'pay'].map((payload) => ({ payload })),
      3,
    );
    assert.deepEqual([payloads(out), payloads(second), out[1].model.final], [['open', 'pay'], ['pay'], true]);
  },
  async monitor(specification) {
    const got = await startProbes({ specification }, probeNode({ event: 'topic', eventType: 'msg' }));
    for (const [topic, payload] of [
      ['open', 1],
      ['open', 2],
      ['close', 1],
      ['close', 3],
    ])
      helper.getNode('probe').receive({ topic, payload });
    await until(() => got.out.length === 4 && got.second.length > 0);
    assert.deepEqual(
      payloads(got.second).map(({ event }) => event),
      [{ event: 'close', topic: 'close', value: 3 }],
    );
  },
  async mutate(text) {
    const flow = flowOf(
      node('sensor', 'shakedown-sensor', {}, ['out']),
      node('out', 'debug', { complete: 'payload' }),
    );
    const trace = await runFlow(flow, [JSON.parse(text)]);
    assert.deepEqual(
      trace.map(({ data }) => data),
      [{ payload: 20 }],
    );
  },
  async replay(scenario) {
    assert.deepEqual(payloads((await run('replay', { scenario, speed: 1e6 }, [{}], 3)).out), [20, 21]);
  },
};

describe("the examples in the nodes' help", () => {
  afterEach(() => helper.unload());

  for (const name of helps.keys()) {
    for (const [index, block] of blocksOf(name).entries()) {
      it(`work in ${name}`, async () => {
        assert.ok(index === 0 && name in BLOCKS, 'this example has no test');
        await BLOCKS[name](block);
      });
    }
  }

  it("count a sensor's readings", async () => {
    const settings = { values: inline('sensor', '20 +'), valuesType: 'jsonata', interval: '' };
    const { out } = await run(
      'sensor',
      settings,
      Array.from({ length: 6 }, () => ({})),
      6,
    );
    assert.deepEqual(payloads(out), [20, 21, 22, 23, 24, 20]);
  });

  it('guard a transition', async () => {
    const boil = { guard: inline('graph', 'boils <'), actions: inline('graph', 'boils++') };
    const model = JSON.stringify({ initial: 'on', context: { boils: 0 }, states: { on: { on: { boil } } } });
    const { out } = await run(
      'graph',
      { model },
      [10, 11, 12, 13].map((level) => ({ payload: 'boil', level })),
      4,
    );
    assert.deepEqual(
      out.map(({ level }) => level),
      [11, 12],
    );
  });

  it('give an adaptive test a utility, contexts and a condition', async () => {
    const settings = ['{ measure', 'context:', 'when:'].map((start) => inline('adaptive-test', start));
    const tests = `- { measure: amps, lower: 1, upper: 5, safety: [0, 20], utility: ${settings.join(', ')} }`;
    const reading = (topic, litres) => ({ topic, payload: { amps: 9, litres } });
    const { out, second } = await run(
      'adaptive-test',
      { tests },
      [reading('fan', 5), reading('pump', 5), reading('pump', 30)],
      3,
    );
    assert.deepEqual([out.length, second.map(({ reading }) => reading.payload.litres)], [2, [5]]);
  });

  it('set up a device', async () => {
    const lines = ['every:', 'speed:', 'slow:', 'stuck:', 'noise:', 'offline:'].map((start) =>
      inline('device', start),
    );
    const flow = (extra) =>
      flowOf(
        node('room', 'shakedown-device', { definition: ['type: room', ...extra].join('\n') }, ['out']),
        node('out', 'debug', { complete: 'payload' }),
      );
    const readings = async (extra) =>
      (await runFlow(flow(extra), [{ time: 3500 }])).filter(({ channel }) => channel === 'out');
    assert.ok((await readings(lines.slice(0, 2))).length >= 3);
    assert.deepEqual(await readings(lines), []);
  });
});
