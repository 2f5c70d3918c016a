// Python's values, as far as templates show the difference.
import { DateTime, Duration } from 'luxon';
import type { Message } from '../../../../../runtime/internals';

/** The template needs something that is not built, so only the scenario can give its result. */
export class Unsupported extends Error {}

/** A plain number with no fraction is an integer. */
export class Float {
  constructor(readonly value: number) {}
}

export type Callable = (args: unknown[], named: Message) => unknown;

export const plain = (value: unknown): unknown => (value instanceof Float ? value.value : value);
export const isFloat = (value: unknown): boolean =>
  value instanceof Float || (typeof value === 'number' && !Number.isInteger(value));

export function numberOf(value: unknown): number {
  const number = plain(value);
  if (typeof number !== 'number') throw new Unsupported();
  return number;
}

export function itemsOf(value: unknown): unknown[] {
  if (typeof value === 'string' || Array.isArray(value)) return [...value];
  if (value === undefined) return [];
  if (value === null || typeof value === 'number' || typeof value === 'boolean') throw new Unsupported();
  return Symbol.iterator in (value as object) ? [...(value as Iterable<unknown>)] : Object.keys(value);
}

export function isTrue(value: unknown): boolean {
  if (value instanceof DateTime) return true;
  if (value instanceof Duration) return value.toMillis() !== 0;
  return typeof plain(value) === 'object' && value !== null
    ? itemsOf(value).length > 0
    : Boolean(plain(value));
}

export function isoOf(time: DateTime, separator: string): string {
  return time.toFormat(`yyyy-MM-dd'${separator}'HH:mm:ss${time.millisecond ? ".SSS'000'" : ''}ZZ`);
}

export function textOf(value: unknown): string {
  const quoted = (item: unknown): string => (typeof item === 'string' ? `'${item}'` : textOf(item));
  if (value === undefined) return '';
  if (value === null) return 'None';
  if (typeof value === 'boolean') return value ? 'True' : 'False';
  if (value instanceof Float)
    return Number.isInteger(value.value) ? value.value.toFixed(1) : String(value.value);
  if (DateTime.isDateTime(value)) return isoOf(value, ' ');
  if (Array.isArray(value)) return `[${value.map(quoted).join(', ')}]`;
  if (typeof value === 'string' || typeof value === 'number') return String(value);
  if (Object.getPrototypeOf(value) !== Object.prototype) throw new Unsupported();
  const entries = Object.entries(value).map(([key, item]) => `'${key}': ${quoted(item)}`);
  return `{${entries.join(', ')}}`;
}

export function isEqual(left: unknown, right: unknown): boolean {
  const [a, b] = [plain(left), plain(right)];
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b;
  return a instanceof DateTime || a instanceof Duration ? compare(a, b) === 0 : textOf(a) === textOf(b);
}

export function compare(left: unknown, right: unknown): number {
  if (typeof left === 'string' && typeof right === 'string')
    return Number(left > right) - Number(left < right);
  if ([DateTime, Duration].some((kind) => left instanceof kind && right instanceof kind))
    return (left as Duration).toMillis() - (right as Duration).toMillis();
  return numberOf(left) - numberOf(right);
}

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '//': (a, b) => Math.floor(a / b),
  '%': (a, b) => a - b * Math.floor(a / b),
  '**': (a, b) => a ** b,
};

export const COMPARISONS: Record<string, (left: unknown, right: unknown) => boolean> = {
  '==': isEqual,
  '!=': (left, right) => !isEqual(left, right),
  '<': (left, right) => compare(left, right) < 0,
  '<=': (left, right) => compare(left, right) <= 0,
  '>': (left, right) => compare(left, right) > 0,
  '>=': (left, right) => compare(left, right) >= 0,
  in: (left, right) =>
    typeof right === 'string'
      ? right.includes(textOf(left))
      : itemsOf(right).some((item) => isEqual(left, item)),
  'not in': (left, right) => !operate('in', left, right),
};

export function operate(operator: string, left: unknown, right: unknown): unknown {
  if (COMPARISONS[operator]) return COMPARISONS[operator](left, right);
  if (operator === '~') return textOf(left) + textOf(right);
  if (operator === '+' && typeof left === 'string' && typeof right === 'string') return left + right;
  if (operator === '+' && Array.isArray(left) && Array.isArray(right)) return [left, right].flat();
  if (left instanceof DateTime && right instanceof Duration && /^[+-]$/.test(operator))
    return left.plus(operator === '+' ? right : right.negate());
  if (DateTime.isDateTime(left) && DateTime.isDateTime(right) && operator === '-') return left.diff(right);
  const result = ARITHMETIC[operator]?.(numberOf(left), numberOf(right)) ?? NaN;
  if (!Number.isFinite(result)) throw new Unsupported();
  return operator === '/' || isFloat(left) || isFloat(right) ? new Float(result) : result;
}
