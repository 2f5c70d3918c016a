import assert from 'node:assert/strict';
import { runInNewContext } from 'node:vm';
import { rowToJson } from '../../../../lib/subjects/epl/json';
import { eventReader } from '../../../../lib/subjects/epl/schemas';
import { expressionOn, typeOf } from './expression-support';

const SCHEMAS = `create schema Stop(kg double);
  create schema E(id string, n int, ns long, ok boolean, stops Stop[])`;

describe('EPL schemas', () => {
  const read = eventReader(typeOf(SCHEMAS));

  it('warns once of events that have none of the declared properties', () => {
    const warnings = [];
    const wary = eventReader(typeOf(SCHEMAS), (message) => warnings.push(message));
    [{ id: 'a', other: 1 }, {}, { value: 1, topic: 't' }, { value: 2 }].forEach(wary);
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /none of its properties \(id, n, ns, ok, stops\).* it has value, topic$/);
  });

  it('converts what loses nothing', () => {
    const event = read({
      id: 7,
      n: '12',
      ns: { $bigint: '1300000000000000001' },
      ok: 1,
      stops: [{ kg: '2.5' }, { kg: '' }],
    });
    assert.deepEqual(event, {
      id: '7',
      n: 12,
      ns: 1300000000000000001n,
      ok: true,
      stops: [{ kg: 2.5 }, { kg: null }],
    });
    assert.equal(read(runInNewContext('({ ns: new Date(5000) })')).ns, 5000);
  });

  for (const [data, message] of [
    [{ n: 2.5 }, 'E.n is declared as int, but is 2.5; declare it as double'],
    [{ n: 2 ** 31 }, 'E.n is declared as int, but is 2147483648; declare it as long'],
    [{ stops: [{ kg: 1 }, { kg: 'full' }] }, 'E.stops[1].kg is declared as double, but is "full"'],
    [{ stops: {} }, 'E.stops is declared as Stop[], but is an object'],
    ['21.5', 'an event of type E must be an object, but is "21.5"'],
  ] as const) {
    it(`says: ${message}`, () => assert.throws(() => read(data), { name: 'InputError', message }));
  }

  it('shares nothing with the data', () => {
    const data = { id: 'a', stops: [{ kg: 1 }] };
    const events = [read(data), eventReader(typeOf())(data)];
    data.stops[0].kg = 2;
    for (const event of events) assert.deepEqual(event.stops, [{ kg: 1 }]);
  });

  it('keeps undeclared properties for dynamic names, and out of the row', () => {
    assert.equal(expressionOn('rssi?', SCHEMAS).on({ rssi: -60 }), -60);
    assert.equal(expressionOn('exists(n?)', SCHEMAS).on({ id: 'a' }), false);
    assert.deepEqual(Object.keys(rowToJson(read({ rssi: -60 }))), ['id', 'n', 'ns', 'ok', 'stops']);
  });

  it('refuses data that contains itself, or that stands for a vast tree', () => {
    const loop = { self: {} };
    loop.self = loop;
    const vast = Array.from({ length: 40 }).reduce((inner) => [inner, inner], 0);
    assert.throws(() => eventReader(typeOf())(loop), /^InputError: E\.self contains itself/);
    assert.throws(() => read({ vast }), /E\.vast makes the event hold more than 1000000 values/);
  });

  it('takes any name for an ordinary one', () => {
    const reader = eventReader(
      typeOf('create schema E(__proto__ int, constructor int, `"]; throw 1; //` int)'),
    );
    const text = '{"__proto__":1,"constructor":2,"\\"]; throw 1; //":3}';
    assert.equal(JSON.stringify(rowToJson(reader(JSON.parse(text)))), text);
    assert.deepEqual(Object.values(reader({})), [null, null, null]);
  });

  it('inherits and copies properties, but has only the first as a supertype', () => {
    const type = typeOf(
      'create schema A(a int); create schema B(b int) inherits A; create schema C(c int); create schema E(e int) inherits B copyfrom C',
    );
    assert.deepEqual([...type.properties.keys()], ['a', 'b', 'c', 'e']);
    assert.deepEqual(
      type.supertypes.map(({ name }) => name),
      ['B', 'A'],
    );
    assert.throws(
      () => typeOf('create schema A(a int); create schema E(a string) inherits A'),
      /both int and string/,
    );
  });

  it('writes what JSON lacks', () => {
    assert.deepEqual(rowToJson({ a: NaN, b: [-Infinity, -0], c: 2n ** 60n }), {
      a: 'NaN',
      b: ['-Infinity', 0],
      c: { $bigint: '1152921504606846976' },
    });
  });
});
