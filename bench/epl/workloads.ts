export interface Workload {
  name: string;
  statements: string[];
  /** Whether about half of the events are of type B. */
  twoTypes?: boolean;
}

export interface RingEvent {
  type: string;
  data: { id: string; v: number };
}

export const RING_SIZE = 65_536;
const KEYS = 1000;

export const WORKLOADS: Workload[] = [
  { name: 'filter', statements: ['select id, v from A(v > 90)'] },
  { name: 'window', statements: ['select id, avg(v) as a from A#time(10 sec) group by id'] },
  {
    name: 'pattern',
    statements: [
      'select a.id as id, b.v as v from pattern [every a=A -> b=B(id = a.id) where timer:within(2 sec)]',
    ],
    twoTypes: true,
  },
  {
    name: 'match_recognize',
    statements: [
      `select * from A match_recognize (partition by id measures X.id as id, Z.v as v pattern (X Y Z)
         define X as X.v > 50, Y as Y.v > X.v, Z as Z.v > Y.v)`,
    ],
  },
  {
    name: 'many',
    statements: Array.from({ length: KEYS }, (_, key) => `select id, v from A(id = 'k${key}')`),
  },
];

export function moduleOf({ statements, twoTypes }: Workload): string {
  const schemas = (twoTypes ? ['A', 'B'] : ['A']).map((type) => `create schema ${type}(id string, v double)`);
  return [...schemas, ...statements].join(';\n');
}

/** The events that a workload replays, from a 32-bit xorshift generator. */
export function ringOf({ twoTypes }: Workload): RingEvent[] {
  let state = 42;
  const next = (bound: number): number => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % bound;
  };
  const ring = Array.from({ length: RING_SIZE }, () => {
    const data = { id: `k${next(KEYS)}`, v: next(10_000) / 100 };
    return { type: next(2) === 1 && twoTypes ? 'B' : 'A', data };
  });
  // Both engines get what their JSON parser makes of it.
  return JSON.parse(JSON.stringify(ring)) as RingEvent[];
}
