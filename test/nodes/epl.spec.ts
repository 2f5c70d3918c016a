import assert from 'node:assert/strict';
import fs from 'node:fs';
import epl from '../../nodes/epl/epl';
import { flowOf, node, runnerFor } from '../support/flows';
import {
  deploy,
  helper,
  loggedErrors,
  loggedWarnings,
  payloads,
  statusOf,
  until,
} from '../support/live-nodes';
import { fromRoot } from '../support/paths';

const start = (query, settings = {}) =>
  deploy([epl], [{ id: 'epl', type: 'shakedown-epl', query, wires: [['out'], ['second']], ...settings }]);
const send = (...messages) => messages.forEach((msg) => helper.getNode('epl').receive(msg));
const at = (time, more = {}) => ({ payload: { time, ...more } });

describe('the epl node', () => {
  afterEach(() => helper.unload());

  it('takes numbers, objects and JSON text, and keeps the rest of the message', async () => {
    const got = await start(
      "@name('mean') select topic as room, avg(value) as mean from R#length(9) group by topic",
    );
    send(
      { topic: 'hall', payload: 20, kept: 1 },
      { topic: 'hall', payload: '22' },
      { topic: 'loft', payload: { value: 5 } },
      { topic: 'loft', payload: Buffer.from('{"value": 7}') },
    );
    await until(() => got.out.length === 4);
    assert.deepEqual(payloads(got.out).map(Object.values), [
      ['hall', 20],
      ['hall', 21],
      ['loft', 5],
      ['loft', 6],
    ]);
    assert.deepEqual([got.out[0].topic, got.out[0].kept], ['mean', 1]);
    await until(() => statusOf('epl').fill === 'green' && statusOf('epl').shape === 'dot');
  });

  it('needs no schema, and warns once of what is no number or never comes', async () => {
    const got = await start('select avg(temp), max(Temp) as top from Room#time(5 min)');
    send(...[20, '22', 'n/a', NaN, null, ' 27 '].map((temp) => ({ payload: { temp } })));
    await until(() => got.out.length === 6);
    assert.deepEqual(
      payloads(got.out),
      [20, 21, 21, 21, 21, 23].map((mean) => ({ 'avg(temp)': mean, top: null })),
    );
    const [misspelt, text, ...more] = loggedWarnings().filter((line) => line.startsWith('query:'));
    assert.match(misspelt, /^query:1:23: .*'Temp'.*temp/);
    assert.match(text, /^query:1:12: "n\/a" is not a number/);
    assert.deepEqual(more, []);
  });

  it('warns at the first event when it groups by a misspelt property', async () => {
    const got = await start('select avg(value) as mean from R#time(5 min) group by topci');
    send({ topic: 'hall', payload: 20 });
    await until(() => got.out.length === 1);
    assert.match(
      loggedWarnings().join(),
      /query:1:55: no event so far has had 'topci'.*did you mean 'topic'/,
    );
  });

  it('gives each chosen statement an output, and knows types by topic', async () => {
    const query = "@name('a') select x from A; @name('b') select x from B; @name('c') select x from A";
    const got = await start(query, { statements: ['b', 'a'] });
    send({ topic: 'A', payload: { x: 1 } }, { topic: 'B', payload: { x: 2 } }, { topic: 'C', payload: {} });
    await until(() => got.errors.length === 1 && got.out.length + got.second.length === 2);
    assert.deepEqual([payloads(got.out), payloads(got.second)], [[{ x: 2 }], [{ x: 1 }]]);
    assert.match(got.errors[0], /msg.topic is C: .* A, B/);
  });

  it('fires timers on the wall clock, with no message', async () => {
    const got = await start('select irstream value from R#time(30 msec)');
    send({ payload: 1 });
    await until(() => got.out.length === 2);
    assert.deepEqual(
      got.out.map(({ removed }) => removed),
      [undefined, true],
    );
    assert.equal(got.out[1].time - got.out[0].time, 30);
  });

  it('follows event time in any spelling, and a tick', async () => {
    const got = await start('select n from R#time_batch(10 sec)', {
      clock: 'event',
      timeUnit: 's',
      rows: 'batch',
    });
    send(at('1970-01-01T00:01:40Z', { n: 1 }), at('105', { n: 2 }), at(new Date(110_000), { n: 3 }));
    send({ ...at(125), tick: true });
    await until(() => got.out.length === 2);
    assert.deepEqual(
      got.out.map(({ time, payload }) => [time, payload]),
      [
        [110_000, [{ n: 1 }, { n: 2 }]],
        [120_000, [{ n: 3 }]],
      ],
    );
  });

  it('doubts a time that looks like seconds, and refuses a day that does not exist', async () => {
    const got = await start('select * from R', { clock: 'event' });
    send(at(1_700_000_000), at(1_700_000_001), at('2024-02-31T00:00:00Z'), at('2024-02-29 12:00'));
    await until(() => got.out.length === 3 && got.errors.length === 1);
    assert.equal(got.out[2].time, new Date(2024, 1, 29, 12).getTime());
    assert.match(got.errors[0], /2024-02-31/);
    assert.equal(loggedWarnings().filter((text) => /if it counts seconds/.test(text)).length, 1);
  });

  for (const [late, times, errors] of [
    ['accept', [5000, 5000, 6000], 2],
    ['drop', [5000, 6000], 3],
  ]) {
    it(`can ${late} late events, and refuses a time that is missing or far ahead`, async () => {
      const got = await start('select * from R', { clock: 'event', late });
      send(at(5000), at(4000), at(undefined), at(Date.now() * 2), at(6000));
      await until(() => got.out.length === times.length && got.errors.length === errors);
      assert.deepEqual(
        got.out.map(({ time }) => time),
        times,
      );
      assert.match(got.errors.join(), /msg.payload.time is undefined.*more than a day ahead/);
      assert.equal(/1 s late/.test(got.errors.join()), late === 'drop');
    });
  }

  it('sends errors to Catch, goes on, and keeps a long exact', async () => {
    const got = await start('create schema R(n int, big long); select 6 % n as rest, big + 1 as big from R');
    const payload = { n: 4, big: '9007199254740993' };
    send(
      { payload: { n: 0 } },
      { payload: { n: 'many' } },
      { payload: '{"n": ' },
      {},
      { topic: 't', payload },
    );
    await until(() => got.out.length === 1 && got.errors.length === 4);
    assert.deepEqual(got.out[0].payload, { rest: 2, big: '9007199254740994' });
    assert.ok(
      got.errors.some((text) => /query:1:\d+: .*zero/.test(text)),
      got.errors.join('\n'),
    );
  });

  it('reports a wrong query or setting at deploy', async () => {
    for (const [query, settings, message] of [
      ['select *\nfrom', {}, /^query:2:5: expected an event type/],
      ['', {}, /no query/],
      [
        'select avg(v) from A group by id having mni(v) > 1',
        {},
        /unknown function 'mni'; did you mean 'min'/,
      ],
      ['select avg(v) from A group by id having lowest(v) > 1', {}, /the function 'lowest' is not/],
      ['select * from A', { statements: ['gone'] }, /"gone", but the query has statement-1/],
      ['select * from A', { eventType: 'B' }, /B, but the query has only A/],
      ['select * from A', { maxRetained: 'lots' }, /whole number/],
    ]) {
      await start(query, settings);
      assert.match(loggedErrors().join(), message);
      await helper.unload();
    }
  });

  it('warns before its limit, reports reaching it, and forgets on reset', async () => {
    const got = await start('select count(*) as n from R#keepall', { maxRetained: 100 });
    const events = (count) => send(...Array.from({ length: count }, () => ({ payload: 1 })));
    events(90);
    await until(() => got.out.length === 90 && statusOf('epl').fill === 'yellow');
    const warnings = loggedWarnings().filter((text) => /80 events.*the limit is 100/.test(text));
    assert.deepEqual([warnings.length, got.errors], [1, []]);
    events(20);
    await until(() => got.errors.length > 0);
    assert.match(
      got.errors[0],
      /query:1:1: statement-1: was stopped, and gives no more rows: .* the limit is 100/,
    );
    got.out.length = 0;
    send({ reset: true }, { payload: 1 });
    await until(() => got.out.at(-1)?.payload.n === 1);
  });

  it('lets Node-RED work while it catches up, and leaps a gap of decades', async () => {
    const got = await start(
      'select * from pattern [every timer:interval(1 sec)] where false; select * from R',
      { clock: 'event' },
    );
    send(at(0), at(Date.UTC(2020, 0)));
    let turns = 0;
    for (; got.second.length < 2; turns++) await new Promise(setImmediate);
    assert.ok(turns >= 100, `${turns} turns`);
    assert.match(loggedWarnings().join(), /the clock leapt/);
  });

  it('stops a timer that fires without time passing, and goes on with the other statements', async () => {
    const query = `select count(*) as n from A;
      create context C start after 0 sec end after 0 sec; context C select * from B`;
    const got = await start(query, { clock: 'event', time: 'payload.time', timeType: 'msg' });
    send(...[0, 0, 1000].map((time) => ({ topic: 'A', ...at(time) })));
    await until(() => got.out.length === 3);
    assert.match(got.errors.join(), /keeps firing without time passing/);
    assert.doesNotMatch(loggedWarnings().join(), /leapt/);
  });

  it('leaves out an event that would stall Node-RED, and starts again at the third', async () => {
    const streams = [...'abcdef'].map((name) => `A#keepall ${name}`).join();
    const sum = [...'abcdef'].map((name) => `${name}.value`).join('+');
    const query = `select count(*) as n from A; select * from B unidirectional, ${streams} where ${sum} < 0`;
    const got = await start(query, { timeLimit: '200ms', keep: false });
    send(...Array.from({ length: 50 }, () => ({ topic: 'A', payload: 1 })));
    for (let turn = 0; turn < 3; turn++) send({ topic: 'B', payload: 1 }, { topic: 'A', payload: 1 });
    await until(() => got.out.at(-1)?.payload.n === 1 && got.out.length > 1);
    assert.deepEqual(
      payloads(got.out).map(({ n }) => n),
      [...Array.from({ length: 52 }, (_, index) => index + 1), 1],
    );
    assert.deepEqual(
      got.errors.map((text) => /took more than 200 ms at one stroke, so (.*)/.exec(text)[1]).sort(),
      ['it starts again with nothing kept', 'this event is left out', 'this event is left out'],
    );
  });

  it('goes back to long texts that came too fast to be saved', async () => {
    const streams = [...'abcdef'].map((name) => `A#keepall ${name}`).join();
    const sum = [...'abcdef'].map((name) => `${name}.value`).join('+');
    const query = `select count(*) as n, first(note) as oldest from T#length(3);
      select * from B unidirectional, ${streams} where ${sum} < 0`;
    const got = await start(query, { timeLimit: '200ms', keep: false });
    const note = (index) => `${index}`.padEnd(5000, '.');
    const text = (index) => ({ topic: 'T', payload: { note: note(index) } });
    send(...Array.from({ length: 30 }, () => ({ topic: 'A', payload: 1 })));
    send(...Array.from({ length: 1000 }, (_, index) => text(index)));
    await until(() => got.out.length === 1000);
    send({ topic: 'B', payload: 1 }, text(1000));
    await until(() => got.out.length === 1001 && got.errors.length > 0);
    assert.deepEqual(got.out.at(-1).payload, { n: 3, oldest: note(998) });
    assert.match(got.errors.join(), /^[^,]*, so this event is left out$/);
  });

  for (const query of ['select count(a) as n from E', 'select count(a) as n from pattern [every a=E]']) {
    it(`keeps its state when an event cannot be read, in ${query}`, async () => {
      const got = await start(query, { eventType: 'E' });
      // Only once, as Node-RED copies the message for Catch nodes.
      let reads = 0;
      const faulty = Object.defineProperty(new URLSearchParams(), 'b', {
        enumerable: true,
        get: () => reads++ || assert.fail('no value'),
      });
      send({ payload: { a: 1 } }, { payload: { a: [faulty] } }, { payload: { a: 1 } });
      await until(() => got.out.length === 2 && got.errors.length > 0);
      assert.deepEqual(payloads(got.out), [{ n: 1 }, { n: 2 }]);
      assert.match(got.errors.join(), /cannot be read \(no value\), so it is left out$/);
    });
  }

  describe('with an event time far ahead', () => {
    const [MINUTE, HOUR] = [60_000, 3_600_000];
    const query = 'select count(*) as n from R#time(1 min) where ok';
    const stream = (from) =>
      Array.from({ length: 60 }, (_, index) => ({
        ...at(from + index * 10_000, { ok: true }),
        isRight: true,
      }));
    const counts = [1, 2, 3, 4, 5, ...Array(55).fill(6)];

    for (const [name, from] of [
      ['the last ten minutes', Date.now() - 10 * MINUTE],
      ['history', Date.UTC(2020, 0)],
    ] as const) {
      for (const [place, wrong] of [
        [0, 1],
        [1, 1],
        [30, 3],
      ]) {
        it(`gives the same rows for ${name}, with ${wrong} wrong after ${place} right`, async () => {
          const got = await start(query, { clock: 'event' });
          send(...stream(from).toSpliced(place, 0, ...Array(wrong).fill(at(from + 2 * HOUR, { ok: false }))));
          const rows = () => got.out.filter(({ isRight }) => isRight);
          await until(() => rows().length === 60);
          assert.deepEqual(
            payloads(rows()).map(({ n }) => n),
            counts,
          );
          assert.equal(
            loggedWarnings().filter((text) => /ahead of the events around it/.test(text)).length,
            1,
          );
        });
      }
    }

    it('can drop it, and believes a gap that later events bear out, or that nothing follows', async () => {
      const got = await start('select * from R', { clock: 'event', late: 'drop' });
      const times = [0, 1000, 5 * HOUR, 2000, 9 * HOUR, 9 * HOUR + 1, 900 * HOUR];
      send(...times.map((time) => at(time)));
      await until(() => got.out.length === 6);
      assert.deepEqual(
        got.out.map(({ time }) => time),
        times.toSpliced(2, 1),
      );
      assert.match(got.errors.join(), /this event is 4 h.* ahead of the events around it, so it is dropped$/);
    });

    it('says when a stream has gone back', async () => {
      const got = await start('select * from R', { clock: 'event' });
      send(at(HOUR), at(HOUR + 1), ...Array.from({ length: 100 }, (_, time) => at(time)));
      await until(() => got.out.length === 102);
      await until(() => /100 events in a row are late.*send msg.reset/.test(loggedWarnings().join()));
    });
  });
});

describe('the epl node in a headless run', () => {
  const query =
    'select a.topic as quiet from pattern [every a=R -> (timer:interval(2 hours) and not R(topic = a.topic))]';
  const run = runnerFor([
    ...flowOf(node('watch', 'shakedown-epl', { query }, ['alarm']), node('alarm', 'debug')),
    ...JSON.parse(fs.readFileSync(fromRoot('examples/Query a stream.json'), 'utf8')),
  ]);

  it('runs on the virtual clock', async () => {
    const beat = (time, topic) => ({ time, channel: 'watch', data: { topic, payload: 1 } });
    const { trace, errors } = await run([
      beat(0, 'a'),
      beat(1000, 'b'),
      beat(7_199_999, 'a'),
      { time: 7_201_000 },
    ]);
    assert.deepEqual(errors, []);
    assert.deepEqual(
      trace.map(({ time, data }) => [time, data.payload]),
      [[7_201_000, { quiet: 'b' }]],
    );
  });

  it('runs the example', async () => {
    const { payloads: rows } = await run(undefined, { until: 4000 });
    const mean = (20 + 21 + 24 + 26) / 4;
    assert.deepEqual(rows, [{ mean }, { room: 'kitchen', mean }]);
  });
});
