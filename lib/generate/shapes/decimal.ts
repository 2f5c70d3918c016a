// Exact decimal arithmetic. A number with `places` decimals is held as a whole number of its last place.
import { isJsonObject, type Json } from '../../base/input/json';

const DECIMAL = /^([-+]?)(?=\.?\d)(\d{0,310})(?:\.(\d{0,340}))?(?:e([-+]?\d{1,3}))?$/i;

export const isDecimal = (text: string): boolean => DECIMAL.test(text) && Number.isFinite(Number(text));

/** The digits of a number, a tagged big integer, or text that spells a number. */
export function decimalOf(value: Json): string | undefined {
  const text = isJsonObject(value) ? value.$bigint : typeof value === 'number' ? String(value) : value;
  return typeof text === 'string' && isDecimal(text) ? text : undefined;
}

/** How many decimals it takes to write the number. */
export function placesOf(text: string): number {
  const [, , , fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  return Math.max(0, fraction.length - Number(exponent));
}

export function toUnits(text: string, places: number, rounding: 'down' | 'up' | 'nearest'): bigint {
  const [, sign, whole = '', fraction = '', exponent = '0'] = DECIMAL.exec(text) ?? [];
  const digits = BigInt(`${sign === '-' ? '-' : ''}0${whole}${fraction}`);
  const shift = places - fraction.length + Number(exponent);
  if (shift >= 0) return digits * 10n ** BigInt(shift);
  const divisor = 10n ** BigInt(-shift);
  if (rounding === 'down') return floorDivide(digits, divisor);
  if (rounding === 'up') return -floorDivide(-digits, divisor);
  // Halves go away from zero, as with Java's HALF_UP.
  return (digits + (digits < 0n ? -divisor : divisor) / 2n) / divisor;
}

export function fromUnits(units: bigint, places: number): string {
  if (places === 0) return String(units);
  const digits = String(units < 0n ? -units : units).padStart(places + 1, '0');
  return `${units < 0n ? '-' : ''}${digits.slice(0, -places)}.${digits.slice(-places)}`;
}

/** For a divisor above zero. */
export function floorDivide(dividend: bigint, divisor: bigint): bigint {
  return dividend / divisor - (dividend % divisor < 0n ? 1n : 0n);
}

export function toJsonNumber(text: string): Json {
  // Adding zero turns -0 into 0.
  const value = Number(text) + 0;
  const losesDigits = Math.abs(value) > Number.MAX_SAFE_INTEGER && /^[-+]?\d+$/.test(text);
  return losesDigits ? { $bigint: String(BigInt(text)) } : value;
}

export function compareDecimals(a: string, b: string): number {
  const difference = Number(a) - Number(b);
  if (difference !== 0) return Math.sign(difference);
  const places = Math.max(placesOf(a), placesOf(b));
  return Math.sign(Number(toUnits(a, places, 'down') - toUnits(b, places, 'down')));
}
