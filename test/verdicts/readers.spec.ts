import assert from 'node:assert/strict';
import { once } from 'node:events';
import path from 'node:path';
import fc from 'fast-check';
import WebSocket from 'ws';
import * as library from '../../app';
import { Config } from '../../app/options/config';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { checkZone, readScenario, scenarioSettings } from '../../lib/base/events/scenario';
import { mergeSettings } from '../../lib/base/events/settings';
import { readTrace } from '../../lib/base/events/trace';
import { splitLines } from '../../lib/base/input/files';
import { parseExactJson } from '../../lib/base/input/json';
import { asNumbers, jsonAsWritten, jsonForExactReader } from '../../lib/base/input/long-integer';
import { generatedText, Generation, readDefinition } from '../../lib/generate';
import { inferDefinition } from '../../lib/generate/infer';
import { importRecording, scenarioText } from '../../lib/import';
import { FieldRules } from '../../lib/kernel/comparison/field-rules';
import { parseSpecification } from '../../lib/spec';
import { loadEngine } from '../../lib/spec/engines';
import { expandRules } from '../../lib/spec/templates';
import { checkLog } from '../../lib/spec/log/check';
import { readSpecification } from '../../lib/spec/templates';
import { request, useMonitors, valves } from '../monitor/support';
import { flowOf, fn, node, runnerFor } from '../support/flows';
import { folderWith } from '../support/paths';

// Both are nearest to the number that prints as ROUNDED.
const [A, B, ROUNDED] = ['5149013120456789001', '5149013120456789002', '5149013120456789000'];

const fileWith = (name, text) => path.join(folderWith({ [name]: text }), name);
const textOf = (...lines) => ({ name: 'scenario', text: lines.join('\n') });

function imported(name, text, options = {}) {
  const { lines, warnings } = importRecording({ name, text }, { channel: 'motion', ...options });
  return { name: 'scenario', text: [...scenarioText(lines)].join(''), warnings };
}

describe('integers past 2^53', () => {
  it("stay exact in a rule that a node's form saved", () => {
    const event = { name: 'tag', value: { $bigint: '5149013120456789001' } };
    assert.match(expandRules([{ type: 'heartbeat', event, every: '1s' }]), /value:5149013120456789001\b/);
  });

  it('are read with every digit, and all else as JSON.parse reads it', () => {
    const long = fc.bigInt({ min: -(10n ** 25n), max: 10n ** 25n });
    const key = fc.constantFrom('a', 'b', '0', '__proto__', 'value', `"${A}"`);
    const { written } = fc.letrec((tie) => ({
      written: fc.oneof(
        { maxDepth: 4 },
        long.map(String),
        long.map((digits) => JSON.stringify(`":${digits},\\`)),
        fc.constantFrom(
          'null',
          'true',
          '0.30000000000000004',
          '9007199254740991',
          '9007199254740993',
          '1e+21',
        ),
        fc.array(tie('written'), { maxLength: 4 }).map((items) => `[${items.join()}]`),
        fc
          .uniqueArray(fc.tuple(key, tie('written')), { selector: ([name]) => name })
          .map((pairs) => pairs.toSorted(([a], [b]) => Number(b === '0') - Number(a === '0')))
          .map((pairs) => `{${pairs.map(([name, value]) => `${JSON.stringify(name)}:${value}`).join()}}`),
      ),
    }));
    fc.assert(
      fc.property(written, (text: string) => {
        const value = parseExactJson(text, 'file');
        assert.equal(jsonAsWritten(value), text);
        assert.deepEqual(asNumbers(value), JSON.parse(text));
        const numbers = JSON.parse(text);
        assert.deepEqual(parseExactJson(jsonForExactReader(numbers), 'file'), numbers);
      }),
      { seed: 17, numRuns: 500 },
    );
  });

  it('count the last of two properties with one name', () => {
    for (const [first, last] of [
      [A, B],
      [A, '1'],
      [`{"id":${A}}`, 'null'],
      [`[${A}]`, '"text"'],
      [A, '5.149013120456789e18'],
    ]) {
      const value = parseExactJson(`{"id":${first},"id":${last},"other":${A}}`, 'file');
      assert.equal(jsonAsWritten(value), `{"id":${last.includes('e18') ? ROUNDED : last},"other":${A}}`);
    }
  });

  for (const name of ['fast', 'prolog'] as const) {
    describe(`in a log, on the ${name} engine`, () => {
      async function verdict(text, ...lines) {
        const specification = parseSpecification({ name: 'spec.rml', text });
        const engine = await loadEngine(name);
        return checkLog(specification, splitLines([lines.join('\n')], 'log'), { file: 'log', engine })
          .verdict;
      }

      it('tell devices apart', async () => {
        const text = `open(id) matches {open:id}; close(id) matches {close:id};
          Main = {let id; open(id) (close(id) | Main)}?;`;
        assert.equal(await verdict(text, `{"open":${A}}`, `{"close":${B}}`), 'violated');
        assert.equal(await verdict(text, `{"open":${A}}`, `{"close":${ROUNDED}}`), 'violated');
        assert.equal(await verdict(text, `{"open":${A}}`, `{"close":{"$bigint":"${A}"}}`), 'accepted');
        assert.equal(await verdict(text, `{"open":${A}}`, `{"open":${B}}`, `{"close":${A}}`), 'pending');
        // A flow's number has lost its last digits, so it may be either.
        assert.equal(await verdict(text, `{"open":${A}}`, '{"close":5.149013120456789e18}'), 'accepted');
      });

      it('match literals exactly', async () => {
        for (const type of [
          `e matches {id:${A}}`,
          `e matches {id:${A} | 1}`,
          `e matches {id:x} with x == ${A}`,
        ]) {
          assert.equal(await verdict(`${type}; Main = e;`, `{"id":${A}}`), 'accepted', type);
          assert.equal(await verdict(`${type}; Main = e;`, `{"id":${B}}`), 'violated', type);
        }
      });

      it('equal the text that spells them', async () => {
        const text = `e matches {id:x} with x == ${A}; Main = e;`;
        assert.equal(await verdict(text, `{"id":"${A}"}`), 'accepted');
        assert.equal(await verdict(text, `{"id":"${B}"}`), 'violated');
      });

      it('work as numbers in guards', async () => {
        const guard = 'b - a == 1 && b > a && a > 1000 && a / 1000000000000000000 < 5.2 && abs(-a) > 1';
        const text = `e matches {a:a, b:b} with ${guard}; Main = e;`;
        assert.equal(await verdict(text, `{"a":${A},"b":${B}}`), 'accepted');
        assert.equal(await verdict(text, `{"a":${B},"b":${A}}`), 'violated');
      });
    });
  }

  it('stay exact in YAML rules', () => {
    const rules = `rules:\n  - {type: range, event: {where: {id: ${A}}}, field: reading, max: ${A}}`;
    const specification = parseSpecification(readSpecification(fileWith('rules.yaml', rules)));
    const verdict = (id, reading) =>
      checkLog(specification, [{ text: `{"id":${id},"reading":${reading}}`, number: 1 }], { file: 'log' })
        .verdict;
    assert.deepEqual([verdict(A, A), verdict(A, B), verdict(B, B)], ['accepted', 'violated', 'accepted']);
  });

  it('stay exact in variables of the config file and of a scenario', () => {
    const config = new Config(fileWith('shakedown.yaml', `env: {CHAT: ${A}}\nglobalContext: {id: ${A}}`));
    const { env, globalContext } = config.optionsFor('run', 'cli');
    assert.deepEqual([env, globalContext], [{ CHAT: A }, { id: Number(A) }]);
    const scenario = textOf(`{"time":0,"control":{"settings":{"env":{"CHAT":${A}}}}}`);
    assert.deepEqual(scenarioSettings(scenario, DEFAULT_SETTINGS).env, { CHAT: A });
  });

  it('stay exact in an import, where a time in nanoseconds is still a time', () => {
    const row = `{"time":1719865800000000001,"id":${A}}`;
    const line = (id) =>
      `{"time":"2024-07-01T20:30:00.000Z","channel":"motion","data":{"payload":{"id":${id}}}}\n`;
    assert.equal(imported('a.json', `[${row}]`).text, line(A));
    assert.equal(imported('a.jsonl', `${row}\n${row}`).text, line(A).repeat(2));
    assert.equal(imported('a.csv', `time,id\n1719865800000000001,-${A}`).text, line(`"-${A}"`));
    assert.equal(imported('a.json', `[${row.replace(A, `${A}.0`)}]`).text, line(A));
    for (const id of [`${A}.0`, '5,149,013,120,456,789,001'])
      assert.equal(imported('a.csv', `time,id\n1719865800000000001,"${id}"`).text, line(`"${id}"`));
    const scenario = `{"time":0,"channel":"motion","data":{"plain":${A},"tag":{"$bigint":"${A}"}}}\n`;
    assert.equal(imported('a.jsonl', scenario).text, scenario);
  });

  it('stay exact in generated events', () => {
    const { lines } = importRecording({ name: 'a.json', text: `[{"time":0,"id":${A}}]` }, { channel: 'c' });
    const schemas = [`{"enum":[${A}]}`, `{"type":"integer","minimum":${A},"maximum":${A}}`].map(
      (id) => `{"type":"object","required":["id"],"properties":{"id":${id}}}`,
    );
    for (const text of [inferDefinition(lines, 'a.json').text, ...schemas]) {
      const generation = new Generation(readDefinition({ name: 'definition', text }), {});
      assert.match([...generatedText(generation, 'scenario')].join(''), new RegExp(`"id":${A}\\}`));
    }
  });

  it('stay exact in a query', async () => {
    const scenario = fileWith(
      's.jsonl',
      [A, B].map((id) => `{"time":0,"channel":"R","data":{"id":${id}}}\n`).join(''),
    );
    const { trace } = await library.run(fileWith('q.epl', `select * from R where id > ${A}L`), scenario);
    assert.deepEqual(
      trace.map(({ data }) => data),
      [{ id: BigInt(B) }],
    );
  });

  it('tell the contexts of an adaptive test apart', () => {
    const tests = `tests:\n  - {name: t, measure: v, lower: 0, upper: 9, context: id, when: {id: [${A}, ${B}]}}`;
    const lines = [A, B, ROUNDED].map((id) => `{"time":0,"data":{"id":${id},"v":1}}\n`);
    const { events } = library.adapt(fileWith('tests.yaml', tests), fileWith('s.jsonl', lines.join('')));
    assert.deepEqual(
      events.map(({ data }) => data.context),
      [A, B],
    );
  });

  it('are compared with an approved trace by the digits that it has', () => {
    const differs = (approved, actual, settings = {}) => {
      const [{ data }] = readTrace(fileWith('trace', `{"time":0,"channel":"c","data":${approved}}`));
      return new FieldRules(settings).firstDifference('c', { id: data }, { id: actual }) !== undefined;
    };
    assert.equal(differs(ROUNDED, Number(A)), false);
    assert.equal(differs(ROUNDED, { $bigint: A }), false);
    assert.equal(differs(A, { $bigint: A }), false);
    assert.equal(differs(A, { $bigint: B }), true);
    assert.equal(differs(A, Number(A)), true);
    assert.equal(differs(A, { $bigint: B }, { tolerance: { id: 1 } }), false);
    assert.equal(differs(A, { $bigint: B }, { tolerance: { id: 0.5 } }), true);
  });

  describe('in the monitor service', () => {
    const start = useMonitors();
    const specifications = [valves('1h')];
    const event = (name, id) => `{"event":"${name}","id":${id}}`;

    it('stay exact over HTTP, a restart and a WebSocket', async () => {
      const data = folderWith();
      const first = await start({ specifications, data });
      await first.post('/check-events', `${event('open', A)}\n${event('open', 1)}`);
      await first.close();
      const { url } = await start({ specifications, data });
      const refusal = await request(`${url}/check-event`, { method: 'POST', body: event('close', B) });
      assert.equal(refusal.body.error, true);
      assert.ok(refusal.text.includes(event('close', B)));
      const socket = new WebSocket(url.replace('http', 'ws'));
      await once(socket, 'open');
      socket.send(event('close', A));
      assert.ok(String(await once(socket, 'message')).includes(`"error":false,"event":${event('close', A)}`));
      socket.close();
    });

    it('are integers to a schema, whose list of ids is exact', async () => {
      const schemas = {
        name: 'schemas.yaml',
        text: `open: {properties: {id: {type: integer, minimum: 1, enum: [${A}]}}}`,
      };
      const monitor = await start({ specifications, schemas });
      assert.equal((await monitor.post('/check-event', event('open', A))).error, false);
      assert.match((await monitor.post('/check-event', event('open', B))).reason, /allowed values/);
    });
  });
});

describe('times with an offset', () => {
  const lineAt = (time) => JSON.stringify({ time, channel: 'motion', data: { payload: 1 } });

  it('must fit one zone, unless the user names one', () => {
    const scenario = textOf(...['2024-07-01T10:00+02:00', '2024-07-01T10:00-04:00'].map(lineAt));
    const check = (timezone) =>
      checkZone(scenario, scenarioSettings(scenario, mergeSettings(DEFAULT_SETTINGS, { timezone })));
    assert.throws(() => check(undefined), /no time zone has all the offsets.*--timezone/);
    assert.equal(check('UTC').length, 1);
  });

  it('give their zone to times that have none', () => {
    const scenario = textOf(...['2024-07-01T22:00+02:00', '2024-07-01T22:30'].map(lineAt));
    const lines = readScenario(scenario, scenarioSettings(scenario, DEFAULT_SETTINGS).timezone);
    assert.deepEqual(
      [...lines].map(({ time }) => time),
      [0, 1_800_000],
    );
    assert.match(
      imported('a.csv', 'time,v\n2024-07-01 22:00+02:00,1\n2024-07-01 22:30,1').text,
      /22:30:00.000\+02:00/,
    );
  });
});

describe('a flow', () => {
  const run = runnerFor(
    flowOf(
      node('motion', 'inject', {}, ['clock']),
      fn('clock', 'return { payload: new Date().toTimeString().slice(0, 5) };', ['out']),
      node('broker', 'mqtt-broker', { broker: 'localhost', z: undefined }),
      node('text', 'mqtt in', { topic: 'text', broker: 'broker', datatype: 'utf8' }, ['out']),
      node('json', 'mqtt in', { topic: 'json', broker: 'broker', datatype: 'json' }, ['type']),
      node('udp', 'udp in', { datatype: 'utf8' }, ['out']),
      node('fetch', 'http request', { url: 'http://example.com', method: 'GET', ret: 'txt' }, ['out']),
      fn('type', 'return { payload: typeof msg.payload.id };', ['out']),
      node('out', 'debug', { active: true, complete: 'payload' }),
    ),
  );
  const play = (scenario, written = {}) =>
    run(undefined, mergeSettings(DEFAULT_SETTINGS, written), { scenario });
  const handWritten = (times) =>
    textOf(...times.map((time) => JSON.stringify({ time, channel: 'motion', data: { payload: 1 } })));
  const csv = (times, options = {}) =>
    imported('a.csv', `time,v\n${times.map((time) => `${time},1\n`).join('')}`, options);

  it('gets the exact bytes of a long integer, and a number once they are parsed', async () => {
    const payload = `{"id":${A}}`;
    const { payloads } = await play(
      textOf(
        `{"time":0,"data":{"topic":"text","payload":${payload}}}`,
        `{"time":1,"data":{"topic":"text","payload":${A}}}`,
        `{"time":2,"channel":"udp","data":{"payload":${payload}}}`,
        `{"time":3,"channel":"fetch","control":{"reply":{"payload":${payload}}}}`,
        `{"time":4,"channel":"fetch","data":{}}`,
        `{"time":5,"data":{"topic":"json","payload":${payload}}}`,
        `{"time":6,"channel":"type","data":{"payload":${payload}}}`,
        `{"time":7,"channel":"type","data":{"payload":{"id":{"$bigint":"${A}"}}}}`,
      ),
    );
    // The request itself is in the trace, with no payload.
    assert.deepEqual(payloads, [payload, A, payload, undefined, payload, 'number', 'number', 'bigint']);
  });

  for (const times of [
    ['2024-07-01T22:30:00+02:00'],
    ['2024-07-01T22:30:00Z'],
    ['2024-07-01T22:30:00+0530'],
    ['2024-01-01T22:30:00-03:30'],
    ['2024-03-31T01:30:00+01:00', '2024-03-31T03:30:00+02:00'],
    ['2024-03-30T22:30:00+00:00', '2024-03-31T22:30:00+01:00'],
    ['2024-11-03T01:30:00-04:00', '2024-11-03T01:30:00-05:00'],
    ['2024-04-06T22:30:00+11:00', '2024-04-07T22:30:00+10:30'],
  ]) {
    it(`has the local time of ${times.join(' and ')}`, async () => {
      for (const scenario of [
        handWritten(times),
        csv(times),
        csv(times, { relative: !times[0].endsWith('Z') }),
      ]) {
        const { payloads, warnings } = await play(scenario);
        assert.deepEqual([payloads, warnings], [times.map((time) => time.slice(11, 16)), []]);
      }
    });
  }

  it('has the local time of its start, and of the zone of an import', async () => {
    assert.deepEqual((await play(handWritten([0]), { start: '2024-07-01T22:30+02:00' })).payloads, ['22:30']);
    assert.deepEqual((await play(csv(['2024-07-01 22:30'], { timezone: 'Europe/Rome' }))).payloads, [
      '22:30',
    ]);
  });

  it("runs in the user's zone, and says so if the offsets disagree", async () => {
    const times = ['2024-07-01T22:30:00+02:00'];
    const inUtc = await play(handWritten(times), { timezone: 'UTC' });
    assert.deepEqual(inUtc.payloads, ['20:30']);
    assert.match(inUtc.warnings.join(), /set to UTC, so 2024-07-01T22:30:00\+02:00 counts as 20:30/);
    assert.match(csv(times, { timezone: 'Asia/Tokyo' }).warnings.join(), /counts as 05:30/);
    for (const time of [times[0], '2024-07-01T20:30:00Z', '2024-07-01T20:30:00+00:00']) {
      const { payloads, warnings } = await play(handWritten([time]), { timezone: 'Europe/Rome' });
      assert.deepEqual([payloads, warnings], [['22:30'], []]);
    }
  });
});
