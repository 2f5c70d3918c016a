// Whole-number arithmetic where one side is an integer past 2^53, which floating point would round.
import type { Json } from '../../base/input/json';
import { exactNumber, longDigits } from '../../base/input/long-integer';
import { isNumberText } from '../../base/text/decimal';

const OPERATIONS: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '%': (a, b) => (b === 0n ? undefined : a % b),
};

/** Undefined where floating point must do. */
export function longResult(operator: string, left: Json, right: Json): Json | undefined {
  if (typeof left !== 'object' && typeof right !== 'object') return undefined;
  const [a, b] = [wholeOf(left), wholeOf(right)];
  const result = a === undefined || b === undefined ? undefined : OPERATIONS[operator]?.(a, b);
  return result === undefined ? undefined : exactNumber(String(result));
}

function wholeOf(given: Json): bigint | undefined {
  const value = typeof given === 'string' && isNumberText(given) ? exactNumber(given) : given;
  const whole = Number.isSafeInteger(value) ? (value as number) : longDigits(value);
  return whole === undefined ? undefined : BigInt(whole);
}
