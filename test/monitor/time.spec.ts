import assert from 'node:assert/strict';
import FakeTimers from '@sinonjs/fake-timers';
import { Alarms } from '../../monitor/time/alarms';
import { SteadyClock } from '../../lib/base/time/steady-clock';
import { createLog } from '../../monitor/log';
import { close, open, rulesOf, useMonitors, valves } from './support';
import { folderWith } from '../support/paths';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const HEARTBEAT = { name: 'beats.rml', text: "beat matches {event:'beat'}; Main = (beat within 30ms)*;" };

describe("the monitor's time", () => {
  const start = useMonitors();

  it('reports silence when it happens, also before any event', async () => {
    const monitor = await start({ specifications: [valves('40ms'), HEARTBEAT] });
    await monitor.post('/sessions/a/check-event', open(7));
    const [missed] = (await monitor.get('/sessions/a/violations?after=0&wait=10s')).violations;
    assert.deepEqual([missed.kind, missed.expected], ['deadline', ['close(7)']]);
    assert.equal(Math.round(missed.time - missed.history[0].time), 40);
    assert.equal((await monitor.get('/sessions/a/verdict')).verdict, 'violated');
    const beats = await monitor.get('/specifications/beats/violations?after=0&wait=10s');
    assert.equal(beats.violations.length, 1);
  });

  it('judges buffered events at the time when they happened', async () => {
    const monitor = await start({ specifications: [valves('1min')] });
    const send = (session, ages) =>
      monitor.post(`/sessions/${session}/check-events`, { events: [open(1), close(1)], ages });
    assert.equal((await send('prompt', [200_000, 140_000])).missed, undefined);
    const late = await send('late', [200_000, 139_999]);
    assert.deepEqual([late.error, late.missed.length], [false, 1]);
  });

  it("runs on events' own time, with ticks", async () => {
    const monitor = await start({ specifications: [valves('5ms')], timeField: 'at' });
    const post = (event) => monitor.post('/check-event', event);
    assert.match((await post(open(1))).message, /no readable "at"/);
    assert.match((await post({ at: 1_700_000_000 })).message, /--time-unit/);
    await post({ ...open(1), at: '2024-01-01T00:00:00Z' });
    assert.deepEqual((await monitor.get('/violations?after=0&wait=30ms')).violations, []);
    assert.equal((await post({ at: '2024-01-01T00:00:00.005Z' })).missed, undefined);
    const tick = await post({ at: '2024-01-01T00:00:00.006Z' });
    assert.deepEqual([tick.error, tick.missed.length], [false, 1]);
    assert.equal((await post({ ...close(1), at: 'soon' })).status, 400);
    assert.equal((await post(close(1))).verdict, 'accepted');
    assert.equal((await monitor.get('/verdict')).events, 2);
  });

  for (const [name, step] of Object.entries({ ahead: HOUR, back: -HOUR })) {
    it(`neither raises nor hides a deadline when the system's clock steps ${name}, nor after a restart`, async () => {
      const toFake = ['Date', 'performance', 'setTimeout', 'clearTimeout'];
      const fake = FakeTimers.install({ now: Date.now(), toFake });
      try {
        const settings = { specifications: [valves('1s')], data: folderWith() };
        const before = await start(settings);
        await before.post('/check-events', [open(1), open(2), open(3)]);
        const opened = Date.now();
        fake.setSystemTime(opened + step);
        await fake.tickAsync(500);
        assert.equal((await before.post('/', close(1))).missed, undefined);
        await before.close();
        await fake.tickAsync(400);
        const after = await start(settings);
        assert.equal((await after.post('/', close(2))).missed, undefined);
        await fake.tickAsync(200);
        const { violations } = await after.get('/violations');
        assert.deepEqual(
          violations.map(({ expected, time }) => [expected, time]),
          [[['close(3)'], opened + step + 1000]],
        );
      } finally {
        fake.uninstall();
      }
    });
  }

  const [now, past] = [Date.now(), Date.UTC(2020, 0)];
  for (const [name, first, wrong] of [
    ['in microseconds', now, now * 1000],
    ['a month ahead', now, now + 30 * DAY],
    ['some hours ahead', now, now + 5 * HOUR],
    ['far ahead in a log of the past', past, past + 900 * DAY],
  ]) {
    it(`goes on checking after times ${name}`, async () => {
      const beats = { type: 'heartbeat', event: 'beat', every: '10min', per: 'payload.id' };
      const rate = { type: 'rate', event: 'beat', max: 1, within: '1min', per: 'payload.id' };
      const monitor = await start({ specifications: [rulesOf(beats, rate)], timeField: 'time' });
      const beat = (id, minutes) => ({ event: 'beat', value: { id }, time: first + minutes * 60_000 });
      const stray = { event: 'other', time: wrong };
      for (const event of [{ time: first }, stray, beat(1, 1), beat(2, 1), stray, beat(1, 9), beat(1, 18)])
        assert.equal((await monitor.post('/', event)).error, false);
      const { violations } = await monitor.get('/violations');
      assert.deepEqual(
        violations.map(({ device, time }) => [device, time - first]),
        [[2, 11 * 60_000]],
      );
      assert.ok(monitor.log.some(({ code }) => code === 'wrong-time'));
    });
  }

  describe('on a fake clock', () => {
    let fake;
    let rung;
    let stalls;
    let alarms;
    let clock;
    beforeEach(() => {
      fake = FakeTimers.install({
        now: 100 * DAY,
        toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout'],
      });
      [rung, stalls, clock] = [[], 0, new SteadyClock()];
      alarms = new Alarms(clock, { ring: (keys) => rung.push(...keys), stalled: () => (stalls += 1) });
    });
    afterEach(() => fake.uninstall());

    it('waits longer than setTimeout can, ignores a step ahead, and notices a stall', () => {
      alarms.set('far', clock.now() + 30 * DAY);
      alarms.set('near', clock.now() + 50);
      alarms.set('dropped', clock.now() + 20);
      alarms.set('dropped', undefined);
      fake.tick(50);
      assert.deepEqual(rung, []);
      fake.tick(10);
      assert.deepEqual(rung, ['near']);
      fake.tick(60_000);
      assert.deepEqual([rung, stalls], [['near'], 0]);
      fake.setSystemTime(131 * DAY);
      fake.tick(1000);
      assert.deepEqual([rung, stalls], [['near'], 0]);
      fake.jump(31 * DAY);
      assert.deepEqual([rung, stalls], [['near', 'far'], 1]);
    });

    it('keeps the length of a deadline when the clock is set back', () => {
      alarms.set('due', clock.now() + 5000);
      fake.tick(2000);
      fake.setSystemTime(99 * DAY);
      fake.tick(3000);
      assert.deepEqual([clock.now(), rung], [100 * DAY + 5000, []]);
      fake.tick(10);
      assert.deepEqual(rung, ['due']);
    });

    it('cuts a flood in the log short, and says by how much', () => {
      const entries = [];
      const log = createLog((entry) => entries.push(entry));
      for (let count = 0; count < 500; count += 1) log('warn', 'violation', 'refused');
      log('error', 'storage-failed', 'full');
      fake.tick(1000);
      assert.deepEqual([entries.length, entries[20].code, entries[21].count], [22, 'storage-failed', 480]);
    });
  });
});
