import type { TraceEvent } from '../../base/events/event';
import { isJsonObject, type Json } from '../../base/input/json';
import { plainJson } from '../../base/input/long-integer';
import { typeName } from '../../base/input/schema';
import { clip } from '../../base/text/clip';
import { formatDuration } from '../../base/time/duration';
import type { FieldDifference, FieldRules } from './field-rules';

/**
 * How a trace departs from the expected one. One side is absent when an event is missing or extra.
 * With both sides and no field, the event came at another time or in another order.
 */
export interface Difference {
  expected?: TraceEvent;
  actual?: TraceEvent;
  /** The first field of `data` that differs. */
  field?: FieldDifference;
}

/** Compares as the trace arrives, so that a run can stop at the first difference. */
export interface TraceComparison {
  readonly rules: FieldRules;
  add(event: TraceEvent): Difference | undefined;
  /** Nothing more will arrive before `time`. Infinity ends the trace. */
  advance(time: number): Difference | undefined;
}

export const channelOf = ({ expected, actual }: Difference): string =>
  ((actual ?? expected) as TraceEvent).channel;

const MAX_SHOWN = 160;
/** Those of a message that say where it goes and how, and not what it is. */
const ENVELOPE = new Set(['topic', 'payload', 'qos', 'retain']);

/** One line that says where and how two traces part. */
export function describeDifference(
  { expected, actual, field }: Difference,
  place: string,
  otherFields: FieldDifference[] = [],
): string {
  const { time, data, removed } = (actual ?? expected) as TraceEvent;
  const event = (withTopic: boolean): string =>
    `${removed ? 'the removal of ' : ''}${brief(data, withTopic)}`;
  const at = formatDuration(time);
  if (field) return `${place}, at ${at}: ${[field, ...otherFields].map(describeField).join('; ')}`;
  if (!actual) return `${place}: ${event(true)} was due at ${at}, and did not come`;
  if (!expected) return `${place}: ${event(true)} came at ${at}, and was not expected`;
  if (expected.time === time) return `${place}: ${event(false)} came in another order at ${at}`;
  return `${place}: ${event(false)} came at ${at}, and was due at ${formatDuration(expected.time)}`;
}

const describeField = ({ path, expected, actual }: FieldDifference): string =>
  `${path.join('.') || 'data'}: expected ${showTyped(expected)}, got ${showTyped(actual)}`;

/** A plain message by its payload, and anything else whole. */
function brief(data: Json, withTopic: boolean): string {
  if (
    !isJsonObject(data) ||
    data.payload === undefined ||
    !Object.keys(data).every((key) => ENVELOPE.has(key))
  )
    return show(data);
  const { payload, topic } = data;
  // Text that looks like another type keeps its quotes.
  const isWord = typeof payload === 'string' && /^(?!true$|false$|null$)\p{L}[^`\p{Cc}]*$/u.test(payload);
  const shown = `\`${isWord ? clip(payload, MAX_SHOWN) : show(payload)}\``;
  return withTopic && topic !== undefined ? `${shown} on ${show(topic)}` : shown;
}

const show = (value: Json): string => clip(plainJson(value), MAX_SHOWN);

function showTyped(value: Json | undefined): string {
  if (value === undefined) return 'no such property';
  return value === null ? 'null' : `${show(value)} (${typeName(value)})`;
}
