// Values that no flow means to send or to keep.
import { types } from 'node:util';
import type { Flaw } from '../../../kernel/subject/evidence';

const MOST_VALUES = 200;
const LONGEST_TEXT = 20_000;
const IN_TEXT = /NaN(?![a-z])|(?<![a-z])undefined(?![a-z])|\[object Object\]|Invalid Date/;

/** The plain values below it, nearest first, each with the last name on the way to it. No getter runs. */
function* valuesIn(root: unknown): Generator<[value: unknown, field?: string]> {
  const queue: [unknown, string?][] = [[root]];
  for (const entry of queue) {
    yield entry;
    const [value, field] = entry;
    if (typeof value !== 'object' || value === null || types.isProxy(value) || ArrayBuffer.isView(value))
      continue;
    const keys = Array.isArray(value) ? value.slice(0, MOST_VALUES).keys() : Object.keys(value);
    for (const key of keys) {
      const property = queue.length < MOST_VALUES && Object.getOwnPropertyDescriptor(value, key);
      if (property && 'value' in property)
        queue.push([property.value, typeof key === 'string' ? key : field]);
    }
  }
}

function flawOf(value: unknown): Flaw | undefined {
  if (typeof value === 'number' && !Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : 'Infinity';
  if (types.isDate(value) && Number.isNaN(value.getTime())) return 'Invalid Date';
  // Pages, scripts and encoded data may hold these words for a good reason.
  const isPlain = typeof value === 'string' && value.length < LONGEST_TEXT && !/<script|\w{60}/.test(value);
  return isPlain ? (IN_TEXT.exec(value)?.[0] as Flaw | undefined) : undefined;
}

/** `needsValue`: undefined counts as well. */
export function findFlaw(
  root: unknown,
  needsValue = false,
): { flaw: Flaw; flawedField?: string } | undefined {
  for (const [value, flawedField] of valuesIn(root)) {
    const flaw = value === undefined && needsValue ? 'undefined' : flawOf(value);
    if (flaw) return { flaw, flawedField };
  }
  return undefined;
}

/** JSON has null for such a number. `given` is the flaw of the message that the output was made from. */
export function flawAsNull(root: unknown, given?: Flaw): ReturnType<typeof findFlaw> {
  if (given !== 'NaN' && given !== 'Infinity') return undefined;
  for (const [value, flawedField] of valuesIn(root)) if (value === null) return { flaw: given, flawedField };
  return undefined;
}

export const flawIn = (root: unknown, needsValue = false): Flaw | undefined =>
  findFlaw(root, needsValue)?.flaw;

/** Whether a list in it has one object several times. It looks at `most` values, the nearest first. */
export function hasRepeatedItem(root: unknown, most = Infinity): boolean {
  let seen = 0;
  for (const [value] of valuesIn(root)) {
    if (seen++ === most) break;
    const items: unknown[] = Array.isArray(value) && !types.isProxy(value) ? value.slice(0, MOST_VALUES) : [];
    const objects = items.filter((item) => typeof item === 'object' && item !== null);
    if (new Set(objects).size < objects.length) return true;
  }
  return false;
}
