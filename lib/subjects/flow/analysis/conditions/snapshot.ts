// Small copies of a flow's live values, made without running the flow's own code.
import { types } from 'node:util';
import { toTagged } from '../../../../base/events/tagged';
import type { Json, JsonObject } from '../../../../base/input/json';
import { CUT } from '../../../../kernel/subject/clues';

const LONGEST_TEXT = 1000;
const MOST_VALUES = 80;
const DEEPEST = 4;

/** Undefined for what JSON has no place for. A long text is left out whole, as a part of it could be part of a secret. */
export function snapshot(value: unknown, room = { values: MOST_VALUES }, depth = 0): Json | undefined {
  if (value === undefined || typeof value === 'function' || typeof value === 'symbol') return undefined;
  if (typeof value === 'string') return value.length > LONGEST_TEXT ? CUT : value;
  if (typeof value !== 'object' || value === null || types.isDate(value)) return toTagged(value);
  if (types.isUint8Array(value)) return value.length > LONGEST_TEXT ? CUT : toTagged(value);
  if (types.isProxy(value) || depth === DEEPEST) return CUT;
  const copyOf = (key: string | number): Json | undefined =>
    room.values-- > 0 ? snapshot(Object.getOwnPropertyDescriptor(value, key)?.value, room, depth + 1) : CUT;
  if (Array.isArray(value))
    return value.length > MOST_VALUES
      ? CUT
      : Array.from({ length: value.length }, (_, at) => copyOf(at) ?? null);
  const entries = Object.keys(value)
    .slice(0, MOST_VALUES)
    .map((key) => [key, copyOf(key)]);
  return Object.fromEntries(entries.filter(([, copy]) => copy !== undefined)) as JsonObject;
}
