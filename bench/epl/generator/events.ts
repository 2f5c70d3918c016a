import type { Json } from '../../../lib/base/input/json';
import type { Dice } from './dice';
import { optional } from './draft';

/** With no channel, it only moves the clock. */
export interface Step {
  time: number;
  channel?: string;
  data?: Record<string, Json>;
}

const READING = '(id string, k int, n long, x double, ok boolean, ts long)';
const SCHEMAS: Record<string, string> = {
  A: `create schema A${READING};`,
  B: `create schema B${READING};`,
  C: `create schema C${READING};`,
  SubA: 'create schema SubA(extra int) inherits A;',
  T: `create schema Stop(bin string, kg int);
create schema T(tag string, digits string, f float, home Stop, loads int[], stops Stop[]);`,
};

export const TEXTS = ['a', 'b', 'c', '', 'A', 'ab', 'bin-1', 'Bin_22', ' a%b '];
const INT_EDGES = [-1, -3, 7, 100, 2147483647, -2147483648];
const LONG_EDGES = [-2, 3000000000, 9007199254740991, '1300000000000000001', '9223372036854775807'];
const DOUBLE_EDGES = [-1.5, -0.5, 0.1, 0.001, 100, 12345678.9];
/** Mostly on the grid of the queries' periods, so that events tie with each other and with timers. */
const GAPS = [0, 0, 0, 500, 500, 500, 500, 1000, 1000, 1000, 1000, 2000, 3000];

/** How likely each value is to be an extreme one, or null. */
interface Rarities {
  edges: number;
  nulls: number;
}

function dataOf(type: string, time: number, dice: Dice, { edges, nulls }: Rarities): Record<string, Json> {
  const value = (usual: Json[], rare: Json[] = usual): Json =>
    dice.chance(nulls) ? null : dice.pick(dice.chance(edges) ? rare : usual);
  const int = (): Json => value([0, 1, 1, 2, 2, 3, 4], INT_EDGES);
  const stop = (): Json => ({ bin: value(['a', 'b']), kg: int() });
  if (type === 'T') {
    return {
      tag: value(TEXTS),
      digits: value(['0', '7', '12', '-3']),
      f: value([0, 0.1, 1.5, 2]),
      home: value([stop()]),
      loads: value([dice.several(0, 3, () => dice.between(0, 4))]),
      stops: value([dice.several(0, 3, stop)]),
      ...(dice.chance(0.7) && { loose: value([1, 2, 2.5, '3', true]) }),
    };
  }
  return {
    id: value(['a', 'a', 'b', 'b', 'c'], TEXTS),
    k: int(),
    n: value([0, 1, 2, 3, 10], LONG_EDGES),
    x: value([0, 0.5, 1, 1.5, 2, 2.25, 3, 4.75], DOUBLE_EDGES),
    ok: value([true, false]),
    ts: time,
    ...(type === 'SubA' && { extra: int() }),
  };
}

/** Declares the types that the statements name, and makes events of them. */
export function worldOf(statements: string, dice: Dice): { schemas: string; scenario: Step[] } {
  const types = ['A', 'B', 'C', 'T'].filter((type) => new RegExp(`(?<!')\\b${type}\\b`).test(statements));
  if (types.length === 0) types.push('A');
  if (types.includes('A') && dice.chance(0.08)) types.push('SubA');
  const rarities = { edges: dice.pick([0, 0, 0.05, 0.2]), nulls: dice.pick([0, 0.06, 0.12]) };
  let time = dice.pick([0, 0, 250]);
  const scenario: Step[] = dice.several(14, 22 + 4 * types.length, () => {
    time += dice.chance(0.04) ? dice.pick([1, 999, 7000]) : dice.pick(GAPS);
    const channel = dice.pick(types);
    return { time, channel, data: dataOf(channel, time, dice, rarities) };
  });
  scenario.push({ time: time + dice.pick([1000, 6000, 12_000]) });
  return { schemas: types.map((type) => optional(`${SCHEMAS[type]}\n`)).join(''), scenario };
}
