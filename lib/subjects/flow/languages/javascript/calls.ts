// What is known of the functions and methods that flows commonly call, by their last name.
import type { Comparison } from '../../../../kernel/subject/hints';
import type { ClockPart } from '../../analysis/inputs/values';
import { opposites } from '../../analysis/mutations/replacements';

interface KnownCall {
  /** The method that a mutant calls instead. Empty: the mutant leaves the call out. */
  becomes?: string;
  /** Given primitives, it gives a primitive and does nothing else. A `method` also reads what it is called on. */
  pure?: 'function' | 'method';
  /** What stands before the name of a built-in function. */
  prefix?: string;
  /** What it is called on. */
  owner?: 'text' | 'number' | 'list';
  /** How it compares its owner with its argument. */
  compares?: Comparison['operator'];
  /** What its result is made of. A `number` is that of its first argument, and `results` are those of a callback. */
  gives?: 'truth' | 'number' | 'extreme' | 'owner' | 'item' | 'items' | 'result' | 'results';
  /** The milliseconds in the unit that it reads off a date. */
  unit?: number;
  /** The part of the calendar that it reads off a date. */
  part?: ClockPart;
}

const dateSetters = (zone: string): [string, KnownCall][] =>
  opposites(['FullYear', 'Month'], ['Hours', 'Minutes'], ['Seconds', 'Milliseconds']).map(
    ([part, [other]]) => [`set${zone}${part}`, { becomes: `set${zone}${other}` }],
  );

const OF_MATH = { prefix: 'Math.', pure: 'function' } as const;

/** A key may hold several names. */
const ROWS: Record<string, KnownCall> = {
  'Number parseInt parseFloat isNaN isFinite': { pure: 'function', gives: 'number' },
  'abs round trunc': { ...OF_MATH, gives: 'number' },
  'String Boolean isInteger isArray hasOwnProperty sign sqrt pow': { pure: 'function' },
  floor: { ...OF_MATH, becomes: 'ceil', gives: 'number' },
  ceil: { ...OF_MATH, becomes: 'floor', gives: 'number' },
  min: { ...OF_MATH, becomes: 'max', gives: 'extreme' },
  max: { ...OF_MATH, becomes: 'min', gives: 'extreme' },
  toFixed: { pure: 'method', owner: 'number', gives: 'owner' },
  toString: { pure: 'method', gives: 'owner' } as const,
  'getTime valueOf': { gives: 'owner' },

  includes: { pure: 'method', compares: 'contains', gives: 'truth' },
  startsWith: { becomes: 'endsWith', pure: 'method', compares: 'starts', gives: 'truth' },
  endsWith: { becomes: 'startsWith', pure: 'method', compares: 'ends', gives: 'truth' },
  indexOf: { pure: 'method', compares: 'contains' },
  'match has': { compares: 'contains' },
  test: { pure: 'method' },

  toLowerCase: { becomes: 'toUpperCase', pure: 'method', owner: 'text', gives: 'owner' },
  toUpperCase: { becomes: 'toLowerCase', pure: 'method', owner: 'text', gives: 'owner' },
  toLocaleLowerCase: { becomes: 'toLocaleUpperCase' },
  toLocaleUpperCase: { becomes: 'toLocaleLowerCase' },
  trim: { becomes: '', pure: 'method', owner: 'text', gives: 'owner' },
  trimStart: { becomes: 'trimEnd', pure: 'method' },
  trimEnd: { becomes: 'trimStart', pure: 'method' },
  'charAt substring': { becomes: '', pure: 'method', owner: 'text' },
  substr: { becomes: '', pure: 'method', owner: 'text' },
  split: { owner: 'text' },
  'replace replaceAll charCodeAt padStart padEnd': { pure: 'method', owner: 'text' },

  slice: { becomes: '', pure: 'method' },
  reverse: { becomes: '' },
  'filter sort': { becomes: '', owner: 'list', gives: 'items' },
  'forEach findIndex join': { owner: 'list', gives: 'items' },
  'find findLast reduce': { owner: 'list', gives: 'item' },
  'map flatMap': { owner: 'list', gives: 'results' },
  some: { becomes: 'every', owner: 'list', gives: 'result' },
  every: { becomes: 'some', owner: 'list', gives: 'result' },

  'getHours getUTCHours': { part: 'hour' },
  getDay: { part: 'weekday' },
  getDate: { part: 'dayOfMonth' },
  getMonth: { part: 'month' },
  getMinutes: { unit: 60_000 },
  getSeconds: { unit: 1000 },
  'setDate setUTCDate': { becomes: 'setTime' },
  setTime: { becomes: 'setDate' },
};

const KNOWN_CALLS = new Map([
  ...Object.entries(ROWS).flatMap(([names, row]) => names.split(' ').map((name) => [name, row] as const)),
  ...dateSetters(''),
  ...dateSetters('UTC'),
]);

export const knownCall = (name: string): KnownCall => KNOWN_CALLS.get(name) ?? {};
