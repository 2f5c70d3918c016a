import assert from 'node:assert/strict';
import { loadOf, workloads } from '../../bench/live-nodes/workloads';
import { startMonitor } from '../../monitor';
import { freePort, until } from '../support/processes';
import { onTab, startProductionRed } from '../support/production-red';

describe('live nodes in a heap of 256 MB', () => {
  let red, service;
  const deploy = async (...nodes) => {
    await red.deploy(onTab());
    for (const list of Object.values<unknown[]>(red.got)) list.length = 0;
    await red.deploy(onTab(...nodes));
  };
  const deployOne = (type, settings) => deploy({ id: 'it', type: `shakedown-${type}`, ...settings });
  /** A share of the whole work, so that it holds on any machine. */
  const assertTakesTurns = ({ longestPause, processor }, share = 1 / 4) =>
    assert.ok(longestPause < processor * share, `a pause of ${longestPause} ms in ${processor} ms`);
  before(async () => {
    red = await startProductionRed(onTab());
    service = await startMonitor({
      specifications: [{ name: 'main', text: 'Main = any*;' }],
      port: await freePort(),
    });
  });
  after(() => Promise.all([red.kill(), service.close()]));

  for (const [index, { name }] of workloads('').entries()) {
    it(`stay flat under a steady load: ${name}`, async () => {
      const workload = workloads(service.url)[index];
      await deploy(...workload.nodes);
      const rounds = [];
      for (let round = 0; round < 3; round++)
        rounds.push(await red.load('it', loadOf(workload, round), workload.make));
      assert.deepEqual([red.got.errors, red.got.out.length], [[], 3]);
      // The events that wait to be saved come and go. Keeping each message would take more in one round.
      const slack = Math.min(25, workload.round / 1000 + 5);
      assert.ok(rounds[2].heap < rounds[0].heap + slack, rounds.map(({ heap }) => heap).join());
    });
  }

  it('take turns during a burst into adaptive-test', async () => {
    const tests = Array.from({ length: 200 }, (_, index) => ({
      name: `t${index}`,
      measure: 'a',
      lower: 6,
      upper: 10,
      safety: [0, 100],
    }));
    await deployOne('adaptive-test', { tests: JSON.stringify({ utility: 'u', tests }) });
    assertTakesTurns(
      await red.load('it', { count: 100 }, (index) => ({ payload: { a: 10 + ((index * 37) % 80), u: 1 } })),
    );
    assert.deepEqual(red.got.errors, []);
  });

  it('take turns during a burst of costly operations on a class model', async () => {
    await deployOne('class-model', {
      model: `model M class Bin operations
        f(n : Integer) : Integer = Sequence{1..n}->collect(x | Sequence{1..n}->sum())->sum() end`,
      setup: '!create b : Bin',
    });
    assertTakesTurns(await red.load('it', { count: 40 }, () => ({ topic: 'Bin.f', payload: { n: 5000 } })));
  });

  it('take turns while a generator tries and tries to meet a schema', async () => {
    const item = {
      type: 'object',
      required: ['v'],
      properties: { v: { type: 'integer', minimum: 0, maximum: 1e6 } },
    };
    const definition = JSON.stringify({ type: 'array', minItems: 2500, uniqueItems: true, items: item });
    await deployOne('generator', { pace: 'all', count: '8', definition });
    assertTakesTurns(await red.load('it', { count: 1 }, () => ({})), 1 / 8);
    const values = red.got.out[0].payload.map(({ v }) => v);
    assert.deepEqual([new Set(values).size, red.got.second[0].payload], [values.length, 8]);
  });

  it('refuse ever new devices of a graph, and ever larger objects of a class model', async () => {
    await deployOne('graph', {
      model: '{"initial":"a","states":{"a":{"on":{"go":"b"}},"b":{}}}',
      key: 'topic',
    });
    const graph = await red.load('it', { count: 105_000 }, (index) => ({
      topic: `${index}€`.padEnd(256, 'x'),
      payload: 'go',
    }));
    assert.match(red.got.errors.join(), /100,?000/);
    await deployOne('class-model', { model: 'model M class Bin attributes note : String end' });
    const objects = await red.load('it', { count: 5000, burst: 10 }, (index) => ({
      topic: 'Bin.create',
      payload: { new: `b${index}`, note: `${index}€`.padEnd(100_000, 'x') },
    }));
    assert.match([...red.got.errors, red.got.second[0]?.rejection.reason].join(), /MB|bytes/);
    for (const { heap } of [graph, objects]) assert.ok(heap < 170, `${heap} MB`);
  });

  it('survive ever new and large contexts of an adaptive test', async () => {
    const test = {
      name: 't',
      measure: 'a',
      utility: 'u',
      context: 'topic',
      lower: 6,
      upper: 10,
      safety: [0, 100],
    };
    await deployOne('adaptive-test', { tests: JSON.stringify([test]) });
    const { heap } = await red.load('it', { count: 2000, burst: 10 }, (index) => ({
      topic: crypto.randomUUID().repeat(10_000),
      payload: { a: 11 + (index % 50), u: 1 },
    }));
    assert.ok(heap < 100, `${heap} MB`);
  });

  it('tell of the events that a flood makes an epl node drop, on each later row', async () => {
    await deployOne('epl', {
      query:
        'select count(*) as n, (select count(*) from R#length(1000) o where Math.sin(o.v + r.v) > 2) from R r',
    });
    const { heap } = await red.load('it', { count: 40_000, burst: 4000, waits: false }, (index) => ({
      payload: { v: index },
      picture: `${index}`.padEnd(5000, 'x'),
    }));
    const [{ payload, dropped = 0 }] = red.got.out;
    assert.deepEqual([payload.n + dropped, red.got.errors.length > 0], [40_000, dropped > 0]);
    assert.ok(heap < 100, `${heap} MB`);
  });
});

describe('a replay node in a heap of 256 MB', () => {
  it('starts to play a table of 1.2 million rows', async () => {
    const rows = Array.from({ length: 1_200_000 }, (_, row) => `${1715587200 + row},21.5,${row % 1000},7`);
    const red = await startProductionRed(
      onTab({ id: 'it', type: 'shakedown-replay', source: 'file', file: 'big.csv', autostart: true }),
      { files: { 'big.csv': `time,a,b,c\n${rows.join('\n')}\n` } },
    );
    try {
      await until(() => red.got.out.length + red.got.errors.length > 0);
      assert.deepEqual([red.got.errors, red.got.out[0].payload], [[], { a: 21.5, b: 0, c: 7 }]);
    } finally {
      await red.kill();
    }
  });
});
