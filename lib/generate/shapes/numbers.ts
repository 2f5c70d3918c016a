import type { Random } from '../../base/random/seeded';
import type { Json } from '../../base/input/json';
import { LIMITS } from '../definition';
import type { Shape } from '../shape';
import { decimalOf, floorDivide, fromUnits, placesOf, toJsonNumber, toUnits } from './decimal';

/** Evenly spaced numbers, in units of the last decimal place. */
export interface Grid {
  low: bigint;
  high: bigint;
  step: bigint;
  places: number;
}

export interface Spelling {
  /** As text, not as a number. */
  quoted: boolean;
  /** Whether text leaves out the zeros that end its decimals. */
  trimmed?: boolean;
}

// As many as a Java float has.
const SIGNIFICANT_DIGITS = 7;

/** The decimals of a range that states none. */
export function defaultPlaces(...ends: string[]): number {
  const largest = Math.max(...ends.map((end) => Math.abs(Number(end)))) || 1;
  const places = Math.max(2, SIGNIFICANT_DIGITS - 1 - Math.floor(Math.log10(largest)), ...ends.map(placesOf));
  return Math.min(LIMITS.precision, places);
}

/** From 0 to `limit - 1`. */
function bigBelow(limit: bigint, random: Random): bigint {
  if (limit <= 2n ** 32n) return BigInt(Math.floor(random() * Number(limit)));
  let bits = 0n;
  // The spare 32 bits make the remainder's bias too small to see.
  for (let left = limit << 32n; left > 0n; left >>= 32n)
    bits = (bits << 32n) | BigInt(Math.floor(random() * 2 ** 32));
  return bits % limit;
}

/** The place in a sequence that starts again after `length` values. */
export const inCycle = (turn: number, length: bigint): bigint => BigInt(turn) % length;

export function spell(units: bigint, places: number, { quoted, trimmed }: Spelling): Json {
  const text = fromUnits(units, places);
  if (!quoted) return toJsonNumber(text);
  return trimmed && places > 0 ? text.replace(/(?<!\.)0+$/, '') : text;
}

/** Any number of a grid, or each in turn. */
export function numbers(grid: Grid, spelling: Spelling, order?: 'rising' | 'falling'): Shape {
  const { low, high, step, places } = grid;
  const last = (high - low) / step;
  const at = (position: bigint): Json => spell(low + position * step, places, spelling);
  const positionBelow = (text: string): bigint => floorDivide(toUnits(text, places, 'down') - low, step);
  const isPosition = (position: bigint): boolean => position >= 0n && position <= last;
  return {
    size: Math.max(String(low).length, String(high).length, places) + 3,
    draw(drawing) {
      if (!order) return at(bigBelow(last + 1n, drawing.random));
      const position = inCycle(drawing.turn(grid), last + 1n);
      return at(order === 'rising' ? position : last - position);
    },
    allows(value) {
      const text = decimalOf(value);
      if (text === undefined || (typeof value === 'string') !== spelling.quoted) return false;
      const position = positionBelow(text);
      if (!isPosition(position)) return false;
      return spelling.quoted ? at(position) === value : toUnits(text, places, 'up') === low + position * step;
    },
    near(target) {
      const text = decimalOf(typeof target === 'boolean' ? Number(target) : target);
      const around = text === undefined ? [] : [-1n, 0n, 1n].map((offset) => positionBelow(text) + offset);
      return [0n, ...around.filter(isPosition), last].map(at);
    },
    between(from, to, random) {
      const [first, end] = [from, to].map((value) => positionBelow(decimalOf(value) ?? '0')) as [
        bigint,
        bigint,
      ];
      return first <= end ? at(first + bigBelow(end - first + 1n, random)) : undefined;
    },
  };
}
