import assert from 'node:assert/strict';
import { createEngine } from '../../../../lib/subjects/epl';

function start(text, options = {}) {
  const [rows, errors, warnings] = [[], [], []];
  const engine = createEngine(
    { name: 'module.epl', text },
    {
      onRows: ({ name }, inserted) => name === 'q' && inserted.forEach((row) => rows.push({ ...row })),
      onError: (message, place) => errors.push(`${place.line}: ${message}`),
      onWarning: (message, place) => warnings.push(`${place.line}: ${message}`),
      ...options,
    },
  );
  const send = (type, ...events) => events.forEach((event) => engine.send(type, event));
  return { engine, rows, errors, warnings, send };
}

const numbered = (count, from = 0) => Array.from({ length: count }, (_, index) => ({ id: from + index }));

describe('the limits of an EPL engine', () => {
  for (const [shape, columns] of [
    ['a loop', ['id + 1']],
    ['a loop that doubles', ['id + 1', 'id + 2']],
  ]) {
    it(`stops ${shape} of insert into, and goes on`, () => {
      const { send, rows, errors } = start(
        `@name('q') select id from Other;
        ${columns.map((column) => `insert into Loop select ${column} as id from Loop;`).join(' ')}`,
      );
      send('Loop', { id: 0 });
      send('Other', { id: 1 });
      assert.equal(errors.length, 1);
      assert.match(errors[0], /^2: insert into Loop (feeds itself|has over 1,000,000 events waiting)/);
      assert.deepEqual(rows, [{ id: 1 }]);
    });
  }

  it('stops a statement that updates a named window at each of its changes, and goes on', () => {
    const { send, rows, errors } = start(
      `create window W#lastevent as A; insert into W select * from A;
      on W as c update W as w set id = w.id + 1;
      @name('q') select (select id from W) as id from Other`,
    );
    send('A', { id: 0 }, { id: 7 });
    send('Other', {});
    assert.deepEqual(errors, [
      '2: it feeds itself through a named window, and was stopped after 100,000 changes',
    ]);
    assert.deepEqual(rows, [{ id: 7 }]);
  });

  it('lets a cycle run that ends by itself', () => {
    const { send, rows, errors } = start(`@name('q') insert into A select id - 1 as id from A(id > 0)`);
    send('A', { id: 5000 });
    assert.deepEqual([rows.length, rows.at(-1), errors], [5000, { id: 0 }, []]);
  });

  it('stops a timer that never lets time pass, and no other', () => {
    const { engine, rows, errors } = start(
      `@name('q') select current_timestamp as t from pattern [every timer:interval(1 sec)];
      select * from pattern [every (A where timer:within(0))]`,
    );
    engine.advance(2000);
    assert.deepEqual(errors, ['2: its timer keeps firing without time passing, and was stopped']);
    assert.deepEqual(rows, [{ t: 1000 }, { t: 2000 }]);
  });

  it('jumps the rest of a move of the clock that holds over a million timers', () => {
    const { engine, errors } = start('select * from pattern [every timer:interval(1 msec)]');
    engine.advance(1e12);
    assert.equal(engine.time, 1e12);
    assert.match(errors.join(), /^1: timers fired 1,000,000 times in one move of the clock/);
    assert.equal(engine.nextTimer(), 1e12 + 1);
  });

  it('warns at 80% of maxRetained, and past it stops the statement that keeps the most, and no other', () => {
    const { engine, send, rows, errors, warnings } = start(
      `@name('q') select id from A;
      @name('hoard') select * from A#time(1 min)`,
      { maxRetained: 100 },
    );
    send('A', ...numbered(79));
    assert.deepEqual(warnings, []);
    send('A', ...numbered(21));
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /^2: 80 events.* the limit is 100 .*; hoard keeps the most/);
    assert.deepEqual(errors, []);
    send('A', ...numbered(2));
    assert.equal(errors.length, 1);
    assert.match(errors[0], /^2: was stopped, and gives no more rows: it keeps 101 /);
    assert.deepEqual([engine.retained, engine.stopped, rows.length], [0, ['hoard'], 102]);
  });

  it('stops the statements that a stopped one feeds, as they would report a silence', () => {
    const { engine, send, rows, errors } = start(
      `@name('hoard') insert into Peak select max(id) as id from A#keepall;
      @name('q') select * from pattern [every (timer:interval(1 min) and not Peak)]`,
      { maxRetained: 10 },
    );
    send('A', ...numbered(20));
    engine.advance(120_000);
    assert.deepEqual([rows, engine.stopped], [[], ['hoard', 'q']]);
    assert.equal(errors[1], '2: was stopped too, as it depends on hoard');
  });

  it('stops a statement whose timers take it past maxRetained', () => {
    const { engine, errors } = start('select * from pattern [every timer:interval(1 sec)]#keepall', {
      maxRetained: 10,
    });
    engine.advance(100_000);
    assert.deepEqual([engine.retained, engine.nextTimer(), errors.length], [0, undefined, 1]);
  });

  for (const text of [
    'select * from A#time(1 hour)',
    'select photo, count(*) from A group by photo',
    'select * from pattern [every a=A -> B]',
    'create context C partition by id from A; context C select last(photo) from A',
  ]) {
    it(`counts bytes in ${text}`, () => {
      const { engine, errors } = start(text, { maxBytes: 10e6 });
      const send = (id) => engine.send('A', { id, photo: String(id).padEnd(20_000, '.') });
      for (let id = 0; id < 100; id++) send(id);
      assert.ok(engine.retainedBytes > 2e6 && engine.retainedBytes < 5e6);
      assert.deepEqual(errors, []);
      for (let id = 100; id < 550; id++) send(id);
      assert.match(errors.join(), /^1: was stopped.* the limit is 10 MB$/);
      assert.ok(engine.retainedBytes < 1e6);
    });
  }

  for (const text of [
    'select id, count(*) from A#time(5 sec) group by id',
    'select * from A#time_batch(5 sec)',
    'select * from A#time(5 sec) a, B#time(5 sec) b where a.id = b.id',
    'select (select count(*) from B#time(5 sec) b where b.id = a.id) from A a',
    'select * from pattern [every a=A -> ([2] B and A(id = a.id)) where timer:within(5 sec)]',
    'select * from pattern [every a=A -> (every-distinct(b.id) b=B) where timer:within(5 sec)]',
    'select * from pattern [every a=A -> b=B until timer:interval(5 sec)]',
    'select * from A#time(5 sec) match_recognize (measures X.id as id pattern (X Y+ Z) define Z as Z.id < 0)',
    'create window W#time(5 sec) as A; insert into W select * from A; select count(*) from W',
    'create context C partition by id from A terminated after 5 sec; context C select * from A#keepall',
    'create context C initiated by A terminated after 5 sec; context C select * from pattern [every B -> A]',
  ]) {
    it(`lets go of everything in ${text}`, () => {
      const { engine, send, errors } = start(text);
      const idle = engine.retained;
      for (const type of engine.eventTypes.toSorted()) send(type, ...numbered(10));
      assert.ok(engine.retained >= idle + 10);
      engine.advance(60_000);
      assert.deepEqual([engine.retained, errors], [idle, []]);
    });
  }
});

describe('an EPL module with no schema', () => {
  const temps = (...values) => values.map((temp) => ({ room: 'hall', temp }));

  it('takes text that spells a number for that number, and warns once of other text', () => {
    const { send, rows, warnings } = start(`@name('q') select avg(temp) as mean from Room#time(5 min)`);
    send('Room', ...temps(20, '22', 'unavailable', ' 24.0 ', 'unknown'));
    assert.deepEqual(
      rows.map(({ mean }) => mean),
      [20, 21, 21, 22, 22],
    );
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /unavailable.* is not a number/);
  });

  it('filters and correlates text with numbers', () => {
    const { send, rows } = start(
      `@name('q') select b.temp - a.temp as rise
      from pattern [every a=Room(temp > 9) -> b=Room(id = a.id, temp > a.temp)]`,
    );
    send('Room', { id: 7, temp: '9.5' }, { id: 8, temp: 30 }, { id: '7', temp: '10' });
    assert.deepEqual(rows, [{ rise: 0.5 }]);
  });

  it('carries events through insert into, a variable and a keyed context', () => {
    const { send, rows, errors } = start(
      `create variable double ceiling = 25;
      create context PerRoom partition by room from Room;
      on Setting set ceiling = value;
      context PerRoom insert into Mean select room, avg(temp) as temp from Room#length(2);
      @name('q') select * from Mean(temp > ceiling)`,
    );
    send('Room', { room: 1, temp: '20' }, { room: 2, temp: 26 }, { room: 1, temp: 24 });
    send('Setting', { value: '21.5' });
    send('Room', { room: 1, temp: '22' });
    assert.deepEqual(errors, []);
    assert.deepEqual(rows, [
      { room: 2, temp: 26 },
      { room: 1, temp: 23 },
    ]);
  });

  it('keeps one partition for a key that comes as text and as a number', () => {
    const { send, rows } = start(
      `create context C partition by id from A; @name('q') context C select count(*) as n from A`,
    );
    send('A', { id: 7 }, { id: '7' }, { id: '007' });
    assert.deepEqual(rows, [{ n: 1 }, { n: 2 }, { n: 1 }]);
  });

  it('recognises rows', () => {
    const { send, rows } = start(
      `@name('q') select * from Room match_recognize (partition by room
      measures count(Up.temp) as rises, max(Up.temp) - Low.temp as range pattern (Low Up+ Down)
      define Up as Up.temp > prev(Up.temp), Down as Down.temp < prev(Down.temp))`,
    );
    send('Room', ...temps('8', '9', '10', 3));
    assert.deepEqual(rows, [{ rises: 2, range: 2 }]);
  });

  it('reads a stream above the statement that feeds it, and any property that * passes on', () => {
    const { send, rows } = start(
      `@name('q') select pos.lat as lat, hot from Marked; insert into Marked select *, temp > 30 as hot from Truck`,
    );
    send('Truck', { pos: { lat: 36.5 }, temp: '31' });
    assert.deepEqual(rows, [{ lat: 36.5, hot: true }]);
  });

  it('keeps nanoseconds exact that come as text', () => {
    const { send, rows } = start(`@name('q') select b.ns - a.ns as took from pattern [a=Ping -> b=Pong]`);
    send('Ping', { ns: '1300000000000000001' });
    send('Pong', { ns: '1300000000000000004' });
    assert.deepEqual(rows, [{ took: 3 }]);
  });

  it('says when a property is misspelt', () => {
    const { send, warnings } = start('select * from Room(Temp = 20)');
    send('Room', ...temps(20, 20, 20));
    assert.match(warnings.join(), /did you mean 'temp'/);
  });
});
