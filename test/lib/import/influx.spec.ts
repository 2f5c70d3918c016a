import assert from 'node:assert/strict';
import fc from 'fast-check';
import { jsonAsWritten } from '../../../lib/base/input/long-integer';
import { imported, linesOf, payloadsOf } from './support';

const at = (minute) => `2025-02-03T07:0${minute}:00.000Z`;
const ns = (minute) => `${Date.parse(at(minute))}000000`;

describe("importing InfluxDB's exports", () => {
  const table = (type, tag, ...rows) =>
    [
      '#group,false,false,true,false,false,true,true',
      `#datatype,string,long,dateTime:RFC3339,dateTime:RFC3339,${type},string,string`,
      '#default,_result,,,,,,attic',
      `,result,table,_start,_time,_value,_field,${tag}`,
      ...rows.map((row) => `,,0,2025-02-01T00:00:00Z,${row}`),
      '\r\n',
    ].join('\r\n');
  const annotated =
    table('double', 'room', `${at(0)},19.4,temp,hall`, `${at(3)},+Inf,temp,`) +
    table('boolean', 'door', `${at(1)},true,open,007`) +
    table('string', 'room', `${at(2)},"12",mode,"a,b"`);
  const fields = ['_value', '_field', 'room', 'door'];
  const readings = [
    { _value: 19.4, _field: 'temp', room: 'hall' },
    { _value: true, _field: 'open', door: '007' },
    { _value: '12', _field: 'mode', room: 'a,b' },
    { _value: { $number: 'Infinity' }, _field: 'temp', room: 'attic' },
  ].map((payload, minute) => ({ time: at(minute), data: { payload } }));

  it('gives each table of annotated CSV its own names, types and defaults, whatever flags were once needed', () => {
    for (const options of [{}, { skipBadRows: true }, { headerLine: 4, skipBadRows: true }])
      assert.deepEqual(linesOf(annotated, { fields, ...options }), readings);
  });

  it('reads the tables without their annotations too', () => {
    const bare = annotated.replace(/^#.*\r\n/gm, '');
    assert.deepEqual(linesOf(bare, { fields }).slice(0, 2), readings.slice(0, 2));
  });

  it('refuses an export that holds an error, or a value of another type', () => {
    const failed = `${annotated}#datatype,string,long\n,error,reference\n,out of memory,897\n`;
    assert.throws(() => linesOf(failed, { skipBadRows: true }), /query failed.*out of memory/);
    assert.throws(() => linesOf(table('long', 'room', `${at(0)},x,n,a`)), /:5:1: "x" in "_value" is no long/);
    assert.throws(
      () => linesOf('{"results":[{"statement_id":0,"error":"no database"}]}'),
      /query failed.*no database/,
    );
  });

  it("follows the headers of InfluxDB 1's CSV", () => {
    const text = `name,time,temp\nair,${ns(0)},19.4\nname,time,open,temp\ndoor,${ns(1)},true,7\n`;
    assert.deepEqual(payloadsOf(text), [
      { name: 'air', temp: 19.4 },
      { name: 'door', temp: 7, open: true },
    ]);
  });

  it('reads every series of a JSON answer, in one piece or in chunks', () => {
    const air = {
      name: 'air',
      tags: { room: 'hall' },
      columns: ['time', 'temp', 'rh'],
      values: [
        [at(0), 19.4, null],
        [at(2), 20, 51],
      ],
    };
    const door = { name: 'door', columns: ['time', 'open'], values: [[at(1), true]] };
    const answer = (series, more = {}) => JSON.stringify({ results: [{ statement_id: 0, series, ...more }] });
    const expected = [
      { _measurement: 'air', room: 'hall', temp: 19.4 },
      { _measurement: 'door', open: true },
      { _measurement: 'air', room: 'hall', temp: 20, rh: 51 },
    ].map((payload, minute) => ({ time: at(minute), data: { payload } }));
    const backwards = Object.fromEntries(Object.entries(air).reverse());
    for (const text of [
      answer([air, door]),
      answer([backwards, door]),
      `${answer([air], { partial: true })}\n${answer([door])}\n`,
    ]) {
      const { lines, warnings } = imported(text);
      assert.deepEqual([lines, warnings], [expected, '']);
    }
    assert.match(imported(answer([{ ...air, partial: true }])).warnings, /partial/);
    assert.throws(() => linesOf(answer([air]).slice(0, -9)), /cut short/);
  });

  it('reads line protocol, and builds a topic from its tags', () => {
    const text = `# DDL\nCREATE DATABASE home WITH NAME autogen\n# DML\nair,room=hall temp=19.4,n=9007199254740993i,ok=T ${ns(1)}\n`;
    assert.equal(
      jsonAsWritten(linesOf(text, { topic: '{_measurement}/{room}', fields: ['temp', 'n', 'ok'] })),
      `[{"time":"${at(1)}","data":{"topic":"air/hall","payload":{"temp":19.4,"n":9007199254740993,"ok":true}}}]`,
    );
    assert.throws(
      () => linesOf(`${text}air temp=1 ${ns(2)}\nair temp=warm ${ns(3)}`),
      /:6:1: this is no point/,
    );
    assert.throws(
      () => linesOf(`${text}air temp=1 ${ns(2)}`, { topic: '{room}' }),
      /:5:1: --topic: .*"room"/,
    );
  });

  it('undoes the escapes of line protocol', () => {
    const name = fc.stringMatching(/^x[a-z ,="é]{0,5}$/);
    const value = fc.oneof(
      fc.stringMatching(/^x[a-z ,="\\]{0,6}$/),
      fc.boolean(),
      fc.integer().map((n) => n / 8 + 0),
    );
    const escaped = (text, special = /[ ,=]/g) => text.replace(special, '\\$&');
    fc.assert(
      fc.property(name, name, name, name, value, (measurement, tag, tagged, field, reading) => {
        const written = typeof reading === 'string' ? `"${escaped(reading, /["\\]/g)}"` : reading;
        const text = `${escaped(measurement, /[ ,]/g)},t${escaped(tag)}=${escaped(tagged)} ${escaped(field)}=${written},n=1i ${ns(0)}`;
        assert.deepEqual(payloadsOf(text), [
          { _measurement: measurement, [`t${tag}`]: tagged, [field]: reading, n: 1 },
        ]);
      }),
      { seed: 5, numRuns: 200 },
    );
  });
});
