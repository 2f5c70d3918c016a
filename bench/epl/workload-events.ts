// The schemas and the events that a workload runs on.
import { KEYS, type Workload } from './workloads';

export interface RingEvent {
  type: string;
  data: Record<string, string | number | boolean>;
}

export const RING_SIZE = 65_536;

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
