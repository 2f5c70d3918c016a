import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const DAY = 86_400_000;
const send = (channel, time = 0, payload = 0) => ({ time, channel, data: { payload } });

describe('time and chance in headless flows', () => {
  const run = runnerFor(
    flowOf(
      node('out', 'debug'),
      ...Array.from({ length: 12 }, (_, index) => fn(`hop${index}`, 'return msg;', [`hop${index + 1}`])),
      node('hop12', 'delay', { pauseType: 'delay', timeout: '5', timeoutUnits: 'seconds' }, ['out']),
      fn('chain', 'setTimeout(() => setTimeout(() => node.send({ payload: "timer" }), 500), 500);', ['out']),
      fn('spin', 'const again = () => { node.send(msg); setTimeout(again, 0); }; again();', ['out']),
      fn(
        'date',
        'return { payload: [new Date().toISOString(), new Date().getHours(), new Intl.DateTimeFormat("en").format()] };',
        ['out'],
      ),
      fn('dice', 'return { payload: Math.random() };', ['out', 'jsonata']),
      node(
        'jsonata',
        'change',
        { rules: [{ t: 'set', p: 'payload', pt: 'msg', to: '[$random(), $millis()]', tot: 'jsonata' }] },
        ['out'],
      ),
      fn(
        'count',
        'const counts = [context, flow, global].map((scope) => { scope.set("n", (scope.get("n") ?? 0) + 1); return scope.get("n"); }); leak = (globalThis.leak ?? 0) + 1; return { payload: [...counts, leak] };',
        ['out'],
      ),
      node('morning', 'inject', { crontab: '0 7 * * 0', payload: 'wake', payloadType: 'str' }, ['out']),
      fn('secrets', 'return { payload: env.get("PATH") ?? "unset" };', ['out']),
    ),
  );

  it('gives wires no delay', async () => {
    const { trace } = await run([send('hop0')], { until: 20_000 });
    assert.deepEqual(trace, [{ time: 5000, channel: 'out', data: { payload: 0 } }]);
  });

  it('fires the timers of an instant before its events, even those set later', async () => {
    const { payloads } = await run([send('chain'), send('out', 1000, 'event')]);
    assert.deepEqual(payloads, ['timer', 'event']);
  });

  it('ends at the last line, or at `until` even before it', async () => {
    assert.deepEqual((await run([send('hop0'), { time: 4999 }])).trace, []);
    assert.deepEqual((await run([send('out', 5, 'in'), send('out', 6, 'late')], { until: 5 })).payloads, [
      'in',
    ]);
  });

  it('waits a millisecond for a zero delay, as Node.js does', async () => {
    const { trace } = await run([send('spin')], { until: 2 });
    assert.deepEqual(
      trace.map(({ time }) => time),
      [0, 1, 2],
    );
  });

  it('shows function code the virtual date in the chosen zone', async () => {
    const { payloads } = await run([send('date', 4 * DAY)], { timezone: 'Asia/Tokyo' });
    assert.deepEqual(payloads, [['2024-01-05T00:00:00.000Z', 9, '1/5/2024']]);
  });

  it('follows a crontab over weeks, and starts at a first ISO time', async () => {
    const { trace } = await run([{ time: '2024-01-01T07:00:00Z' }, { time: '2024-01-31T00:00:00Z' }]);
    assert.deepEqual(
      trace.map(({ time }) => time),
      [6, 13, 20, 27].map((days) => days * DAY),
    );
  });

  it('repeats random numbers for a seed, and only for it', async () => {
    const draw = async (seed) => (await run([send('dice', 7)], { seed })).payloads;
    const [first, again, other] = [await draw(1), await draw(1), await draw(2)];
    assert.deepEqual(again, first);
    assert.notEqual(other[0], first[0]);
    assert.notEqual(other[1][0], first[1][0]);
    assert.equal(first[1][1], Date.UTC(2024, 0, 1) + 7);
  });

  it('keeps state within a run, and none between runs', async () => {
    const expected = [
      [1, 1, 1, 1],
      [2, 2, 2, 2],
    ];
    assert.deepEqual((await run([send('count'), send('count')])).payloads, expected);
    assert.deepEqual((await run([send('count'), send('count')])).payloads, expected);
  });

  it('presses an inject node that gets no data, and sends data in its place otherwise', async () => {
    const { payloads } = await run([{ time: 0, channel: 'morning' }, send('morning', 0, 'other')]);
    assert.deepEqual(payloads, ['wake', 'other']);
  });

  it("hides the user's environment", async () => {
    assert.deepEqual((await run([send('secrets')])).payloads, ['unset']);
  });
});

describe('the globals of a function node', () => {
  const run = runnerFor(
    flowOf(
      node('out', 'debug'),
      fn('extend', 'const had = "last" in []; Array.prototype.last = 1; return { payload: had };', ['out']),
      fn('replace', 'const max = Math.max(1, 2); Math.max = Math.min; return { payload: max };', ['out']),
    ),
  );

  it('are as new in each run, whatever the last one did to them', async () => {
    for (let round = 0; round < 3; round += 1) {
      assert.deepEqual((await run([send('extend'), send('replace')])).payloads, [false, 2]);
    }
  });
});
