// Pairs the events of two whole traces, for people to read. Verdicts come from the comparisons, which stream.
import type { TraceEvent } from '../../base/events/event';
import type { FieldRules } from './field-rules';

/** Events that answer to each other. One side is absent where an event is missing or extra. */
export interface Pair {
  expected?: TraceEvent;
  actual?: TraceEvent;
  same?: true;
}

/** How far to look, within an instant, for an event that matches. */
const LOOK_AHEAD = 50;

export function byChannel(trace: Iterable<TraceEvent>): Map<string, TraceEvent[]> {
  const channels = new Map<string, TraceEvent[]>();
  for (const event of trace) {
    const events = channels.get(event.channel) ?? [];
    channels.set(event.channel, events);
    events.push(event);
  }
  return channels;
}

/** For each channel, its pairs in order of time. */
export function alignTraces(
  expected: Iterable<TraceEvent>,
  actual: Iterable<TraceEvent>,
  rules: FieldRules,
): Map<string, Pair[]> {
  const [due, came] = [byChannel(expected), byChannel(actual)];
  return new Map(
    [...new Set([...due.keys(), ...came.keys()])]
      .filter((channel) => !rules.ignoresChannel(channel))
      .map((channel) => [channel, alignEvents(due.get(channel) ?? [], came.get(channel) ?? [], rules)]),
  );
}

export const holdTheSame = (expected: TraceEvent, actual: TraceEvent, rules: FieldRules): boolean =>
  !expected.removed === !actual.removed && !rules.firstDifference(actual.channel, expected.data, actual.data);

export function alignEvents(approved: TraceEvent[], came: TraceEvent[], rules: FieldRules): Pair[] {
  const due = approved.map((event) => ({ ...event, data: rules.restate(event.data) }));
  const isBefore = (one: TraceEvent, other: TraceEvent): boolean =>
    one.time + rules.timeTolerance < other.time;
  const match = (expected: TraceEvent, actual: TraceEvent): boolean =>
    !isBefore(expected, actual) && !isBefore(actual, expected) && holdTheSame(expected, actual, rules);
  const pairs: Pair[] = [];
  for (let [i, j] = [0, 0]; i < due.length || j < came.length;) {
    const [expected, actual] = [due[i], came[j]];
    let pair: Pair = { expected, actual };
    if (!expected || (actual && isBefore(actual, expected))) pair = { actual };
    else if (!actual || isBefore(expected, actual)) pair = { expected };
    else if (match(expected, actual)) pair.same = true;
    else if (came.slice(j, j + LOOK_AHEAD).some((later) => match(expected, later))) pair = { actual };
    else if (due.slice(i, i + LOOK_AHEAD).some((later) => match(later, actual))) pair = { expected };
    else if (!expected.removed !== !actual.removed) pair = { expected };
    pairs.push(pair);
    if (pair.expected) i += 1;
    if (pair.actual) j += 1;
  }
  return pairs;
}
