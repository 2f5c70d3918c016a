// What a value of a flow may be made of, as far as its text shows.
import type { Json } from '../../../../base/input/json';
import type { Comparison } from '../../../../kernel/subject/hints';

/** The value is `scale` times its origin, plus `offset`. */
interface Linear {
  scale: number;
  offset: number;
}

export interface Field extends Linear {
  kind: 'field';
  input: number;
  path: string[];
  /** Of a topic: its list of levels, or one of them. */
  level?: 'all' | number;
}

export interface InputTerm extends Comparison {
  input: number;
  /** Only the field's truth is tested, which says little if it turns out to be no boolean. */
  isLoose?: boolean;
}

/** Each of `yes` makes it true, and each of `no` false. With no way for one of them, it is decided. */
export interface Test {
  kind: 'test';
  yes: InputTerm[][];
  no: InputTerm[][];
}

/** A part of the local time, as a `Date` gives it. */
export type ClockPart = 'hour' | 'weekday' | 'dayOfMonth' | 'month';

export type Origin =
  | Field
  | Test
  | { kind: 'constant'; value: Json }
  | ({ kind: 'clock'; part?: ClockPart } & Linear)
  | { kind: 'count' }
  /** Kept in context. */
  | { kind: 'state' }
  /** `keys`: what its members were filed under, where that is computed. */
  | { kind: 'object'; base: Value; members: Map<string, Value>; keys?: Value }
  /** An object whose members are made as they are asked for. */
  | { kind: 'table'; at(key: string): Value }
  | { kind: 'function'; call(values: Value[]): Value };

/** Any one of these. Empty if nothing is known. */
export type Value = Origin[];

/** Stands for any index of a list, and any key that is computed. */
export const ANY = '*';
export const COUNT: Value = [{ kind: 'count' }];
export const clock = (scale = 1): Value => [{ kind: 'clock', scale, offset: 0 }];
export const constant = (value: Json): Value => [{ kind: 'constant', value }];
export const field = (input: number, path: string[]): Value => [
  { kind: 'field', input, path, scale: 1, offset: 0 },
];
export const object = (members: [string, Value][], base: Value = []): Value => [
  { kind: 'object', base, members: new Map(members) },
];
export const filedUnder = (keys: Value, value: Value): Value =>
  value.map((origin) => (origin.kind === 'object' ? { ...origin, keys } : origin));
export const table = (at: (key: string) => Value): Value => [{ kind: 'table', at }];
export const callable = (call: (given: Value[]) => Value): Value => [{ kind: 'function', call }];
export const list = (items: Value): Value => object([[ANY, items]]);

const MAX_ORIGINS = 12;
const MAX_PATH = 10;
const MAX_TEXT = 200;
const MAX_WAYS = 4;
const MAX_NESTING = 8;

function identityOf(origin: Origin): unknown {
  if (origin.kind === 'constant') return typeof origin.value === 'string' ? `"${origin.value}` : origin.value;
  if (origin.kind === 'field')
    return `${origin.input} ${origin.scale} ${origin.offset} ${origin.level} ${origin.path.join()}`;
  if (origin.kind === 'clock') return `clock ${origin.scale} ${origin.part}`;
  return origin.kind === 'count' || origin.kind === 'state' ? origin.kind : origin;
}

export function either(...values: Value[]): Value {
  const all = values.length === 1 ? (values[0] as Value) : ([] as Value).concat(...values);
  if (all.length < 2) return all;
  const distinct = new Map<unknown, Origin>();
  for (const origin of all) {
    if (distinct.set(identityOf(origin), origin).size === MAX_ORIGINS) break;
  }
  return [...distinct.values()];
}

export const constantsOf = (value: Value): Json[] =>
  value.flatMap((origin) => (origin.kind === 'constant' ? [origin.value] : []));
export const numbersOf = (value: Value): number[] =>
  constantsOf(value).filter((each) => typeof each === 'number');
export const textsOf = (value: Value): string[] =>
  constantsOf(value).filter((each) => typeof each === 'string');
export const fieldsOf = (value: Value): Field[] => value.filter((origin) => origin.kind === 'field');

export function fromJson(json: Json): Value {
  if (Array.isArray(json)) return list(either(...json.slice(0, MAX_ORIGINS).map(fromJson)));
  if (typeof json !== 'object' || json === null) return constant(json);
  return object(Object.entries(json).map(([key, member]) => [key, fromJson(member)]));
}

export function memberOf(value: Value, key: string): Value {
  if (value.length === 0) return value;
  const seen = new Set<Origin>();
  const within = (origin: Origin, depth: number): Value => {
    if (seen.has(origin) || depth > MAX_NESTING) return [];
    seen.add(origin);
    if (origin.kind === 'state') return key === 'length' ? COUNT : [origin];
    if (origin.kind === 'field') {
      if (origin.level === 'all') return /^-?\d+$/.test(key) ? [{ ...origin, level: Number(key) }] : [];
      if (key === 'length') return COUNT;
      return origin.path.length < MAX_PATH ? field(origin.input, [...origin.path, key]) : [];
    }
    if (origin.kind === 'table') return origin.at(key);
    if (origin.kind !== 'object') return [];
    const { members, base } = origin;
    if (key === 'length' && members.has(ANY)) return COUNT;
    const own = key === ANY && members.size > 0 ? [...members.values()].flat() : members.get(key);
    return own ?? [...(members.get(ANY) ?? []), ...base.flatMap((inner) => within(inner, depth + 1))];
  };
  return either(value.flatMap((origin) => within(origin, 0)));
}

export function withMember(value: Value, [key, ...rest]: string[], member: Value): Value {
  if (key === undefined) return member;
  const [only] = value;
  const { members, base } =
    value.length === 1 && only?.kind === 'object' ? only : { members: [], base: value };
  const before = rest.length > 0 || key === ANY ? memberOf(value, key) : [];
  const after = withMember(before, rest, member);
  return object([...members, [key, key === ANY ? either(after, before) : after]], base);
}

/** A property expression of Node-RED, such as `payload.rooms[0]["max"]`. */
export function pathOf(expression: string): string[] {
  const keys = expression.replace(/^#:\(.*?\)::|^msg\./, '').replace(/\[msg\..*?\]/g, `.${ANY}`);
  return [...keys.matchAll(/"([^"]*)"|'([^']*)'|[^.[\]"']+/g)].map(
    ([bare, one, other]) => one ?? other ?? bare,
  );
}

/** The texts that these parts make, where each is known. */
export function joined(parts: Value[]): Value {
  const texts = parts.reduce<string[]>(
    (starts, part) =>
      starts.flatMap((start) => constantsOf(part).map((each) => start + String(each))).slice(0, MAX_ORIGINS),
    [''],
  );
  const isKnown = parts.flat().every(({ kind }) => kind === 'constant');
  return isKnown ? texts.filter(({ length }) => length <= MAX_TEXT).flatMap(constant) : [];
}

export const UNDECIDED: Test = { kind: 'test', yes: [[]], no: [[]] };
export const decided = (truth: boolean): Test => ({
  kind: 'test',
  yes: truth ? [[]] : [],
  no: truth ? [] : [[]],
});
export const negated = ({ yes, no }: Test): Test => ({ kind: 'test', yes: no, no: yes });

export function bothOf(one: Test, other: Test): Test {
  const yes = one.yes.flatMap((terms) => other.yes.map((more) => [...terms, ...more]));
  return { kind: 'test', yes: yes.slice(0, MAX_WAYS), no: [...one.no, ...other.no].slice(0, MAX_WAYS) };
}

export const oneOf = (one: Test, other: Test): Test => negated(bothOf(negated(one), negated(other)));

export const callAll = (callee: Value, given: Value[]): Value =>
  either(...callee.map((origin) => (origin.kind === 'function' ? origin.call(given) : [])));
