import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '../../lib/base/random/seeded';
import { until } from '../support/processes';
import { onTab, startProductionRed } from '../support/production-red';

const HOUR = 3_600_000;
const CONFIRM = {
  name: 'confirm',
  type: 'response',
  after: 'pump/+id/set',
  expect: 'pump/+id/state',
  per: 'id',
};
const REPORT = { name: 'report', type: 'heartbeat', event: 'meter/+id', per: 'id' };
const WET = {
  name: 'wet',
  type: 'order',
  never: 'tank/+id/heat',
  before: 'tank/+id/full',
  until: 'tank/+id/empty',
  per: 'id',
};
const CALM = { name: 'calm', type: 'rate', event: 'door/+id', max: 2, per: 'id' };

const flowsOf = (rules, settings = {}) =>
  onTab(
    { id: 'monitor', type: 'shakedown-monitor', language: 'rules', rules, ...settings },
    { id: 'probe', type: 'shakedown-probe', monitor: 'monitor', event: 'e', block: true, timeLimit: '1min' },
  );

describe('a monitor node in production', () => {
  let red;
  afterEach(() => red.kill());
  // With no turn between a send and its arrival, a deploy finds no violation on a wire.
  const start = async (...args) =>
    (red = await startProductionRed(flowsOf(...args), { settings: { runtimeSyncDelivery: true } }));
  const send = (...topics) => red.send('probe', ...topics.map((topic) => ({ topic, payload: 1 })));
  const blamed = () => red.got.second.map(({ topic, payload }) => `${payload.rule.name} ${topic}`).sort();
  const passed = () => red.got.out.map(({ topic }) => topic);

  for (const interruption of ['deploy', 'restart']) {
    it(`reports dead devices and passes a legal command after a ${interruption}`, async () => {
      await start([{ ...CONFIRM, within: '1s' }, { ...REPORT, every: '1s' }, WET]);
      await send('pump/1/set', 'meter/7', 'tank/1/full');
      await red[interruption]();
      await send('tank/1/heat');
      await until(() => blamed().length === 2);
      await red[interruption]();
      await send('tank/2/heat');
      assert.deepEqual(blamed(), ['confirm pump/1/set', 'report meter/7', 'wet tank/2/heat']);
      assert.deepEqual([passed().at(-1), red.got.errors], ['tank/1/heat', []]);
    });
  }

  it('misses a device that never came, however often it is deployed', async () => {
    await start([{ ...REPORT, every: '1s', devices: ['7'] }]);
    await until(async () => (await red.deploy(), await sleep(50), blamed().length > 0), 30_000);
    assert.deepEqual(blamed(), ['report meter/7']);
  });

  it('keeps the rules that an edit leaves alone, and names the others, also after kill -9', async () => {
    await start([WET, { ...CALM, within: '1h' }]);
    await red.saving('monitor', () => send('tank/1/full', 'door/1', 'door/1'));
    await red.deploy(
      flowsOf([
        { ...CALM, within: '2h' },
        { ...WET, name: 'renamed' },
      ]),
    );
    await red.saving('monitor', () => send('tank/1/heat', 'door/1', 'door/1'));
    await red.saving('monitor', () => send('tank/2/full', 'door/2', 'door/2'));
    await red.kill();
    fs.writeFileSync(`${red.userDir}/flows.json`, JSON.stringify(flowsOf([WET, { ...CALM, within: '3h' }])));
    await red.start();
    await send('tank/2/heat', 'door/2', 'door/2', 'door/2');
    assert.deepEqual(blamed(), ['calm door/2']);
    const told = 'the rule "calm" is new or edited, and starts afresh; the other rules go on';
    assert.deepEqual(
      red.got.warnings.filter((text) => text.includes('afresh')),
      [told, told],
    );
  });

  it('keeps a written specification until more than its comments change', async () => {
    const flows = (main) =>
      flowsOf([], {
        language: 'specification',
        specification: `a matches {topic:'a'}; b matches {topic:'b'}; ${main}`,
      });
    red = await startProductionRed(flows('Main = (a b)*;'));
    await send('a');
    await red.deploy(flows('Main = (a b)*; // in turns'));
    await send('b', 'a');
    await red.deploy(flows('Main = (a b)+;'));
    await send('b', 'a');
    assert.deepEqual([passed(), red.got.second.map(({ topic }) => topic)], [['a', 'b', 'a', 'a'], ['b']]);
    assert.equal(red.got.warnings[0], 'the specification is new or edited, and starts afresh');
  });

  for (const [story, settings] of Object.entries({
    'is told to': { keep: false },
    'was saved by version 1': { version: 1 },
  })) {
    it(`starts afresh if it ${story}`, async () => {
      await start([WET], settings);
      await send('tank/1/full');
      await red.deploy();
      await send('tank/1/heat');
      assert.deepEqual(blamed(), ['wet tank/1/heat']);
    });
  }

  it("blocks nothing and hides no deadline when the system's clock steps back", async () => {
    await start([
      { ...CONFIRM, within: '500ms' },
      { ...CALM, within: '100ms' },
    ]);
    await send('door/1', 'door/1');
    await red.stepClock(-HOUR);
    const stepped = Date.now() - HOUR;
    await send('pump/1/set');
    for (let count = 0; count < 4; count += 1) await sleep(110).then(() => send('door/1'));
    await until(() => blamed().length > 0);
    assert.deepEqual([blamed(), passed().length], [['confirm pump/1/set'], 7]);
    const { time } = red.got.second[0].payload;
    assert.ok(time >= stepped && time <= Date.now() - HOUR + 10, "its time is on the system's clock");
  });

  it('raises no deadline when the clock steps ahead, nor at the next start', async () => {
    await start([{ ...CONFIRM, within: '30min' }]);
    await red.saving('monitor', () => send('pump/1/set', 'pump/2/set'));
    await red.stepClock(HOUR);
    await red.stop();
    await red.start(HOUR);
    await send('pump/1/state');
    assert.deepEqual(blamed(), []);
    await red.stop();
    await red.start(2 * HOUR);
    await until(() => blamed().length > 0);
    assert.deepEqual(blamed(), ['confirm pump/2/set']);
  });

  describe('with interruptions at random points', () => {
    // No verdict depends on speed: a deadline is short only where nothing will meet it.
    const RULES = [
      { ...CONFIRM, within: '700ms' },
      { ...REPORT, every: '1h' },
      WET,
      { ...CALM, within: '1h' },
    ];
    async function play(seed, interruptions) {
      const [random, chance] = [seededRandom(seed, 'events'), seededRandom(seed, 'interruptions')];
      const pick = (items) => items[Math.floor(random() * items.length)];
      await start(RULES);
      let [sets, interrupted] = [0, 0];
      for (let round = 0; round < 40; round += 1) {
        const topics = Array.from({ length: 10 }, () => {
          const [id, tank] = [Math.floor(random() * 30), `tank/${pick([1, 2, 3])}`];
          const topic = pick([
            `meter/${id}`,
            `door/${id}`,
            `${tank}/heat`,
            `${tank}/full`,
            `${tank}/empty`,
            'set',
          ]);
          return topic === 'set' ? `pump/${++sets}/set` : topic;
        });
        const next = interruptions[interrupted % interruptions.length];
        const interruption = chance() < 0.15 ? next : undefined;
        if (interruption) interrupted += 1;
        await send(...topics);
        if (interruption === 'kill') {
          await until(() => fs.existsSync(red.stateFile('monitor')));
          // Its file tells when the stated loss has passed.
          await until(() =>
            fs.readFileSync(red.stateFile('monitor'), 'utf8').includes(`"events":${10 * round + 10}`),
          );
          await red.kill();
          await red.start();
        } else if (interruption) await red[interruption]();
      }
      const missed = () => red.got.second.filter(({ payload }) => payload.kind === 'deadline');
      await until(() => new Set(missed().map(({ topic }) => topic)).size === sets);
      await red.kill();
      assert.ok(interrupted >= 2 * interruptions.length && red.got.errors.length === 0);
      const violations = red.got.second.map(({ topic, payload: { kind, index, reason, history } }) =>
        JSON.stringify([
          topic,
          kind === 'event' && index,
          reason,
          history.map((seen) => [seen.index, seen.event]),
        ]),
      );
      return { passed: passed(), violations: violations.sort() };
    }

    it('gives the violations of an unbroken run, and after kill -9 may only repeat one', async () => {
      const unbroken = await play(24, []);
      assert.ok(unbroken.violations.length > 80 && unbroken.passed.length > 200);
      assert.deepEqual(await play(24, ['deploy', 'restart']), unbroken);
      const killed = await play(24, ['kill', 'deploy']);
      assert.deepEqual({ ...killed, violations: [...new Set(killed.violations)] }, unbroken);
    });
  });

  describe('with a heap of 256 MB', () => {
    const beats = (per) => [{ name: 'report', type: 'heartbeat', event: 'e', every: '1h', per }];
    /** The same load in rounds. Memory is flat if the last adds little to the second. */
    async function soak(load, make, rounds = 4) {
      const results = [];
      for (let round = 0; round < rounds; round += 1)
        results.push(await red.load('probe', { ...load, from: round * load.count }, make));
      const growth = results.at(-1).heap - results[1].heap;
      assert.ok(growth < 10 && results.at(-1).heap < 170, JSON.stringify(results));
      return results;
    }

    it('stays flat with ten thousand devices', async () => {
      await start([...beats('payload.id'), { type: 'range', event: 'e', field: 'payload.level', max: 99 }]);
      await soak({ count: 30_000 }, (at) => ({
        payload: { id: at % 10_000, level: at % 100, note: `${at}`.repeat(40) },
      }));
      assert.deepEqual([red.got.second, red.got.errors], [[], []]);
    });

    it('refuses ever new devices at its limit, says so, and goes on with the others after a restart', async () => {
      await start(beats('payload.id'));
      await soak({ count: 20_000 }, (at) => ({ payload: { id: `client-${at}` } }));
      assert.match(red.got.warnings.join(), /the rule "report" .* memory is full/);
      await red.restart();
      red.got.second.length = 0;
      await red.send('probe', { payload: { id: 'client-9999' } }, { payload: { id: 'new' } });
      assert.deepEqual(
        red.got.second.map(({ payload }) => payload.device),
        ['new'],
      );
    });

    it('holds no camera frames as history', async () => {
      await start(beats('topic'));
      const results = await soak({ count: 90, burst: 1 }, (at) => ({
        topic: `cam/${at % 30}`,
        payload: crypto.randomBytes(500e3),
      }));
      // Eight frames from each camera would be 160 MB.
      assert.ok(results.at(-1).heap + results.at(-1).buffers < 110, JSON.stringify(results));
    });

    it('lets other nodes run during a burst of costly events', async () => {
      const specification = `open(id) matches {value:{open:id}}; close(id) matches {value:{close:x}} with x == id;
        Main = {let id; open(id) (close(id) | Main)}?;`;
      await start([], { language: 'specification', specification });
      await red.load('probe', { count: 4000 }, (at) => ({ payload: { open: at } }));
      const { longestPause, processor } = await red.load('probe', { count: 500, burst: 500 }, (at) => ({
        payload: { close: 3999 - at },
      }));
      assert.ok(longestPause < processor / 4, `${longestPause} of ${processor} ms`);
      assert.deepEqual([red.got.second, red.got.errors], [[], []]);
    });
  });
});
