// Values that no flow means to send or to keep.
import { types } from 'node:util';
import type { Flaw } from '../../../kernel/subject/evidence';

const MOST_VALUES = 200;
const LONGEST_TEXT = 20_000;
const IN_TEXT = /NaN(?![a-z])|(?<![a-z])undefined(?![a-z])|\[object Object\]|Invalid Date/;

/** The plain values below it, nearest first. No getter runs. */
function* valuesIn(root: unknown): Generator<unknown> {
  const queue = [root];
  for (const value of queue) {
    yield value;
    if (typeof value !== 'object' || value === null || types.isProxy(value) || ArrayBuffer.isView(value))
      continue;
    const keys = Array.isArray(value) ? value.slice(0, MOST_VALUES).keys() : Object.keys(value);
    for (const key of keys) {
      const property = queue.length < MOST_VALUES && Object.getOwnPropertyDescriptor(value, key);
      if (property && 'value' in property) queue.push(property.value);
    }
  }
}

/** `needsValue`: undefined counts as well. */
export function flawIn(root: unknown, needsValue = false): Flaw | undefined {
  for (const value of valuesIn(root)) {
    if (value === undefined && needsValue) return 'undefined';
    if (typeof value === 'number' && !Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : 'Infinity';
    if (types.isDate(value) && Number.isNaN(value.getTime())) return 'Invalid Date';
    // Pages, scripts and encoded data may hold these words for a good reason.
    const isPlain = typeof value === 'string' && value.length < LONGEST_TEXT && !/<script|\w{60}/.test(value);
    const [found] = (isPlain && IN_TEXT.exec(value)) || [];
    if (found) return found as Flaw;
  }
  return undefined;
}

/** Whether a list in it has one object several times. */
export function hasRepeatedItem(root: unknown): boolean {
  for (const value of valuesIn(root)) {
    const items: unknown[] = Array.isArray(value) && !types.isProxy(value) ? value.slice(0, MOST_VALUES) : [];
    const objects = items.filter((item) => typeof item === 'object' && item !== null);
    if (new Set(objects).size < objects.length) return true;
  }
  return false;
}
