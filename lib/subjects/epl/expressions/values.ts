import { clip } from '../../../base/text/clip';
import type { EplEvent, EplType, Value } from '../types';
import { doubleText, floatText, isWhole, parseNumber, type Numeric } from '../values/numbers';
import { generate, js, lines, literal } from '../values/code';
import { KeyMap } from '../values/key-map';

/** What a Map can be keyed by. */
export type Key = null | boolean | number | bigint | string;

export function isEvent(value: Value | undefined): value is EplEvent {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function isNumber(value: unknown): value is Numeric {
  return typeof value === 'number' || typeof value === 'bigint';
}

/** Untyped values of different kinds still need an order. */
function rankOf(value: Value): number {
  if (value === null) return 0;
  if (typeof value === 'boolean') return 1;
  return isNumber(value) ? 2 : typeof value === 'string' ? 3 : 4;
}

/** As `Double.compare`: -0 is less than 0, and NaN is the greatest. */
export function compareDoubles(a: number, b: number): number {
  if (a < b) return -1;
  if (a > b) return 1;
  if (a === b) return a === 0 ? Number(Object.is(b, -0)) - Number(Object.is(a, -0)) : 0;
  return Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/** A total order, with null first. */
export function compareValues(a: Value, b: Value): number {
  if (typeof a === 'number' && typeof b === 'number') return compareDoubles(a, b);
  const difference = rankOf(a) - rankOf(b);
  if (difference !== 0 || typeof a === 'object' || typeof b === 'object') return difference;
  return a < b ? -1 : a > b ? 1 : Number(Number.isNaN(a)) - Number(Number.isNaN(b));
}

/**
 * An order whose greatest value is the maximum (`sign` 1) or the minimum (-1). Among untyped values a number
 * is always preferred, so that a sensor's "unavailable" is neither its highest reading nor its lowest.
 */
export function preference(type: EplType, sign: 1 | -1): (a: Value, b: Value) => number {
  const { kind } = type;
  if (kind === 'untyped') return numbersLast(sign);
  if (kind === 'double' || kind === 'int') return sign === 1 ? ascending : descending;
  return sign === 1 ? compareValues : (a, b) => compareValues(b, a);
}

// For numbers and null. V8 inlines these, and sees no other values in them.
function ascending(a: Value, b: Value): number {
  if (a === null || b === null) return compareValues(a, b);
  return a < b ? -1 : a > b ? 1 : compareValues(a, b);
}

function descending(a: Value, b: Value): number {
  return ascending(b, a);
}

function numbersLast(sign: 1 | -1): (a: Value, b: Value) => number {
  const worth = (value: Value): number => (isNumber(value) ? 2 : value === null ? 0 : 1);
  return (a, b) => worth(a) - worth(b) || sign * compareValues(a, b);
}

/** Compares lists of values, each by its own comparison, or by the reverse of that if its `sign` is -1. */
export function listComparison(
  criteria: readonly { sign: number; compare?: (a: Value, b: Value) => number }[],
): (a: Value[], b: Value[]) => number {
  const tests = criteria.map(({ sign, compare = compareValues }, index) => {
    const [a, b] = [js`a[${literal(index)}]`, js`b[${literal(index)}]`];
    return js`if ((order = ${compare}(${sign > 0 ? js`${a}, ${b}` : js`${b}, ${a}`})) !== 0) return order;`;
  });
  return generate(js`a, b`, js`let order; ${lines(tests)} return 0;`);
}

/** As Java's `equals`: NaN equals itself, and arrays and events are compared by what they hold. */
export function sameValue(a: Value, b: Value): boolean {
  if (typeof a !== 'object' || typeof b !== 'object') return Object.is(a, b);
  return a === b || keyText(a) === keyText(b);
}

function keyText(value: Value): string {
  if (typeof value === 'string') return `${value.length}"${value}`;
  if (value === null || typeof value !== 'object') return Object.is(value, -0) ? '-0' : String(value);
  if (Array.isArray(value)) return listText(value);
  const names = Object.keys(value).sort();
  return `{${listText(names)}${listText(names.map((name) => value[name] ?? null))}`;
}

function listText(values: readonly Value[]): string {
  let text = '[';
  for (const value of values) text += `${keyText(value)},`;
  return `${text}]`;
}

/** Equal values have the same key. */
export function keyOfValue(value: Value): Key {
  // Composite keys start with NUL, so a string that does is escaped.
  if (typeof value === 'string') return value.length > 0 && value.charCodeAt(0) === 0 ? `\0${value}` : value;
  if (typeof value === 'object') return value === null ? null : `\0${keyText(value)}`;
  return Object.is(value, -0) ? '\0-0' : value;
}

/** Equal lists of values, of one length, have the same key. */
export function keyOf(values: readonly Value[]): Key {
  return values.length === 1 ? keyOfValue(values[0] ?? null) : listText(values);
}

const MOST_PAIRS = 100_000;
const LONGEST_PAIR = 100;
/** Recent pairs, as two look-ups cost less than making a text and hashing it. */
const pairs = new KeyMap<Key, Map<Key, string>>();
let pairCount = 0;

/** One key for two. */
export function pairKey(first: Key, second: Key): string {
  return pairs.get(first)?.get(second) ?? newPairKey(first, second);
}

function newPairKey(first: Key, second: Key): string {
  const key = ['\0(', keyText(first), ',', keyText(second)].join('');
  if (key.length > LONGEST_PAIR) return key;
  if (pairCount >= MOST_PAIRS) {
    pairs.clear();
    pairCount = 0;
  }
  const known = pairs.get(first);
  if (known) known.set(second, key);
  else pairs.set(first, new KeyMap<Key, string>().set(second, key));
  pairCount += known ? 1 : 4;
  return key;
}

/** Text that spells a number, as that number; anything else as it is. */
export function numberIfSpelled(value: Value): Value {
  return typeof value === 'string' ? (parseNumber(value) ?? value) : value;
}

export function booleanSpelled(text: string): boolean | undefined {
  // Most texts are told by their first letter.
  const first = text.charCodeAt(0) | 32;
  if (first >= 48 && first < 128 && first !== 102 && first !== 116) return undefined;
  const word = text.trim().toLowerCase();
  return word === 'true' ? true : word === 'false' ? false : undefined;
}

/** Untyped values that `=` holds equal have the same key. So do a few that it does not: '07' and '7'. */
export function looseKey(value: Value): Key {
  if (typeof value !== 'string') return value === 0 ? 0 : keyOfValue(value);
  return parseNumber(value) ?? booleanSpelled(value) ?? keyOfValue(value);
}

/** As `String.valueOf`. Where the type does not say, a whole number has no fraction. */
export function textOf(value: Value, type: EplType): string {
  if (typeof value === 'number') {
    if (type.kind === 'float') return floatText(Math.fround(value));
    return type.kind !== 'double' && isWhole(value) ? String(value) : doubleText(value);
  }
  if (value === null || typeof value !== 'object') return String(value);
  if (Array.isArray(value)) {
    return `[${value.map((item) => textOf(item, type.kind === 'array' ? type.element : type)).join(', ')}]`;
  }
  const typeOf = (name: string): EplType =>
    (type.kind === 'event' && type.event.properties.get(name)) || type;
  const entries = Object.entries(value).map(([name, item]) => `${name}=${textOf(item, typeOf(name))}`);
  return `{${entries.join(', ')}}`;
}

/** A value, briefly, for a message. */
export function shown(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(clip(value, 40));
  if (Array.isArray(value)) return 'an array';
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}
