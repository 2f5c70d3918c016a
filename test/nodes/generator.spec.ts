import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import * as shakedown from '../../app';
import generator from '../../nodes/generator/generator';
import { deploy, helper, loggedErrors, payloads, until } from '../support/live-nodes';

const definitionOf = (fields, repeat = 3) =>
  `<event_type name="Tick">\n<block name="feeds" repeat="${repeat}">\n${fields}</block></event_type>`;
const COUNTER = definitionOf('<field name="n" type="Integer" begin="1"/>');
const node = (settings) => ({
  id: 'g',
  type: 'shakedown-generator',
  definition: COUNTER,
  wires: [['out'], ['second']],
  ...settings,
});

describe('the generator node', () => {
  afterEach(() => helper.unload());

  it('sends all at once, and then how many', async () => {
    const got = await deploy([generator], [node({ pace: 'all' })]);
    helper.getNode('g').receive({ job: 7 });
    await until(() => got.second.length === 1);
    assert.deepEqual(
      got.out.map(({ topic, payload }) => [topic, payload.n]),
      [
        ['Tick', 1],
        ['Tick', 2],
        ['Tick', 3],
      ],
    );
    assert.deepEqual([got.second[0].job, got.second[0].payload], [7, 3]);
  });

  it('takes its count for a block with no "repeat"', async () => {
    const definition = COUNTER.replace(' repeat="3"', '');
    const got = await deploy([generator], [node({ pace: 'all', definition, count: '3' })]);
    helper.getNode('g').receive({});
    await until(() => got.second.length === 1);
    assert.deepEqual(payloads(got.out), [{ n: 1 }, { n: 2 }, { n: 3 }]);
  });

  it('refuses patterns that together give too much text', async () => {
    for (const schema of [
      { type: 'string', minLength: 300, pattern: `((${'a'.repeat(2000)})+)+` },
      { type: 'array', minItems: 2000, items: { type: 'string', pattern: '(a{1000})+' } },
    ]) {
      const got = await deploy([generator], [node({ pace: 'all', definition: JSON.stringify(schema) })]);
      helper.getNode('g').receive({});
      await until(() => got.errors.length > 0);
      assert.match(got.errors[0], /this pattern gives texts that are too long/);
      await helper.unload();
    }
  });

  it("gives the same events for the same seed, and takes a message's seed and count", async () => {
    const definition = JSON.stringify({ type: 'integer', minimum: 0, maximum: 1e9 });
    const got = await deploy([generator], [node({ pace: 'all', definition, count: '2', seed: '5' })]);
    for (const [index, msg] of [{}, { seed: 5, count: 3 }, { seed: 6 }].entries()) {
      helper.getNode('g').receive(msg);
      await until(() => got.second.length > index);
    }
    const values = payloads(got.out);
    assert.deepEqual(payloads(got.second), [2, 3, 2]);
    assert.deepEqual(values.slice(0, 2), values.slice(2, 4));
    assert.notDeepEqual(values.slice(0, 2), values.slice(5));
  });

  for (const settings of [
    { pace: 'all', count: '1000000000' },
    { interval: '1ms', loop: true },
  ]) {
    it(`can be stopped with ${JSON.stringify(settings)}`, async () => {
      const got = await deploy([generator], [node(settings)]);
      helper.getNode('g').receive({});
      await until(() => got.out.length > 10);
      helper.getNode('g').receive({ cancel: true });
      await sleep(30);
      const sent = got.out.length;
      await sleep(30);
      assert.deepEqual([got.out.length, got.out.at(-1).payload.n, got.second], [sent, sent, []]);
    });
  }

  it('names the line of a wrong definition, and reads no behaviour file', async () => {
    const definition = definitionOf('<field name="t" type="Float" custom_behaviour="thaw.xml"/>');
    const got = await deploy([generator], [node({ definition })]);
    assert.match(
      loggedErrors().join() + got.errors.join(),
      /definition:3:30: .*thaw.xml.* paste its <custom_conditions>/,
    );
  });

  it('fails a message whose count is not a number', async () => {
    const got = await deploy([generator], [node({})]);
    helper.getNode('g').receive({ count: 'many' });
    await until(() => got.errors.length === 1);
    assert.match(got.errors[0], /msg.count must be a whole number/);
  });
});

describe('the generator node, headless', () => {
  const flow = [
    { id: 'tab', type: 'tab' },
    node({ z: 'tab', name: 'ticks', interval: '1min', autostart: true, topic: 'clock', wires: [['seen']] }),
    { id: 'seen', z: 'tab', type: 'debug', complete: 'payload', wires: [] },
  ];
  let session;
  before(() => (session = shakedown.open(flow)));
  after(() => session.close());

  it('yields to a scenario', async () => {
    const { trace } = await session.run([{ time: 5, channel: 'ticks', data: { payload: 9 } }], {
      until: '1h',
    });
    assert.deepEqual(
      trace.map(({ time, data }) => [time, data.payload]),
      [[5, 9]],
    );
  }).timeout(30_000);
});
