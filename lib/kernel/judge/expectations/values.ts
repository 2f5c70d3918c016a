// Whether a value fits what a test says of it.
import { isCondition, type Condition } from '../../../base/events/yaml-tests/model';
import { isJsonObject, type Json, type JsonPath } from '../../../base/input/json';
import { approximate, isSameScalar, longDigits } from '../../../base/input/long-integer';

export interface Leniency {
  /** The value travels as text, so 21 and "21" are the same. */
  isText?: boolean;
  ignoresCase?: boolean;
  /** Objects must have no other keys, and hold no conditions. */
  isWhole?: boolean;
}

type Value = Json | undefined;

export const childOf = (value: Value, key: string | number): Value =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, key)
    ? (value as Record<string, Json>)[key]
    : undefined;

export const valueAtPath = (value: Value, path: JsonPath): Value => path.reduce<Value>(childOf, value);

/** An object that really has such keys as `min` and `max` is compared by them. */
const asCondition = (pattern: Json, actual: Value): Condition | undefined =>
  isCondition(pattern) &&
  ('is' in pattern || Object.keys(pattern).some((key) => childOf(actual, key) === undefined))
    ? pattern
    : undefined;

export function fits(pattern: Json, given: Value, how: Leniency = {}): boolean {
  const actual = how.isText ? asReceived(given, pattern) : given;
  const condition = how.isWhole ? undefined : asCondition(pattern, actual);
  if (condition) return holds(condition, given, how);
  if (longDigits(pattern) ?? longDigits(actual)) return isSameScalar(pattern, actual);
  // Within JSON, types are kept.
  const inner = how.isText ? { ...how, isText: false } : how;
  if (Array.isArray(pattern))
    return (
      Array.isArray(actual) &&
      actual.length === pattern.length &&
      pattern.every((item, at) => fits(item, actual[at], inner))
    );
  if (isJsonObject(pattern)) {
    if (!isJsonObject(actual) || (how.isWhole && Object.keys(actual).length !== Object.keys(pattern).length))
      return false;
    return Object.entries(pattern).every(([key, child]) => fits(child, childOf(actual, key), inner));
  }
  if (how.ignoresCase && typeof pattern === 'string' && typeof actual === 'string')
    return pattern.toLowerCase() === actual.toLowerCase();
  return pattern === actual;
}

function textOf(value: Value): string | undefined {
  if (typeof value !== 'object') return value === undefined ? undefined : String(value);
  const [bytes, number] = [childOf(value, '$buffer'), childOf(value, '$number')];
  if (typeof bytes === 'string') return Buffer.from(bytes, 'base64').toString();
  return typeof number === 'string'
    ? number
    : (longDigits(value) ?? (value === null ? '' : JSON.stringify(value)));
}

/** What a receiver that wants the pattern's type makes of the text. */
function asReceived(value: Value, pattern: Json): Value {
  const text = textOf(value);
  if (text === undefined) return value;
  if (typeof pattern === 'string') return text;
  if (pattern === null) return text === '' ? null : value;
  if (childOf(pattern, '$buffer') !== undefined)
    return { $buffer: childOf(value, '$buffer') ?? Buffer.from(text).toString('base64') };
  if (childOf(pattern, '$number') !== undefined) return { $number: text };
  if (typeof pattern === 'number') return numberOf(text);
  if (longDigits(pattern)) return typeof value === 'string' ? { $bigint: text } : value;
  if (typeof pattern === 'boolean') return text.toLowerCase() === String(pattern) ? pattern : value;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return value;
  }
}

/** As for a rule's range, the text "21.5" counts as a number. */
function numberOf(value: Value): number {
  const number = approximate(value);
  if (typeof number === 'number') return number;
  const text = typeof value === 'string' ? value : childOf(value, '$number');
  return typeof text === 'string' && text.trim() !== '' ? Number(text) : NaN;
}

function holds(condition: Condition, actual: Value, how: Leniency): boolean {
  const { min, max, above, below, matches, contains, oneOf, not, exists, is } = condition;
  const number = numberOf(how.isText ? textOf(actual) : actual);
  return (
    (min === undefined || number >= min) &&
    (max === undefined || number <= max) &&
    (above === undefined || number > above) &&
    (below === undefined || number < below) &&
    (matches === undefined || (actual !== undefined && RegExp(matches).test(textOf(actual) ?? ''))) &&
    (contains === undefined || has(actual, contains, how)) &&
    (oneOf === undefined || oneOf.some((choice) => fits(choice, actual, how))) &&
    (not === undefined || !fits(not, actual, how)) &&
    (exists === undefined || exists === (actual !== undefined)) &&
    (is === undefined || fits(is, actual, { ...how, isWhole: true }))
  );
}

function has(whole: Value, part: Json, how: Leniency): boolean {
  if (Array.isArray(whole)) return whole.some((item) => fits(part, item, { ...how, isText: false }));
  return typeof part !== 'object' && (textOf(whole)?.includes(String(part)) ?? false);
}

/** The pattern as a plain value: where a condition holds, the actual value stands in its place. */
export function filledIn(pattern: Json, actual: Value): Value {
  const condition = asCondition(pattern, actual);
  if (condition) return condition.is ?? (holds(condition, actual, {}) ? actual : pattern);
  if (Array.isArray(pattern)) return pattern.map((item, at) => filledIn(item, childOf(actual, at)) ?? null);
  if (!isJsonObject(pattern) || longDigits(pattern)) return pattern;
  const entries = Object.entries(pattern).map(([key, child]) => [key, filledIn(child, childOf(actual, key))]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Json;
}
