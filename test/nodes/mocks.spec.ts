import assert from 'node:assert/strict';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import actuator from '../../nodes/actuator/actuator';
import replay from '../../nodes/replay/replay';
import sensor from '../../nodes/sensor/sensor';
import { deploy, helper, loggedErrors, payloads, statusOf, until } from '../support/live-nodes';
import { folderWith, jsonLines } from '../support/paths';

const start = (type, settings) =>
  deploy(
    [sensor, actuator, replay],
    [{ id: 'it', type: `shakedown-${type}`, wires: [['out'], ['second']], ...settings }],
  );
const press = (msg = {}) => helper.getNode('it').receive(msg);

describe('the sensor node', () => {
  afterEach(() => helper.unload());

  it('loops over its readings, on its topic', async () => {
    const got = await start('sensor', { values: '[1, "two", null]', interval: '2ms', topic: 'room' });
    await until(() => got.out.length >= 5);
    assert.deepEqual(payloads(got.out).slice(0, 5), [1, 'two', null, 1, 'two']);
    assert.equal(got.out[0].topic, 'room');
  });

  it('logs an error as text, which the debug sidebar does not fold away', async () => {
    await helper.load(sensor, [{ id: 'it', type: 'shakedown-sensor', values: '[', interval: '' }]);
    press();
    await until(() => loggedErrors().length === 2);
    assert.deepEqual(
      helper
        .getNode('it')
        .error.args.slice(-2)
        .map(([error]) => typeof error),
      ['string', 'string'],
    );
  });

  it('stops at the end of the list unless it loops', async () => {
    const got = await start('sensor', { values: '[1, 2]', interval: '1ms', loop: false });
    await until(() => got.out.length >= 2);
    await sleep(30);
    assert.deepEqual(payloads(got.out), [1, 2]);
  });

  it('computes a reading from its index at each press', async () => {
    const got = await start('sensor', { values: '20 + index', valuesType: 'jsonata', interval: '' });
    press();
    press();
    await until(() => got.out.length === 2);
    assert.deepEqual(payloads(got.out), [20, 21]);
  });

  for (const [settings, cause] of [
    [{ interval: 'often' }, /"often" is not a duration/],
    [{ interval: '0' }, /between 1 ms and 24 days/],
    [{ interval: '30d' }, /between 1 ms and 24 days/],
    [{ values: '[]' }, /is empty/],
    [{ values: '[1,]' }, /readings:1:4: not valid JSON/],
  ]) {
    it(`refuses ${JSON.stringify(settings)}`, async () => {
      await start('sensor', settings);
      assert.match(loggedErrors()[0], cause);
    });
  }
});

describe('the actuator node', () => {
  afterEach(() => helper.unload());

  it('counts commands and shows the last, shortened', async () => {
    await start('actuator', { property: 'payload.state' });
    press({ payload: { state: 'on' } });
    assert.equal(statusOf('it').text, '#1 on');
    const loop = { name: 'a rather long name' };
    press({ payload: { state: Object.assign(loop, { loop }) } });
    await until(() => statusOf('it').text.startsWith('#2'));
    assert.equal(statusOf('it').text, '#2 {"name":"a rath…');
  });
});

describe('the replay node', () => {
  afterEach(() => helper.unload());
  const LINES = [
    { time: 0, channel: 'a', data: { payload: 1, topic: 't' } },
    { time: 60_000, channel: 'b', data: { $buffer: 'aGk=' } },
    { time: 90_000 },
    { time: 120_000, channel: 'a', data: 3 },
  ];

  it('plays typed events, then passes on the message that started it', async () => {
    const got = await start('replay', { scenario: jsonLines(LINES), speed: 10_000 });
    press({ extra: 'kept' });
    await until(() => got.second.length === 1);
    assert.deepEqual(payloads(got.out), [1, Buffer.from('hi'), 3]);
    assert.deepEqual([got.out[0].topic, got.out[1].channel], ['t', 'b']);
    assert.deepEqual([got.second[0].payload, got.second[0].extra], [3, 'kept']);
  });

  it('plays one channel of a file when the flow starts', async () => {
    const file = path.join(folderWith({ 'day.jsonl': LINES }), 'day.jsonl');
    const got = await start('replay', { source: 'file', file, channel: 'a', speed: 1e6, autostart: true });
    await until(() => got.second.length === 1);
    assert.deepEqual(payloads(got.out), [1, 3]);
  });

  it('waits out a gap longer than a timer can, and can be cancelled in it', async () => {
    const got = await start('replay', { scenario: jsonLines([LINES[0], { time: 3e9, data: 2 }]) });
    press();
    await until(() => got.out.length === 1);
    await sleep(20);
    press({ cancel: true });
    await until(() => statusOf('it').text === 'status.stopped');
    assert.deepEqual([payloads(got.out), got.second, got.errors], [[1], [], []]);
  });

  it('tells Catch the place of a fault in a file, and of a missing file', async () => {
    const folder = folderWith({ 'bad.jsonl': '{"time": 0, "data": 1}\n{"time": }\n' });
    const got = await start('replay', { source: 'file', file: 'filename', fileType: 'msg' });
    for (const [index, name] of ['bad.jsonl', 'none.jsonl'].entries()) {
      press({ filename: path.join(folder, name) });
      await until(() => got.errors.length > index);
    }
    assert.match(got.errors[0], /bad\.jsonl:2:10: not valid JSON/);
    assert.match(got.errors[1], /none\.jsonl: no such file/);
  });

  it('refuses a broken typed scenario when deployed', async () => {
    await start('replay', { name: 'day', scenario: jsonLines([{ time: 5 }, { time: 1 }]) });
    assert.match(loggedErrors()[0], /^day:2:1: the time goes backwards/);
  });
});
