// What Esper cannot answer: modules with no schema, our own limits, and its defects. The rest is in test/cases/epl.
import assert from 'node:assert/strict';
import { rowsOf } from '../../../../bench/epl/rows';
import { createEngine } from '../../../../lib/subjects/epl';

/** The events come a second apart. */
function run(text, ...events: [string, object][]) {
  const { expected, runtimeErrors } = rowsOf(
    text,
    events.map(([channel, data], index) => ({ time: 1000 * index, channel, data })) as never,
  );
  return { rows: expected.map(({ data }) => data), errors: runtimeErrors };
}

describe('EPL tables', () => {
  it('take numbers that come as text, with no schema', () => {
    const { rows } = run(
      `create table Stats(room int primary key, total sum(double));
      into table Stats select sum(temp) as total from Room group by room;
      @name('q') select Stats[room].total as total from Ask`,
      ['Room', { room: '7', temp: '1.5' }],
      ['Room', { room: 7, temp: 2 }],
      ['Room', { room: 7, temp: 'unavailable' }],
      ['Ask', { room: '7' }],
      ['Ask', { room: 8 }],
    );
    assert.deepEqual(rows, [{ total: 3.5 }, { total: null }]);
  });

  it('refuse a second row with a key, keep the first, and go on', () => {
    const { rows, errors } = run(
      `create table Owners(id string primary key, owner string);
      create unique index ByOwner on Owners(owner);
      insert into Owners select id, owner from Claim;
      @name('q') on Ask select id, owner from Owners`,
      ['Claim', { id: 'a', owner: 'x' }],
      ['Claim', { id: 'a', owner: 'y' }],
      ['Claim', { id: 'b', owner: 'x' }],
      ['Claim', { id: 'b', owner: 'y' }],
      ['Ask', {}],
    );
    assert.deepEqual(errors, [
      'the table Owners already has a row with the key "a"; use merge',
      'the unique index ByOwner already has a row with this key',
    ]);
    assert.deepEqual(rows, [
      { id: 'a', owner: 'x' },
      { id: 'b', owner: 'y' },
    ]);
  });

  it('count their rows and kept events as retained, until they are deleted', () => {
    const text = `create schema A(id string); create schema B(id string);
      create table T(id string primary key, c count(*), w window(*) @type(A));
      on A as a merge T as t where t.id = a.id when not matched then insert select id;
      on B delete from T`;
    const engine = createEngine({ name: 'q.epl', text }, { onRows() {} });
    const empty = engine.retainedBytes;
    for (const id of ['a', 'b', 'a']) engine.send('A', { id: id.repeat(1000) });
    assert.equal(engine.retained, 2);
    assert.ok(engine.retainedBytes > empty + 2000);
    engine.send('B', {});
    assert.equal(engine.retained, 0);
  });

  it('skip nulls in a count, and never forget in countever', () => {
    const { rows } = run(
      `create schema A(k int); create schema B(k int);
      create table T(known count(distinct int), ever countever(*));
      into table T select count(distinct k) as known, countever(*) as ever from A#length(2);
      @name('q') select T as t from B`,
      ['A', { k: 1 }],
      ['A', { k: 2 }],
      ['A', { k: null }],
      ['B', {}],
    );
    assert.deepEqual(rows, [{ t: { known: 1, ever: 3 } }]);
  });
});

describe('contained events with no schema', () => {
  const gateway = { site: 'north', id: 'g', sensors: [{ id: 'a', temp: 31 }, { id: 'b', temp: 20 }, 5] };

  it('read a name in the item first, and then in the event around it', () => {
    const { rows } = run(`@name('q') select * from Gateway[select site, id from sensors where temp > 30]`, [
      'Gateway',
      gateway,
    ]);
    assert.deepEqual(rows, [{ site: 'north', id: 'a' }]);
  });

  it('pass over what is no event', () => {
    const { rows, errors } = run(
      `@name('q') select id from Gateway[sensors]`,
      ['Gateway', gateway],
      ['Gateway', { sensors: 'none' }],
    );
    assert.deepEqual([rows, errors], [[{ id: 'a' }, { id: 'b' }], []]);
  });
});

describe('declared expressions', () => {
  it("keep an argument's names apart from those of a subquery", () => {
    const { rows } = run(
      `create expression stock { wanted => (select sum(n) from Item#keepall where id = wanted) };
      @name('q') select stock(id) as n from Ask`,
      ['Item', { id: 'a', n: 1 }],
      ['Item', { id: 'b', n: 10 }],
      ['Ask', { id: 'b' }],
    );
    assert.deepEqual(rows, [{ n: 10 }]);
  });

  it('are refused if they double at each level', () => {
    const levels = Array.from(
      { length: 15 },
      (_, n) => `create expression e${n + 1} { v => e${n}(v + v + v) };`,
    );
    assert.throws(
      () => run(`create expression e0 { v => v }; ${levels.join('')} select e15(k) from A`),
      /too large/,
    );
  });
});

describe('timer:schedule', () => {
  it('goes by the calendar when it has a date', () => {
    const text = `select * from pattern [every timer:schedule(iso: 'R/2024-01-31T06:00:00Z/P1M')]`;
    const calendarOffset = Date.parse('2024-02-01T00:00:00Z');
    const engine = createEngine({ name: 'q.epl', text }, { onRows() {}, calendarOffset });
    assert.equal(engine.nextTimer(), Date.parse('2024-02-29T06:00:00Z') - calendarOffset);
  });

  it('still counts for an "and" after its last time', () => {
    const { rows } = run(
      `@name('q') select a.k as k from pattern [timer:schedule(iso: 'PT1S') and a=A(k = 3)]`,
      ['A', { k: 1 }],
      ['A', { k: 2 }],
      ['A', { k: 3 }],
    );
    assert.deepEqual(rows, [{ k: 3 }]);
  });
});

describe('hints that cannot be honoured', () => {
  for (const text of [
    "@Hint('iterate_only') select * from A",
    "@Hint('reclaim_group_aged=5') select id, count(*) from A group by id output all every 1 sec",
  ])
    it(`are refused by name: ${text}`, () =>
      assert.throws(() => run(text), /the hint \w+.* is not supported/));
});
