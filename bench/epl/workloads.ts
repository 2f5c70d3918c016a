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

export interface RingEvent {
  type: string;
  data: Record<string, string | number | boolean>;
}

export const RING_SIZE = 65_536;
const KEYS = 1000;

const workload = (name: string, text: string, more: Partial<Workload> = {}): Workload => ({
  name,
  statements: text.split(';'),
  ...more,
});
const twoTypes = true;
const WINDOW = 'select id, avg(v) as a from A#time(10 sec) group by id';
const PATTERN =
  'select a.id as id, b.v as v from pattern [every a=A -> b=B(id = a.id) where timer:within(2 sec)]';

export const WORKLOADS: Workload[] = [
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
];

/** The other properties of a wide event: six texts, six whole numbers, four fractions and two flags. */
const WIDE = Object.entries({ string: 6, int: 6, double: 4, boolean: 2 }).flatMap(([type, count], kind) =>
  Array.from({ length: count }, (_, index) => ({ name: `${'sndf'[kind]}${index}`, type })),
);

export function moduleOf(
  { statements, twoTypes, wide, schemaless }: Workload,
  engine: 'ours' | 'esper',
): string {
  const fields = ['id string', 'v double', ...(wide ? WIDE : []).map(({ name, type }) => `${name} ${type}`)];
  const types = schemaless && engine === 'ours' ? [] : twoTypes ? ['A', 'B'] : ['A'];
  return [...types.map((type) => `create schema ${type}(${fields.join(', ')})`), ...statements].join(';\n');
}

/** The events that a workload replays, from a 32-bit xorshift generator. */
export function ringOf({ twoTypes, keys = KEYS, wide }: Workload): RingEvent[] {
  let state = 42;
  const next = (bound: number): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
  const valueOf = (type: string): string | number | boolean =>
    type === 'string'
      ? `t${next(10)}`
      : type === 'boolean'
        ? next(2) === 1
        : next(100) / (type === 'int' ? 1 : 8);
  const ring = Array.from({ length: RING_SIZE }, () => {
    const data: RingEvent['data'] = { id: `k${next(keys)}`, v: next(10_000) / 100 };
    for (const { name, type } of wide ? WIDE : []) data[name] = valueOf(type);
    return { type: next(2) === 1 && twoTypes ? 'B' : 'A', data };
  });
  // Both engines get what their JSON parser makes of it.
  return JSON.parse(JSON.stringify(ring)) as RingEvent[];
}
