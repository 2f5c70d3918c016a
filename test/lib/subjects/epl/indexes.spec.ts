// Indexes begin to work only when much is kept, so these runs are long, and are set against a plain search.
import assert from 'node:assert/strict';
import fc from 'fast-check';
import { createEngine } from '../../../../lib/subjects/epl';

const SCHEMAS = 'create schema A(id string, v double); create schema B(id string, v double);';
const tenths = fc.integer({ min: -60, max: 60 }).map((value) => value / 10);
const readings = (seed, value: fc.Arbitrary<unknown> = fc.option(tenths, { freq: 20 })) =>
  fc.sample(
    fc.record({ type: fc.constantFrom('A', 'B'), id: fc.nat(70).map((key) => `k${key}`), v: value }),
    { seed, numRuns: 900, unbiased: true },
  );

/** The rows that each event gives. An event comes each millisecond. */
function rowsOf(text, events) {
  let rows: object[] = [];
  const engine = createEngine(
    { name: 'module.epl', text },
    { onRows: (_, inserted) => rows.push(...inserted), onError: (message) => assert.fail(message) },
  );
  return events.map(({ type, id, v }, time) => {
    rows = [];
    engine.advance(time);
    if (engine.eventTypes.includes(type)) engine.send(type, { id, v });
    return rows;
  });
}

/** What `expect` makes of each A and of the last `length` Bs before it. */
const forEachA = (events, length, expect) =>
  events.map((event, place) =>
    event.type === 'A'
      ? expect(
          event,
          events
            .slice(0, place)
            .filter(({ type }) => type === 'B')
            .slice(-length),
        )
      : [],
  );

for (const [schemas, how] of [
  [SCHEMAS, 'with schemas'],
  ['', 'with no schema'],
]) {
  describe(`EPL's indexes, ${how}`, () => {
    it('give an event to each of many filters whose range holds it', () => {
      const bounds = fc.sample(fc.tuple(tenths, tenths), { seed: 1, numRuns: 90, unbiased: true });
      const filters = bounds.flatMap(([one, other]) => [
        [`v between ${one} and ${other}`, (v) => v >= Math.min(one, other) && v <= Math.max(one, other)],
        [`v > ${one}`, (v) => v > one],
        [`${other} >= v`, (v) => v <= other],
      ]);
      const events = readings(2)
        .slice(0, 200)
        .map((event) => ({ ...event, type: 'A' }));
      const text = filters.map(([condition], n) => `select ${n} as n from A(${condition})`).join(';');
      const found = rowsOf(schemas + text, events).map((rows) =>
        rows.map(({ n }) => n).sort((a, b) => a - b),
      );
      const holding = (v) => filters.flatMap(([, holds], n) => (v !== null && holds(v) ? n : []));
      assert.deepEqual(
        found,
        events.map(({ v }) => holding(v)),
      );
    });

    it('end each partial match whose threshold is passed, once, from the lowest threshold', () => {
      const events = readings(3, tenths);
      let waiting: number[] = [];
      const expected = events.map(({ type, v }) => {
        if (type === 'A') waiting.push(v);
        const passed = type === 'A' ? [] : waiting.filter((earlier) => v > earlier + 7);
        waiting = waiting.filter((earlier) => !passed.includes(earlier));
        return passed.sort((a, b) => a - b).map((earlier) => ({ earlier }));
      });
      assert.ok(waiting.length > 100);
      const text = 'select a.v as earlier from pattern [every a=A -> B(v > a.v + 7)]';
      assert.deepEqual(rowsOf(schemas + text, events), expected);
    });

    for (const [condition, holds] of [
      ['b.v between a.v + 1 and a.v', (a, b) => b >= a && b <= a + 1],
      ['b.v > a.v and a.v + 0.5 >= b.v', (a, b) => b > a && b <= a + 0.5],
      ['b.v < a.v - 9', (a, b) => b < a - 9],
    ]) {
      it(`join on ${condition}, in ascending order`, () => {
        const events = readings(4);
        const text = `select b.id as id, b.v as v from A a unidirectional, B#length(150) b where ${condition}`;
        const expected = forEachA(events, 150, (a, window) =>
          window
            .filter((b) => a.v !== null && b.v !== null && holds(a.v, b.v))
            .sort((one, other) => one.v - other.v)
            .map(({ id, v }) => ({ id, v })),
        );
        assert.deepEqual(rowsOf(schemas + text, events), expected);
      });
    }

    it('search a range among events that leave out of turn', () => {
      const events = readings(5, tenths);
      const text = 'select (select count(*) from B#unique(id) b where b.v >= a.v) as n from A a';
      const expected = forEachA(events, Infinity, (a, all) => [
        { n: [...new Map(all.map(({ id, v }) => [id, v])).values()].filter((v) => v >= a.v).length },
      ]);
      assert.deepEqual(rowsOf(schemas + text, events), expected);
    });

    it('answer "in" and "not in" with three values', () => {
      const events = readings(6);
      const text =
        'select v in (select v from B#length(20)) as yes, v not in (select v from B#length(20)) as no from A';
      const expected = forEachA(events, 20, ({ v }, window) => {
        const values = window.map((b) => b.v);
        const unknown = values.length > 0 && (v === null || (!values.includes(v) && values.includes(null)));
        return [unknown ? { yes: null, no: null } : { yes: values.includes(v), no: !values.includes(v) }];
      });
      assert.deepEqual(rowsOf(schemas + text, events), expected);
    });

    it('give the oldest of the greatest as maxby, whether or not events leave in turn', () => {
      const events = readings(7, fc.nat(12)).map((event) => ({ ...event, type: 'A' }));
      const kept = {
        'length(30)': (all) => all.slice(-30),
        'unique(id)': (all) =>
          all.filter((event, place) => all.findLastIndex(({ id }) => id === event.id) === place),
      };
      for (const [window, keep] of Object.entries(kept)) {
        const expected = events.slice(0, 300).map((_, place) => [
          {
            id: keep(events.slice(0, place + 1)).reduce((best, event) => (event.v > best.v ? event : best))
              .id,
          },
        ]);
        assert.deepEqual(
          rowsOf(`${schemas} select maxby(v).id as id from A#${window}`, events.slice(0, 300)),
          expected,
        );
      }
    });
  });
}

describe("EPL's short ways", () => {
  const anything = fc.oneof(
    { weight: 30, arbitrary: fc.nat(9) },
    { weight: 1, arbitrary: fc.constantFrom('3', '4.0', '07', 'true', true, false, null) },
  );

  for (const [short, long] of [
    [
      'v in (select v from B#length(5)) as x from A',
      'v in (select v from B#length(5) where true) as x from A',
    ],
    [
      'a.id as id from pattern [every a=A -> (not B(id = a.id) and timer:interval(90 msec))]',
      'a.id as id from pattern [every a=A -> (not (B(id = a.id) where timer:within(1 day)) and timer:interval(90 msec))]',
    ],
  ]) {
    it(`give the rows of the long way for ${short}`, () => {
      const events = readings(8, anything);
      const expected = rowsOf(`select ${long}`, events);
      assert.ok(expected.flat().length > 100);
      assert.deepEqual(rowsOf(`select ${short}`, events), expected);
    });
  }

  it('test every event of a range while some hold their numbers as text', () => {
    const events = readings(
      9,
      fc.oneof({ weight: 60, arbitrary: fc.nat(9) }, { weight: 1, arbitrary: fc.constant('7') }),
    );
    const text = 'select (select count(*) from B#length(40) b where b.v > a.v + 0) as n from A a';
    const expected = forEachA(events, 40, (a, window) => [
      { n: window.filter((b) => Number(b.v) > Number(a.v)).length },
    ]);
    assert.deepEqual(rowsOf(text, events), expected);
  });

  it('join an event to itself once, if a later type inherits from both streams', () => {
    const text = `${SCHEMAS} select a.v as a, b.v as b from A#lastevent a, B#lastevent b; create schema C() inherits A, B`;
    const events = [1, 2].map((v) => ({ type: 'C', id: 'k', v }));
    assert.deepEqual(rowsOf(text, events), [[{ a: 1, b: 1 }], [{ a: 2, b: 2 }]]);
  });
});
