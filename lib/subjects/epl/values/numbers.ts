// Java's numbers. A `long` is a number while it is a safe integer, and no integer is ever -0.
import type { NumericKind } from '../types';

export type Numeric = number | bigint;

const SAFE = Number.MAX_SAFE_INTEGER;
const MAX_LONG = 2n ** 63n - 1n;
const MIN_LONG = -(2n ** 63n);

export function narrowed(value: bigint): Numeric {
  return value >= -SAFE && value <= SAFE ? Number(value) : value;
}

export function fitsLong(value: bigint): boolean {
  return value >= MIN_LONG && value <= MAX_LONG;
}

export function wrapLong(value: bigint): Numeric {
  return narrowed(BigInt.asIntN(64, value));
}

export function addLongs(a: Numeric, b: Numeric): Numeric {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a + b) <= SAFE) return a + b;
  return wrapLong(BigInt(a) + BigInt(b));
}

export function subtractLongs(a: Numeric, b: Numeric): Numeric {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= SAFE) return a - b;
  return wrapLong(BigInt(a) - BigInt(b));
}

export function multiplyLongs(a: Numeric, b: Numeric): Numeric {
  if (typeof a === 'number' && typeof b === 'number' && Math.abs(a * b) <= SAFE) return a * b + 0;
  return wrapLong(BigInt(a) * BigInt(b));
}

/** `b` must not be zero. */
export function remainderOfLongs(a: Numeric, b: Numeric): Numeric {
  return typeof a === 'number' && typeof b === 'number' ? (a % b) + 0 : narrowed(BigInt(a) % BigInt(b));
}

export function isWhole(value: Numeric): boolean {
  return typeof value === 'bigint' || Number.isSafeInteger(value);
}

function doubleToLong(value: number): Numeric {
  if (Math.abs(value) <= SAFE) return Math.trunc(value) + 0;
  if (Number.isNaN(value)) return 0;
  return value >= 2 ** 63 ? MAX_LONG : value <= -(2 ** 63) ? MIN_LONG : BigInt(value);
}

/** Java's cast: a fraction is cut off and held at the bounds, while a `long` loses its high bits. */
export function numberCast(from: NumericKind, to: NumericKind): (value: Numeric) => Numeric {
  if (to === 'double') return Number;
  if (to === 'float') return (value) => Math.fround(Number(value));
  if (to === 'long') return (value) => (typeof value === 'bigint' ? value : doubleToLong(value));
  return (value) => {
    if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
    return from === 'long' ? value | 0 : Math.max(-(2 ** 31), Math.min(2 ** 31 - 1, value)) | 0;
  };
}

const DECIMAL = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?$/;

/** The number that a decimal text spells, exactly if it is a `long`. */
export function parseNumber(text: string): Numeric | undefined {
  // Most texts that are no numbers begin with a letter.
  const first = text.length > 0 ? text.charCodeAt(0) : 0;
  if (first > 57 && first < 128) return undefined;
  const trimmed = text.trim();
  if (!DECIMAL.test(trimmed)) return undefined;
  const value = Number(trimmed) + 0;
  if (Math.abs(value) <= SAFE) return value;
  if (/^[+-]?\d{16,19}$/.test(trimmed) && fitsLong(BigInt(trimmed))) return BigInt(trimmed);
  return Number.isFinite(value) ? value : undefined;
}

/** As `Double.toString`: `5.0`, `1.0E7`, `1.0E-4`. */
export function doubleText(value: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (value === 0) return Object.is(value, -0) ? '-0.0' : '0.0';
  const size = Math.abs(value);
  if (size >= 1e-3 && size < 1e7) return Number.isInteger(value) ? `${value}.0` : String(value);
  const [digits = '', exponent] = value.toExponential().split('e');
  return `${digits.includes('.') ? digits : `${digits}.0`}E${Number(exponent)}`;
}

/** With the fewest digits that tell it from every other `float`. */
export function floatText(value: number): string {
  for (let digits = 1; digits <= 9 && value !== 0; digits += 1) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return doubleText(short);
  }
  return doubleText(value);
}
