import { isDeepStrictEqual } from 'node:util';
import { formatDuration } from '../events/duration';
import type { TraceEvent } from '../events/event';
import { isJsonObject, type Json } from '../input/json';
import { typeName } from '../input/schema';
import type { Difference } from './subject';

const MAX_SHOWN = 160;

/** One line that says where and how two traces part. */
export function describeDifference({ expected, actual }: Difference): string {
  const { time, channel } = (actual ?? expected) as TraceEvent;
  const where = `at ${formatDuration(time)} on "${channel}"`;
  if (!actual) return `${where}: expected ${show(expected?.data)}, and nothing came`;
  if (!expected) return `${where}: expected nothing, got ${show(actual.data)}`;
  const { path, left, right } = firstUnequal(expected.data, actual.data, []);
  return `${where}: ${path.join('.') || 'data'}: expected ${showTyped(left)}, got ${showTyped(right)}`;
}

interface Unequal {
  path: string[];
  left: Json | undefined;
  right: Json | undefined;
}

function firstUnequal(left: Json | undefined, right: Json | undefined, path: string[]): Unequal {
  const alike = (isJsonObject(left) && isJsonObject(right)) || (Array.isArray(left) && Array.isArray(right));
  if (!alike) return { path, left, right };
  const [ours, theirs] = [new Map(Object.entries(left)), new Map(Object.entries(right))];
  const key = [...ours.keys(), ...theirs.keys()].find(
    (name) => !isDeepStrictEqual(ours.get(name), theirs.get(name)),
  );
  return key === undefined
    ? { path, left, right }
    : firstUnequal(ours.get(key), theirs.get(key), [...path, key]);
}

function show(value: Json | undefined): string {
  const text = JSON.stringify(value);
  return text.length > MAX_SHOWN ? `${text.slice(0, MAX_SHOWN)}…` : text;
}

function showTyped(value: Json | undefined): string {
  if (value === undefined) return 'no such property';
  return value === null ? 'null' : `${show(value)} (${typeName(value)})`;
}
