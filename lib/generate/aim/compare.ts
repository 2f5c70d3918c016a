import { isDeepStrictEqual } from 'node:util';
import type { Json } from '../../base/input/json';
import type { Comparison } from '../../kernel/subject/hints';
import { compareDecimals, decimalOf } from '../shapes/decimal';

const numberIn = (value: Json): string | undefined =>
  decimalOf(typeof value === 'boolean' ? Number(value) : value);

/** The sign of `a - b`, or NaN if they have no order. Loose, since a quoted reading is still a number to a flow. */
export function order(a: Json, b: Json): number {
  const [left, right] = [numberIn(a), numberIn(b)];
  if (left !== undefined && right !== undefined) return compareDecimals(left, right);
  if (typeof a === 'string' && typeof b === 'string') return a === b ? 0 : a < b ? -1 : 1;
  const isSame =
    typeof a === 'boolean' || typeof b === 'boolean' ? String(a) === String(b) : isDeepStrictEqual(a, b);
  return isSame ? 0 : NaN;
}

const TESTS: Record<Comparison['operator'], (value: Json, target: Json) => boolean> = {
  '=': (value, target) => order(value, target) === 0,
  '!=': (value, target) => order(value, target) !== 0,
  '<': (value, target) => order(value, target) < 0,
  '<=': (value, target) => order(value, target) <= 0,
  '>': (value, target) => order(value, target) > 0,
  '>=': (value, target) => order(value, target) >= 0,
  contains: (value, target) => String(value).includes(String(target)),
  starts: (value, target) => String(value).startsWith(String(target)),
  ends: (value, target) => String(value).endsWith(String(target)),
};

export const meets = (value: Json, { operator, value: target }: Comparison): boolean =>
  TESTS[operator](value, target);

export const describe = (terms: Comparison[]): string =>
  terms
    .map(({ path, operator, value }) => `${path.join('.')} ${operator} ${JSON.stringify(value)}`)
    .join(' and ');
