import assert from 'node:assert/strict';
import FakeTimers from '@sinonjs/fake-timers';
import { Alarms } from '../../monitor/time/alarms';
import { WallClock } from '../../monitor/time/clock';
import { createLog } from '../../monitor/log';
import { close, open, useMonitors, valves } from './support';

const DAY = 86_400_000;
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
      [rung, stalls, clock] = [[], 0, new WallClock()];
      alarms = new Alarms(clock, { ring: (keys) => rung.push(...keys), stalled: () => (stalls += 1) });
    });
    afterEach(() => fake.uninstall());

    it('waits longer than setTimeout can, and notices a jump ahead', () => {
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
