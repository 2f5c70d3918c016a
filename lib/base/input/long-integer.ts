// Integers past 2^53, such as ids and times in nanoseconds, of which a JavaScript number keeps only the first digits.
import type { Json, JsonObject } from './json';

/**
 * One that was written as a plain number. As JSON it is the `$bigint` tag. Unlike a tag that was written out, it
 * does not stand for a BigInt: a flow gets the nearest number, as it would from `JSON.parse`.
 */
export class LongInteger {
  constructor(readonly $bigint: string) {}

  toString(): string {
    return this.$bigint;
  }

  valueOf(): number {
    return Number(this.$bigint);
  }
}

const isLarge = (number: number): boolean => Math.abs(number) > Number.MAX_SAFE_INTEGER;

/** The number that `text` spells. An integer keeps every digit. */
export function exactNumber(text: string): Json {
  const number = Number(text);
  if (!isLarge(number) || !Number.isFinite(number)) return number;
  const [, whole] = /^\s*([-+]?\d+|0x[\da-f]+)(?:\.0+)?\s*$/i.exec(text) ?? [];
  return whole ? (new LongInteger(String(BigInt(whole))) as unknown as JsonObject) : number;
}

/** The digits of a `$bigint` tag, however it was written. */
export function longDigits(value: unknown): string | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const digits = (value as JsonObject).$bigint;
  return typeof digits === 'string' && /^-?\d+$/.test(digits) && Object.keys(value).length === 1
    ? digits
    : undefined;
}

/** The nearest number for a long integer, and any other value as it is. */
export function approximate<Value>(value: Value): Value | number {
  const digits = longDigits(value);
  return digits === undefined ? value : Number(digits);
}

/** Two long integers are the same by their digits. A number has lost its last ones, so it is the same as any that rounds to it. */
export function isSameScalar(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (typeof a !== 'object') return typeof a === 'number' && a === approximate(b);
  const digits = longDigits(a);
  return digits !== undefined && (typeof b === 'number' ? b === Number(digits) : digits === longDigits(b));
}

/** Whether a value has a number past 2^53 anywhere. Every parsed event passes through here, so it allocates nothing. */
export function holdsLargeNumber(value: unknown): boolean {
  if (typeof value !== 'object') return typeof value === 'number' && isLarge(value);
  if (Array.isArray(value)) return value.some(holdsLargeNumber);
  for (const key in value) if (holdsLargeNumber((value as JsonObject)[key])) return true;
  return false;
}

export function holdsLong(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return longDigits(value) !== undefined || Object.values(value).some(holdsLong);
}

/** The value with the nearest number for each long integer. It is copied only if it has one. */
export function rounded<Value>(value: Value, isMeant: (part: object) => unknown = longDigits): Value {
  const copy = (part: unknown): unknown => {
    if (typeof part !== 'object' || part === null) return part;
    if (isMeant(part)) return approximate(part);
    if (Array.isArray(part)) return part.map(copy);
    return Object.fromEntries(Object.entries(part).map(([key, child]) => [key, copy(child)]));
  };
  return holdsLong(value) ? (copy(value) as Value) : value;
}

/** As `JSON.parse` would have read it: tags that were written out stay. */
export const asNumbers = <Value>(value: Value): Value =>
  rounded(value, (part) => part instanceof LongInteger);

/** JSON in which each long integer stands as it was written: as a plain number, or as a tag. */
export function jsonAsWritten(value: unknown): string {
  const text = JSON.stringify(value);
  if (!text.includes('$bigint')) return text;
  const isPlain: boolean[] = [];
  JSON.stringify(value, (_key, part: unknown) => {
    if (longDigits(part) !== undefined) isPlain.push(part instanceof LongInteger);
    return part;
  });
  let index = 0;
  return text.replace(TAG, (tag, digits: string) => (isPlain[index++] ? digits : tag));
}

/** JSON in which every long integer stands as a plain number. */
export function plainJson(value: unknown): string {
  const text = JSON.stringify(value);
  return text?.includes('$bigint') ? text.replace(TAG, '$1') : text;
}

/** JSON in which a number past 2^53 has an exponent, so that its reader does not take rounded digits for exact ones. */
export function jsonForExactReader(value: Json): string {
  const text = JSON.stringify(value);
  if (!holdsLargeNumber(value)) return text;
  return text.replace(STRING_OR_NUMBER, (token) =>
    isLarge(Number(token)) ? Number(token).toExponential() : token,
  );
}

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.e+-]*/g;
// Inside a string the quote marks would be escaped, so this matches only the tag.
const TAG = /\{"\$bigint":"(-?\d+)"\}/g;
