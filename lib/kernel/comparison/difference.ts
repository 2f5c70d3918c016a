import { formatDuration } from '../../base/time/duration';
import type { TraceEvent } from '../../base/events/event';
import { clip } from '../../base/text/clip';
import type { Json } from '../../base/input/json';
import { typeName } from '../../base/input/schema';
import type { Difference } from '../subject';

const MAX_SHOWN = 160;

/** One line that says where and how two traces part. */
export function describeDifference(
  { expected, actual, field }: Difference,
  placeOf: (channel: string) => string,
): string {
  const { time, channel } = (actual ?? expected) as TraceEvent;
  const where = `${placeOf(channel)}, at ${formatDuration(time)}`;
  if (!actual) return `${where}: expected ${show(expected?.data)}, and nothing came`;
  if (!field) return `${where}: expected nothing, got ${show(actual.data)}`;
  return `${where}: ${field.path.join('.') || 'data'}: expected ${showTyped(field.expected)}, got ${showTyped(field.actual)}`;
}

function show(value: Json | undefined): string {
  const text = JSON.stringify(value);
  return clip(text, MAX_SHOWN);
}

function showTyped(value: Json | undefined): string {
  if (value === undefined) return 'no such property';
  return value === null ? 'null' : `${show(value)} (${typeName(value)})`;
}
