import assert from 'node:assert/strict';
import fc from 'fast-check';
import { domainsOf, Generation, scenarioLines } from '../../../lib/generate';
import { distinct, eventsOf, read, withFields } from './support';

const term = (path, operator, value) => ({ path: path.split('.'), operator, value });
const hintsOf = (conditions, rest = {}) => ({
  inputs: [],
  constants: [],
  durations: [],
  counts: [],
  conditions: conditions.map((terms) => ({ terms })),
  ...rest,
});
const aimed = (fields, conditions, count = 60, rest = {}) =>
  eventsOf(withFields(fields, count), { hints: hintsOf(conditions, rest) });
const WIDE = '<field name="t" type="Float" min="-100000" max="100000" precision="1"/>';
const assertHas = (values, wanted) =>
  assert.deepEqual(
    wanted.filter((value) => !values.includes(value)),
    [],
  );

describe('aiming values at conditions', () => {
  it('hits each boundary and its neighbours, stays in range, and leaves some events free', () => {
    const operator = fc.constantFrom('=', '!=', '<', '<=', '>', '>=');
    fc.assert(
      fc.property(
        fc.integer({ min: -999_999, max: 999_999 }),
        operator,
        fc.integer({ min: 5, max: 40 }),
        (tenths, how, count) => {
          const values = aimed(WIDE, [[term('t', how, tenths / 10)]], count).map(({ t }) => t);
          assertHas(
            values,
            [tenths - 1, tenths, tenths + 1].map((near) => near / 10),
          );
          assert.ok(values.every((t) => Math.abs(t) <= 100000 && t === Number(t.toFixed(1))));
          assert.ok(values.some((t) => Math.abs(t - tenths / 10) > 1));
        },
      ),
      { seed: 1 },
    );
  });

  it('meets all the terms of a condition at once, while one field is on a boundary', () => {
    const fields = `${WIDE}<optionalfields><field name="id" type="Integer" min="0" max="999999"/></optionalfields>`;
    const events = aimed(fields, [[term('t', '>', 5), term('t', '<', 6), term('id', '=', 77)]]);
    assertHas(
      events.filter(({ id }) => id === 77).map(({ t }) => t),
      [4.9, 5, 5.1, 5.9, 6, 6.1],
    );
    assertHas(
      events.filter(({ t }) => t > 5 && t < 6).map(({ id }) => id),
      [76, 77, 78],
    );
  });

  it('takes the two sides of a boundary that the precision cannot hit', () =>
    assertHas(
      aimed(WIDE, [[term('t', '>', 0.25)]]).map(({ t }) => t),
      [0.2, 0.3],
    ));

  it('meets a condition for longer than a window holds', () => {
    const events = aimed(WIDE, [[term('t', '=', 1)]], 100, { counts: [10] });
    assert.match(events.map(({ t }) => (t === 1 ? 'y' : 'n')).join(''), /y{11}/);
  });

  it('aims text, quoted numbers and Longs', () => {
    const fields = `<field name="tag" type="ComplexType"><attribute type="String" value="FZ-"/><attribute type="Alphanumeric" length="8"/></field>
      <field name="q" type="Float" quotes="true" min="0" max="9999" precision="2"/>
      <field name="big" type="Long" min="0" max="2000000000000000000"/>`;
    const events = aimed(fields, [
      [term('tag', '=', 'FZ-0000000B')],
      [term('tag', 'starts', 'FZ-AB'), term('tag', 'ends', '99')],
      [term('tag', 'contains', 'HELLO')],
      [term('q', '>=', 20)],
      [term('big', '>', { $bigint: '1300000000000000001' })],
    ]);
    const tags = events.map(({ tag }) => tag);
    assertHas(tags, ['FZ-0000000A', 'FZ-0000000B', 'FZ-0000000C']);
    assert.ok(tags.every((tag) => /^FZ-\w{8}$/.test(tag)));
    assert.ok(tags.some((tag) => /^FZ-AB.*99$/.test(tag)) && tags.some((tag) => tag.includes('HELLO')));
    assertHas(
      events.map(({ q }) => q),
      ['19.99', '20.00', '20.01'],
    );
    assertHas(
      events.map(({ big }) => big.$bigint),
      ['1300000000000000000', '1300000000000000001', '1300000000000000002'],
    );
  });

  it('keeps dependent and injected fields in step with an aimed one', () => {
    const options = (prefix) =>
      Array.from({ length: 500 }, (_, n) => `<attribute type="String" value="${prefix}${n}"/>`).join('');
    const fields = `<field name="a" type="ComplexType" dependence="true" injectable="true">${options('a')}</field>
      <field name="b" type="ComplexType" dependence="a">${options('b')}</field>
      <field name="c" type="ComplexType"><inject name="a"/></field>`;
    const events = aimed(fields, [[term('b', '=', 'b77')], [term('c.a', '=', 'a5')]]);
    assertHas(
      events.map(({ a }) => a),
      ['a77', 'a5'],
    );
    assert.ok(events.every(({ a, b, c }) => a.slice(1) === b.slice(1) && c.a === a));
  });

  it('says what it cannot aim at, and goes as near as it may', () => {
    const hints = hintsOf([[term('t', '>', 200000)], [term('humidity', '<', 3)]]);
    const generation = new Generation(read(withFields(WIDE)), { hints });
    assert.match(
      generation.warnings.join('\n'),
      /no value .* meets t > 200000\nnothing is aimed at humidity/,
    );
    assert.equal(distinct([...generation.mixed()].map(({ event }) => event.t)).at(-1), 100000);
    assert.match(
      new Generation(read(withFields(WIDE, 2)), { hints: hintsOf([[term('t', '>', 1)]]) }).warnings[0],
      /takes 5 events of "E"/,
    );
  });

  it('aims a JSON Schema past the range that it draws from, and never breaks it', () => {
    const schema = {
      type: 'object',
      required: ['n'],
      properties: { n: { type: 'integer', minimum: 0, not: { const: 5001 } } },
    };
    const values = eventsOf(schema, { hints: hintsOf([[term('n', '>', 5000)]]) }).map(({ n }) => n);
    assertHas(values, [4999, 5000]);
    assert.ok(values.some((n) => n > 5001) && !values.includes(5001));
    assert.ok(domainsOf(read(schema))[0].allows(['n'], 123456));
  });

  describe('with several ways in', () => {
    const inputs = [
      { example: { topic: 'hall', payload: { t: 0 } } },
      { channel: 'door', example: { payload: 'open' } },
    ];
    const conditions = [
      { input: 0, terms: [term('payload.t', '=', 1)] },
      { input: 1, terms: [term('t', '=', 2)] },
    ];
    const linesOf = (fields, options = {}) => [
      ...scenarioLines(
        new Generation(read(withFields(fields)), {
          hints: { ...hintsOf([]), inputs, conditions },
          flat: false,
          ...options,
        }),
      ),
    ];

    it('takes the one that reads these fields, and its conditions only', () => {
      const lines = linesOf(WIDE);
      assert.deepEqual(JSON.parse(JSON.stringify(lines[0])), {
        time: 0,
        data: { topic: 'hall', payload: { t: 1 } },
      });
      assert.ok(!lines.some(({ data }) => data.payload.t === 2));
    });

    it('takes the one that is named, and asks when it cannot tell', () => {
      assert.deepEqual(linesOf(WIDE, { channel: 'door' })[0], {
        time: 0,
        channel: 'door',
        data: { payload: { t: 2 } },
      });
      assert.throws(() => linesOf('<field name="x" type="Float"/>'), /--topic "hall", or --channel "door"/);
    });
  });
});
