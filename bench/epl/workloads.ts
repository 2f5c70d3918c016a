export interface Workload {
  name: string;
  statements: string[];
  /** Whether about half of the events are of type B. */
  twoTypes?: boolean;
  /** How many different ids there are. The default is 1,000. */
  keys?: number;
  /** Whether each event has 20 properties, and not two. */
  wide?: boolean;
  /** Whether our engine gets no schema. Esper always needs one. */
  schemaless?: boolean;
}

export const KEYS = 1000;

const workload = (name: string, text: string, more: Partial<Workload> = {}): Workload => ({
  name,
  statements: text.split(';'),
  ...more,
});
const twoTypes = true;
const WINDOW = 'select id, avg(v) as a from A#time(10 sec) group by id';
const PATTERN =
  'select a.id as id, b.v as v from pattern [every a=A -> b=B(id = a.id) where timer:within(2 sec)]';

const TUNED: Workload[] = [
  workload('filter', 'select id, v from A(v > 90)'),
  workload('filter-wide', "select id, v, s0 from A(v > 50, n0 < 70, s0 != 't3')", { wide: true }),
  workload('filter-schemaless', 'select id, v from A where v > 90 or v < 5', { schemaless: true }),
  {
    name: 'many',
    statements: Array.from({ length: KEYS }, (_, key) => `select id, v from A(id = 'k${key}')`),
  },
  workload(
    'expressions',
    `select id, v * 1.8 + 32 as f, case when v > 80 then 'high' when v > 20 then 'fair' else 'low' end as level
      from A where id like 'k1%' or v between 40 and 60`,
  ),
  workload(
    'functions',
    "select id || ':' || id.toUpperCase() as tag, Math.abs(v - 50) as d from A where id in ('k1', 'k2', 'k3')",
    { keys: 10 },
  ),
  workload('window', WINDOW),
  workload('window-few-keys', WINDOW, { keys: 10 }),
  workload('window-many-keys', WINDOW, { keys: 50_000 }),
  workload('window-wide-schemaless', WINDOW, { wide: true, schemaless: true }),
  workload(
    'two-keys',
    'select id, s0, sum(n0) as n from A#length(5000) group by id, s0 having count(*) > 1',
    { wide: true, keys: 100 },
  ),
  workload('batch', 'select id, count(*) as n, sum(v) as s from A#time_batch(1 sec) group by id'),
  workload(
    'extremes',
    'select id, min(v) as lo, max(v) as hi, stddev(v) as sd from A#time(10 sec) group by id',
  ),
  workload('median', 'select median(v) as m, count(distinct id) as n from A#length(200)'),
  workload('unique', 'select avg(v) as a, max(v) as hi from A#unique(id)'),
  workload('previous', 'select id, v - prev(1, v) as rise from A#groupwin(id)#length(2)'),
  workload('top', 'select id, v from A#length_batch(100) order by v desc limit 3'),
  workload('output-last', 'select id, avg(v) as a from A#time(10 sec) group by id output last every 1 sec'),
  workload('output-first', 'select id, v from A(v > 50) group by id output first every 5 sec'),
  workload(
    'join',
    'select a.id as id, a.v - b.v as d from A#unique(id) a, B#unique(id) b where a.id = b.id',
    { twoTypes },
  ),
  workload(
    'outer-join',
    'select a.id as id, b.v as v from A#time(2 sec) a left outer join B#time(2 sec) b on a.id = b.id',
    { twoTypes },
  ),
  workload('subquery', 'select id, v from A where v > (select avg(v) from B#length(100))', { twoTypes }),
  workload(
    'subquery-correlated',
    'select id, (select avg(v) from B#time(10 sec) b where b.id = a.id) as m from A a',
    { twoTypes },
  ),
  workload(
    'not-exists',
    'select id from A a where not exists (select * from B#time(1 sec) b where b.id = a.id)',
    { twoTypes },
  ),
  workload('pattern', PATTERN, { twoTypes }),
  workload(
    'absence',
    'select a.id as id from pattern [every a=A -> (timer:interval(2 sec) and not A(id = a.id))]',
  ),
  workload(
    'match_recognize',
    `select * from A match_recognize (partition by id measures X.id as id, Z.v as v pattern (X Y Z)
      define X as X.v > 50, Y as Y.v > X.v, Z as Z.v > Y.v)`,
  ),
  workload(
    'context',
    'create context C partition by id from A; context C select id, avg(v) as a from A#length(10)',
  ),
  workload(
    'insert-into',
    'insert into Hot select id, v * 2 as w from A(v > 30); select id, sum(w) as s from Hot#length(1000) group by id',
  ),
  workload(
    'named-window',
    `create window W#unique(id) as A; insert into W select * from A;
      on B b select w.id as id, w.v - b.v as d from W w where w.id = b.id`,
    { twoTypes },
  ),
  workload(
    'ranges',
    Array.from({ length: 50 }, (_, n) => `select id from A(v between ${2 * n} and ${2 * n + 1})`).join(';'),
  ),
  workload(
    'first-last',
    'select id, first(v) as f, last(v) as l, maxby(v).id as m from A#time(5 sec) group by id',
  ),
  workload('rollup', 'select id, s0, sum(v) as s from A#length(1000) group by rollup(id, s0)', {
    wide: true,
    keys: 100,
  }),
  workload('in', 'select id from A where id in (select id from B#length(50))', { twoTypes }),
  workload(
    'range-join',
    'select a.id as id from A a unidirectional, B#length(2000) b where b.v between a.v and a.v + 0.1',
    { twoTypes },
  ),
  workload(
    'three-way-join',
    `insert into C select id, v from A(v > 50);
      select a.id as id from A#unique(id) a, B#unique(id) b, C#unique(id) c where a.id = b.id and b.id = c.id`,
    { twoTypes },
  ),
  workload('variable', 'create variable double lim = 50; on B set lim = v; select id from A(v > lim)', {
    twoTypes,
  }),
  workload(
    'declared',
    'create expression hot { x => x.v * 1.8 + 32 }; select id, hot(a) as f from A a where hot(a) > 150',
  ),
  workload(
    'update-istream',
    'insert into S select id, v from A; update istream S set v = 90.0 where v > 90; select id, v from S(v > 80)',
  ),
  workload(
    'into-table',
    `create table T(id string primary key, n count(*), a avg(double));
      into table T select count(*) as n, avg(v) as a from A#time(5 sec) group by id; select id, T[id].a as a from B`,
    { twoTypes },
  ),
  workload(
    'merge',
    `create table T(id string primary key, n int, s double);
      on A a merge T t where t.id = a.id when matched then update set n = n + 1, s = s + a.v
        when not matched then insert select a.id as id, 1 as n, a.v as s;
      select b.id as id, t.s as s from B b, T t where t.id = b.id`,
    { twoTypes },
  ),
  workload(
    'hash-context',
    `create context C coalesce by consistent_hash_crc32(id) from A granularity 16 preallocate;
      context C select id, count(*) as n from A group by id`,
  ),
];

/** The kinds of query on which the engine is known to be slower than Esper. */
const SLOW: Workload[] = [
  workload(
    'short-partitions',
    `create context C partition by id from A initiated by A(v > 80) terminated by A(v < 10);
      context C select id, count(*) as n from A output last when terminated`,
  ),
  workload(
    'pattern-thresholds',
    'select a.id as id from pattern [every a=A(v > 70) -> b=A(id = a.id, v > 70) -> c=A(id = a.id, v > 70)]',
    { keys: 100 },
  ),
  workload('intersection', 'select count(*) as n, avg(v) as a from A#unique(id)#time(1 sec)'),
  workload('whole-wide-schemaless', 'select * from A(v > 20)', { wide: true, schemaless: true }),
];

/** These stand for a user's own queries, so never profile them. Replace them once they have been. */
const UNTUNED: Workload[] = [
  workload(
    'scaled',
    `select id, (v - 32) / 1.8 as c, case when v < 10 then 0 when v < 50 then 1 else 2 end as band
      from A(id like '%7' or v > 75)`,
  ),
  workload(
    'batch-extremes',
    'select id, min(v) as lo, max(v) as hi, avg(v) as a from A#time_batch(2 sec) group by id having count(*) > 1',
    { keys: 300 },
  ),
  workload('outlier', 'select id, v from A#length(500) having v > avg(v) + 1.5 * stddev(v)'),
  workload(
    'join-difference',
    'select a.id as id, a.v as x, b.v as y from A#unique(id) a inner join B#time(2 sec) b on a.id = b.id where Math.abs(a.v - b.v) > 20',
    { twoTypes },
  ),
  workload('above-recent', 'select id, v from A where v > (select max(v) from B#time(100 msec))', {
    twoTypes,
  }),
  workload(
    'no-answer',
    'select a.id as id from pattern [every a=A(v > 40) -> (timer:interval(3 sec) and not B(id = a.id))]',
    { twoTypes },
  ),
  workload(
    'context-sum',
    'create context C partition by id from A; context C select context.key1 as id, sum(v) as s, count(*) as n from A#length(5) having count(*) = 5',
    { keys: 200 },
  ),
  workload(
    'two-stages',
    `insert into Level select id, v, v > 50 as high from A;
      select id, count(*) as n from Level(high)#time(3 sec) group by id`,
    { keys: 500 },
  ),
  workload(
    'output-all',
    'select id, max(v) as m, count(*) as n from A#length(2000) group by id output all every 2 sec',
    { keys: 400 },
  ),
  workload(
    'counts-schemaless',
    'select s1, count(*) as n, avg(d0) as a from A(f0 = true)#time(5 sec) group by s1',
    { wide: true, schemaless: true },
  ),
  workload(
    'dip',
    `select * from A match_recognize (partition by id measures X.v as before, Y.v as low pattern (X Y Z)
      define Y as Y.v < X.v - 20, Z as Z.v > Y.v + 20)`,
    { keys: 200 },
  ),
  workload(
    'table-limits',
    `create table L(id string primary key, most double);
      on B b merge L l where l.id = b.id when matched then update set most = b.v when not matched then insert select b.id as id, b.v as most;
      select id, v from A where v > L[id].most`,
    { twoTypes },
  ),
];

export const SETS = { tuned: TUNED, untuned: UNTUNED, slow: SLOW };
export const WORKLOADS = Object.values(SETS).flat();
