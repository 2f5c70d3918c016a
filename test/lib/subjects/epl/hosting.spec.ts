import assert from 'node:assert/strict';
import { createEngine } from '../../../../lib/subjects/epl';
import { rowToJson } from '../../../../lib/subjects/epl/json';

const HOUR = 3_600_000;

function start(text, options = {}) {
  const [rows, errors] = [[], []];
  const engine = createEngine(
    { name: 'module.epl', text },
    {
      onRows: ({ name }, inserted, removed) =>
        rows.push(...[...inserted, ...removed].map((row) => [engine?.time, name, rowToJson(row)])),
      onError: (message) => errors.push(message),
      ...options,
    },
  );
  return { engine, rows, errors };
}

describe('an EPL engine whose calendar is set', () => {
  const atNine = '0, 9, *, *, *, 0, "UTC"';
  const text = `
    @name('at') select current_timestamp as date from pattern [timer:at(${atNine})];
    @name('interval') select current_timestamp as date from pattern [timer:interval(10 hours)];
    @name('output') select count(*) as n from A output at (15, 9, *, *, *, 0, "UTC");
    create context Shift start (${atNine}) end after 30 min;
    @name('context') context Shift select context.startTime as since, context.endTime as till, count(*) as n
      from A output snapshot when terminated`;

  for (const isRestored of [false, true]) {
    it(`moves schedules and dates, and no durations${isRestored ? ', after a restore' : ''}`, () => {
      let run = start(text);
      run.engine.send('A', {});
      if (isRestored) run = start(text, { state: run.engine.save() });
      run.engine.calendarOffset = 3 * HOUR;
      run.engine.advance(11 * HOUR);
      assert.deepEqual(run.rows, [
        [6 * HOUR, 'at', { date: 9 * HOUR }],
        [6.25 * HOUR, 'output', { n: 1 }],
        [6.5 * HOUR, 'context', { since: 9 * HOUR, till: 9.5 * HOUR, n: 0 }],
        [10 * HOUR, 'interval', { date: 13 * HOUR }],
      ]);
    });
  }

  it('fires a schedule once for all the dates that were skipped', () => {
    const { engine, rows } = start(`select 1 as one from pattern [every timer:at(${atNine})]`);
    engine.calendarOffset = 1000 * 24 * HOUR;
    engine.advance(10 * HOUR);
    assert.deepEqual(
      rows.map(([time]) => time),
      [0, 9 * HOUR],
    );
  });
});

describe('a huge join', () => {
  const join = (where) => {
    const run = start(
      `select count(*) as n from C; select count(*) as n from A#keepall a, B#keepall b, C#length(1) c ${where}`,
      { maxBytes: 1e6 },
    );
    for (let v = 0; v < 200; v++) for (const type of 'AB') run.engine.send(type, { v });
    for (const v of [1, 2]) run.engine.send('C', { v });
    return { ...run, counts: run.rows.map(([, , { n }]) => n) };
  };

  it('is stopped before its rows fill the memory, while other statements go on', () => {
    const { counts, errors } = join('');
    assert.deepEqual(counts, [1, 2]);
    assert.deepEqual(errors, ['was stopped, and gives no more rows: its join made over 10,000 rows at once']);
  });

  it('holds only the rows that pass "where"', () => {
    const { counts, errors } = join('where a.v + b.v < 2');
    assert.deepEqual([counts, errors], [[1, 3, 2, 3], []]);
  });
});

describe('the properties that a module reads', () => {
  it('are those that it names, unless it uses whole events', () => {
    for (const [text, readsImage] of [
      ['select count(*) as n from E#time(1 hour) order by n', false],
      ['select a.id, last(a.v), current_timestamp from E#length(3) a', false],
      ['select a[0].id from pattern [[2] a=E -> F]', false],
      ['select image.length() from E', true],
      ['create schema E(id int, image string); select id from E', true],
      ['select * from E', true],
      ['select a from E a', true],
      ['select a[0] from pattern [[2] a=E]', true],
      ['select maxby(v) from E#keepall', true],
      ['select last() from E#keepall', true],
      ['select window(*) from E#keepall', true],
      ['select (select * from E#lastevent) from F', true],
      ['select x from E match_recognize (measures A as x pattern (A) define A as true)', true],
    ])
      assert.equal(start(text).engine.propertiesRead()?.has('image') ?? true, readsImage, text as string);
  });
});
