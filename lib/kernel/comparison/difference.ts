import { formatDuration } from '../../base/time/duration';
import type { TraceEvent } from '../../base/events/event';
import { clip } from '../../base/text/clip';
import type { Json } from '../../base/input/json';
import { typeName } from '../../base/input/schema';

/** How a trace first departs from the expected one. One side is absent when an event is missing or extra. */
export interface Difference {
  expected?: TraceEvent;
  actual?: TraceEvent;
  /** With both sides: the first field of `data` that differs. */
  field?: { path: string[]; expected?: Json; actual?: Json };
}

/** Compares as the trace arrives, so that a run can stop at the first difference. */
export interface TraceComparison {
  add(event: TraceEvent): Difference | undefined;
  /** Nothing more will arrive before `time`. Infinity ends the trace. */
  advance(time: number): Difference | undefined;
}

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
