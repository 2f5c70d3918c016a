import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import FakeTimers from '@sinonjs/fake-timers';
import { readSpecification } from '../../lib/spec/templates';
import { folderWith, fromRoot } from '../support/paths';
import { until } from '../support/processes';
import { CLOSE, close, DOORS, OPEN, open, rulesOf, useMonitors, valves } from './support';

const journalIn = (folder) => path.join(folder, 'journal');
const read = (folder) => fs.readFileSync(journalIn(folder), 'utf8');
/** What a kill at this moment would leave behind, perhaps with some harm done to it. */
const crashOf = (folder, harm = (text) => text) => folderWith({ journal: harm(read(folder)) });
const codes = ({ log }) => log.map(({ code }) => code);

describe("the monitor's data", () => {
  const start = useMonitors();
  const threeEvents = async (settings) => {
    const data = folderWith();
    const monitor = await start({ data, ...settings });
    for (const event of [OPEN, CLOSE, OPEN]) await monitor.post('/', event);
    return { data, monitor };
  };

  it('keeps sessions, senders and violations over a crash and over a clean stop', async () => {
    const data = path.join(folderWith(), 'new', 'folder');
    const specifications = [valves('1h'), DOORS];
    const schemas = { name: 'types.yaml', text: 'open: {properties: {id: {type: integer}}}' };
    const before = await start({ specifications, data, schemas });
    const batch = { sender: 'a', sequence: 0, events: [open(1), close(9), open('\u2028\n'), open(2)] };
    const { violations } = await before.post('/sessions/s/check-events', batch);
    await before.post('/sessions/over/check-event', open(1));
    await before.post('/sessions/over/end');
    await before.post('/specifications/doors/check-event', OPEN);
    const view = async ({ get }) => [await get('/sessions'), (await get('/violations?scope=all')).violations];
    const expected = await view(before);
    const crashed = crashOf(data);
    await before.close();
    for (const folder of [crashed, data]) {
      const after = await start({ specifications, data: folder });
      assert.deepEqual((await after.post('/sessions/s/check-events', batch)).violations, violations);
      assert.deepEqual(await view(after), expected);
      assert.deepEqual((await after.get('/sessions/s/verdict')).awaited.sort(), ['close(1)', 'close(2)']);
    }
  });

  it('reports deadlines that passed during an outage once, after probes have had their turn', async () => {
    const clock = FakeTimers.install({
      now: Date.now(),
      toFake: ['Date', 'performance', 'setTimeout', 'clearTimeout'],
    });
    try {
      const data = folderWith();
      const settings = { specifications: [valves('300ms')], grace: 1000 };
      const before = await start({ ...settings, data });
      await before.post('/sessions/plain/check-event', open(0));
      await before.post('/check-events', { events: [open(1), open(2)], ages: [0, 0] });
      const crashed = crashOf(data);
      await before.close();
      await clock.tickAsync(350);
      const after = await start({ ...settings, data: crashed });
      await clock.tickAsync(50);
      assert.equal((await after.get('/sessions/plain/violations')).violations.length, 1);
      await after.post('/check-events', { events: [close(1)], ages: [200] });
      await clock.tickAsync(1100);
      const { violations } = await after.get('/violations');
      assert.deepEqual(
        violations.map(({ expected }) => expected),
        [['close(2)']],
      );
      const again = await start({ ...settings, grace: 0, data: crashOf(crashed) });
      await clock.tickAsync(1100);
      assert.deepEqual((await again.get('/violations')).violations, violations);
    } finally {
      clock.uninstall();
    }
  });

  it('drops a torn last record, wherever it is cut, and goes on', async () => {
    const { data } = await threeEvents();
    const length = read(data).split('\n').at(-2).length;
    for (const cut of [2, 30, length - 8, length]) {
      const folder = crashOf(data, (text) => text.slice(0, -cut));
      const after = await start({ data: folder });
      assert.ok(codes(after).includes('torn-record'));
      assert.equal((await after.post('/', OPEN)).error, false);
      assert.equal((await (await start({ data: crashOf(folder) })).get('/verdict')).events, 3);
    }
  });

  it('refuses damage, a newer format and a foreign file, and leaves them untouched', async () => {
    const { data } = await threeEvents();
    for (const [harm, message] of [
      [
        (text) => text.replace('{"event":"close"}', '{"event":"clos3"}'),
        /journal:6: this record is damaged.*delete this line/,
      ],
      [(text) => text.replace('"part":"session"', '"part":"sessi0n"'), /journal:3: .*backup/],
      [(text) => `${text.split('\n', 3).join('\n')}\n`, /journal:4: .*backup/],
      [(text) => text.replace('version 2', 'version 3'), /journal:1: a newer Shakedown/],
      [() => 'Dear diary\n', /not a monitor's data/],
      [() => '', /not a monitor's data/],
    ]) {
      const folder = crashOf(data, harm);
      await assert.rejects(start({ data: folder }), message);
      assert.equal(read(folder), harm(read(data)));
    }
    const mended = crashOf(data, (text) => `${text.split('\n', 5).join('\n')}\n`);
    assert.equal((await (await start({ data: mended })).get('/verdict')).events, 1);
  });

  it('sets the state of a changed specification aside only when told to, and loses nothing', async () => {
    const { data: original, monitor } = await threeEvents({ specifications: [DOORS, valves('1h')] });
    await monitor.post('/specifications/valves/check-event', open(1));
    const data = crashOf(original);
    const specifications = [{ ...DOORS, text: DOORS.text.replace('*', '+') }, valves('1h')];
    await assert.rejects(start({ specifications, data }), /"doors" has changed.*--on-change archive/);
    await assert.rejects(start({ data }), /"valves" has been left out/);
    await assert.rejects(
      start({ specifications: [DOORS, valves('1h')], data, timeField: 't' }),
      /--time-field/,
    );
    assert.equal(read(data), read(original));

    const changed = await start({ specifications, data, onChange: 'archive' });
    const counts = async ({ get }) => (await get('/sessions')).sessions.map(({ events }) => events);
    assert.deepEqual(await counts(changed), [0, 1]);
    const { archive } = changed.log.find(({ code }) => code === 'archived');
    const restored = folderWith({ journal: fs.readFileSync(archive, 'utf8') });
    assert.deepEqual(
      await counts(await start({ specifications: [DOORS, valves('1h')], data: restored })),
      [3, 1],
    );
  });

  it('keeps the state of the rules that an edit leaves alone', async () => {
    const order = (never) => ({ name: `no early ${never}`, type: 'order', never, before: 'fill' });
    const beat = { type: 'heartbeat', event: 'beat', every: '1h' };
    const data = folderWith();
    const before = await start({ data, specifications: [rulesOf(order('heat'), order('stir'))] });
    await before.post('/', { event: 'fill' });
    await before.close();
    const refusals = async ({ post }, ...names) =>
      (
        await post(
          '/check-events',
          names.map((event) => ({ event })),
        )
      ).violations.map(({ event }) => event.event);

    const clock = FakeTimers.install({ now: Date.now() + 86_400_000, toFake: ['Date'] });
    try {
      const more = await start({
        data,
        specifications: [rulesOf(beat, order('drain'), order('stir'), order('heat'))],
      });
      assert.deepEqual(await refusals(more, 'heat', 'stir', 'drain'), ['drain']);
      assert.deepEqual((await more.get('/violations?kind=deadline')).violations, []);
      await more.close();
    } finally {
      clock.uninstall();
    }
    const specifications = [rulesOf(beat, order('drain'), order('heat'), order('mix'))];
    await assert.rejects(start({ data, specifications }), /has changed in the rule "no early stir"/);
    assert.deepEqual(
      await refusals(await start({ data, specifications, onChange: 'archive' }), 'heat', 'mix'),
      ['mix'],
    );
  });

  it('lets one monitor use a folder', async () => {
    const { data, monitor } = await threeEvents();
    await assert.rejects(start({ data: path.join(data, '.') }), /another monitor is using this folder/);
    fs.renameSync(journalIn(crashOf(data)), journalIn(data));
    const replaced = read(data);
    assert.match((await monitor.post('/', CLOSE)).message, /deleted or replaced/);
    await monitor.close();
    assert.equal(read(data), replaced);
  });

  it('bounds its use of the disk', async () => {
    const data = folderWith();
    const monitor = await start({ data, logBytes: 20_000 });
    for (let round = 0; round < 100; round += 1) {
      await monitor.post('/check-events', Array(50).fill([OPEN, CLOSE]).flat());
      assert.ok(read(data).length < 40_000);
    }
    assert.deepEqual(
      fs.readdirSync(data).filter((name) => name !== 'lock'),
      ['journal'],
    );
    assert.equal((await (await start({ data: crashOf(data) })).get('/verdict')).events, 10_000);
  });

  it('judges nothing while the disk is full, and goes on when it is not', async () => {
    const { data, monitor } = await threeEvents();
    const { writeSync } = fs;
    const late = [];
    let room = 20;
    fs.writeSync = (descriptor, bytes, offset, length, position) => {
      if (position === undefined) return writeSync(descriptor, bytes, offset, length);
      if (room === 0) throw Object.assign(new Error('no space left on device'), { code: 'ENOSPC' });
      const written = writeSync(descriptor, bytes, offset, Math.min(length, room), position);
      room -= written;
      return written;
    };
    try {
      const { status, message } = await monitor.post('/', CLOSE);
      assert.deepEqual([status, message], [503, 'the monitor cannot store events: the disk is full']);
      assert.equal((await monitor.get('/health')).status, 503);
      for (const folder of [crashOf(data), path.join(folderWith(), 'new')]) {
        late.push(await start({ data: folder }));
        assert.match(JSON.stringify(late.at(-1).log), /cannot store events: the disk is full/);
        assert.equal((await late.at(-1).post('/', CLOSE)).status, 503);
      }
    } finally {
      fs.writeSync = writeSync;
    }
    assert.equal((await (await start({ data: crashOf(data) })).get('/verdict')).events, 3);
    await until(async () => (await monitor.get('/health')).status === 200);
    assert.equal((await monitor.post('/', CLOSE)).error, false);
    assert.equal((await (await start({ data: crashOf(data) })).get('/verdict')).events, 4);
    for (const { get } of late) await until(async () => (await get('/health')).status === 200);
    assert.deepEqual(
      [(await late[0].post('/', CLOSE)).error, (await late[1].post('/', CLOSE)).error],
      [false, true],
    );
  });

  it('with fsync, answers only when the disk has', async () => {
    const { monitor } = await threeEvents({ fsync: true });
    const { fdatasync } = fs;
    const order = [];
    fs.fdatasync = (descriptor, done) =>
      setTimeout(() => order.push('synced') && fdatasync(descriptor, done), 50);
    try {
      await monitor.post('/', CLOSE);
      assert.deepEqual(order, ['synced']);
    } finally {
      fs.fdatasync = fdatasync;
    }
  });

  // Never write these fixtures again: they stand for what users have stored. A new format gets one beside them.
  it('opens the state of rules in format 1', async () => {
    const fixture = fromRoot('test/monitor/fixtures/rules-1');
    const specifications = [readSpecification(path.join(fixture, 'pumps.json'))];
    const monitor = await start({ specifications, data: crashOf(fixture), timeField: 'time' });
    // In the snapshot: a's reading at 1 s and command at 2 s, a full tank, and b too hot. In the changes: b's command.
    const events = ['tank/heat', 'pump/b/set'].map((topic) => ({ topic, payload: 1, time: 6000 }));
    await monitor.post('/check-events', [...events, { time: 3_600_000 }]);
    const [old, ...found] = (await monitor.get('/violations')).violations;
    assert.equal(old.event.payload, 99);
    assert.deepEqual(
      found.map(({ rule, device, time }) => [rule.name, device, time]),
      [
        ['calm', 'b', 6000],
        ['confirm', 'a', 62_000],
        ['alive', 'c', 600_000],
        ['alive', 'a', 601_000],
      ],
    );
  });

  it('opens data of format 1', async () => {
    const fixture = fromRoot('test/monitor/fixtures/data-1');
    const specifications = [
      { name: 'valves.rml', text: fs.readFileSync(path.join(fixture, 'valves.rml'), 'utf8') },
    ];
    const monitor = await start({ specifications, data: crashOf(fixture), timeField: 'time' });
    // In the snapshot: valves 1 and 2 opened at 1 s and 2 s, and a stray close. In the changes: 1 closed, 3 opened.
    const { events, violations, awaited } = await monitor.get('/verdict');
    assert.deepEqual([events, violations, awaited.sort()], [5, 1, ['close(2)', 'close(3)']]);
    const repeat = await monitor.post('/check-events', {
      sender: 'probe',
      sequence: 2,
      events: [close(9), close(1)],
    });
    assert.deepEqual([repeat.repeated, repeat.violations.map(({ event }) => event.id)], [2, [9]]);
    const { missed } = await monitor.post('/check-event', { time: 62_001 });
    assert.deepEqual(
      missed.map(({ expected }) => expected),
      [['close(2)']],
    );
    const { sessions } = await monitor.get('/sessions');
    assert.deepEqual(
      sessions.map(({ session }) => session),
      [undefined, 'barn'],
    );
    assert.deepEqual((await monitor.get('/sessions/barn/verdict')).awaited, ['close(7)']);
  });
});
