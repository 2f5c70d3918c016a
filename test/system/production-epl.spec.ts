import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/processes';
import { onTab, startProductionRed } from '../support/production-red';

const HOUR = 3_600_000;
const flowsWith = (query, settings = {}) => onTab({ id: 'epl', type: 'shakedown-epl', query, ...settings });

describe('an epl node in production', () => {
  let red;
  const deploy = async (query, settings = {}) => {
    await red.deploy(onTab());
    for (const list of Object.values<unknown[]>(red.got)) list.length = 0;
    await red.deploy(flowsWith(query, settings));
  };
  const send = (...payloads) => red.send('epl', ...payloads.map((payload) => ({ payload })));
  const rows = (output = 'out') => red.got[output].map(({ payload }) => payload);
  before(async () => (red = await startProductionRed(onTab())));
  after(() => red.kill());

  it('raises an alert whose wait began before a deploy, or before Node-RED stopped', async () => {
    await deploy(
      `select a.id as id from pattern [every a=E(open) -> (timer:interval(3 sec) and not E(id = a.id))]`,
    );
    await send({ id: 1, open: true }, { id: 2, open: true });
    await red.deploy();
    await send({ id: 2, open: false });
    await until(() => rows().length > 0);
    await send({ id: 3, open: true });
    await red.restart();
    await until(() => rows().length > 1);
    assert.deepEqual([rows(), red.got.errors, red.got.warnings], [[{ id: 1 }, { id: 3 }], [], []]);
  });

  const twoSums = (window) =>
    `@name('all') select sum(value) as n from E; @name('some') select sum(value) as n from E#length(${window})`;

  it('keeps the statements that an edit leaves alone, and names the others', async () => {
    await deploy(twoSums(5));
    await send(1, 2);
    await red.deploy(flowsWith(`// Edited\n${twoSums(6)}`));
    await send(4);
    assert.deepEqual([rows().at(-1), rows('second').at(-1)], [{ n: 7 }, { n: 4 }]);
    assert.match(red.got.warnings.join(), /^starting afresh, .*: some$/);
    await red.deploy(flowsWith(twoSums(6), { clock: 'event' }));
    await send({ time: 0, value: 8 });
    assert.deepEqual(rows().at(-1), { n: 8 });
    assert.match(red.got.warnings[1], /starts afresh, as its clock has changed/);
  });

  it('does so when the flow file was edited after kill -9', async () => {
    await deploy(twoSums(5));
    await red.saving('epl', () => send(1));
    await red.saving('epl', () => send(2));
    await red.kill();
    fs.writeFileSync(`${red.userDir}/flows.json`, JSON.stringify(flowsWith(twoSums(6))));
    await red.start();
    await send(4);
    assert.deepEqual([rows(), rows('second').at(-1)], [[{ n: 1 }, { n: 3 }, { n: 7 }], { n: 4 }]);
  });

  it('saves all of a flood, in a file that stays small', async () => {
    await deploy('select count(*) as n from E');
    await red.load('epl', { count: 50_000 }, () => ({ payload: 1 }));
    await red.saving('epl', () => send(1));
    await red.saving('epl', () => send(1));
    await red.kill();
    assert.ok(fs.statSync(red.stateFile('epl')).size < 300_000);
    await red.start();
    await send(1);
    assert.ok([50_002, 50_003].includes(rows().at(-1).n), `${rows().at(-1).n}`);
  });

  it('starts afresh without "keep", as does a node that version 1 saved', async () => {
    for (const settings of [{ keep: false }, { version: 1 }]) {
      await deploy('select sum(value) as n from E', settings);
      await send(1);
      await red.deploy();
      await send(2);
      assert.deepEqual(rows(), [{ n: 1 }, { n: 2 }]);
    }
  });

  for (const step of [-HOUR, HOUR]) {
    it(`measures durations rightly, and tells the date, when the clock steps by ${step / HOUR} h`, async () => {
      await deploy(`select current_timestamp as date from pattern [every E -> timer:interval(500 msec)];
        select count(*) as n from E#time(30 min)`);
      await send(1);
      await red.stepClock(step);
      await send(1);
      await until(() => rows().length === 2);
      await red.deploy();
      await send(1);
      await red.stepClock(0);
      const { time, payload } = red.got.out[1];
      assert.deepEqual([rows('second'), payload.date], [[{ n: 1 }, { n: 2 }, { n: 3 }], time]);
      assert.ok(Math.abs(time - step - Date.now()) < HOUR / 4);
    });
  }

  it('holds two days of readings, one a second, and misses none', async () => {
    await deploy('select count(*) as n, max(temp) as top from R#time(2 days)', { clock: 'event' });
    await red.load('epl', { count: 180_000, burst: 1000 }, (index) => ({
      payload: { time: Date.UTC(2024, 0, 1) + index * 1000, temp: index === 100_500 ? 99 : 20 },
    }));
    await red.deploy();
    await send({ time: Date.UTC(2024, 0, 1) + 180_000_000, temp: 20 });
    assert.deepEqual(
      [rows()[0], rows().at(-1), red.got.errors],
      [...Array(2).fill({ n: 172_800, top: 99 }), []],
    );
  });

  it('takes no more memory after a deploy than before', async () => {
    await deploy('select count(*) as n from E#keepall');
    const event = (index) => ({ payload: { id: `device ${index}` } });
    const empty = await red.load('epl', { count: 1 }, event);
    const full = await red.load('epl', { count: 150_000, burst: 1000 }, event);
    await red.deploy();
    const restored = await red.load('epl', { count: 1 }, event);
    assert.deepEqual(rows().at(-1), { n: 150_002 });
    assert.ok(
      restored.heap - full.heap < (full.heap - empty.heap) / 2,
      [empty, full, restored].map(({ heap }) => heap).join(),
    );
  });

  const picture = (index) => ({ payload: { id: index, image: `${index}`.padEnd(20_000, 'x') } });
  const largeEvents = async (query) => {
    await deploy(query);
    const { heap } = await red.load('epl', { count: 20_000, burst: 20 }, picture);
    assert.ok(heap < 150, `${heap} MB`);
  };

  it('does not keep a large property that the query never reads', async () => {
    await largeEvents('select count(*) as n from E#time(1 hour)');
    assert.deepEqual([rows(), red.got.errors], [[{ n: 20_000 }], []]);
  });

  it('warns, and then stops a statement, before large events fill the heap', async () => {
    await largeEvents('select count(image) as n from E#time(1 hour); select count(*) as n from E');
    assert.match(red.got.warnings.join(), /MB are retained/);
    assert.match(red.got.errors.join(), /statement-1: was stopped, and gives no more rows/);
    assert.deepEqual(rows('second'), [{ n: 20_000 }]);
  });

  const joined = async (where, settings = {}) => {
    await deploy(
      `select count(*) as n from A#time(1 hour) a, B#time(1 hour) b, C#lastevent c ${where}; select count(*) as n from A; insert into E select * from D`,
      settings,
    );
    await red.load('epl', { count: 4000 }, (index) => ({ topic: index % 2 ? 'A' : 'B', payload: index }));
  };

  it('stops a join of four million rows, and keeps the other statements', async () => {
    await joined('');
    await red.send('epl', { topic: 'C', payload: 1 }, { topic: 'A', payload: 1 });
    assert.match(red.got.errors.join(), /its join made over [\d,]+ rows at once/);
    assert.deepEqual([rows(), rows('second').at(-1)], [[], { n: 2001 }]);
  });

  for (const keep of [true, false]) {
    it(`loses nothing when the machine holds it up past its time limit, with keep: ${keep}`, async () => {
      await joined('where Math.pow(a.value + b.value, 2) = 1', { timeLimit: '3s', keep });
      // More than may wait for a save.
      await red.load('epl', { count: 60_000 }, () => ({ topic: 'D', payload: 1 }));
      const sent = red.send('epl', ...Array(3).fill({ topic: 'C', payload: 1 }));
      await until(() => rows().length > 0);
      await sleep(20);
      await red.freeze(3200);
      await sent;
      await red.send('epl', { topic: 'A', payload: 9 });
      assert.deepEqual(
        [rows(), rows('second').at(-1), red.got.errors],
        [Array(3).fill({ n: 1 }), { n: 2001 }, []],
      );
    });
  }
});
