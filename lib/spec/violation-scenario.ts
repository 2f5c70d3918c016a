import { isDeepStrictEqual } from 'node:util';
import { splitLines } from '../base/input/files';
import { InputError } from '../base/input/input-error';
import { isJsonObject, toJsonLines, type Json, type JsonObject } from '../base/input/json';
import { checkLog, type LogVerdict } from './log/check';
import type { Violation, Witness } from './contract';
import { createMonitor } from './engines';
import type { Specification } from './specification';

export interface SavedScenario {
  text: string;
  /** Whether `shakedown check` ends it with the same violation. */
  reproduces: boolean;
  /** One sentence for people, which says what happens instead if it does not. */
  note: string;
}

/** The history and the refused event, or a tick past the missed deadline, as a log for `shakedown check`. */
export function scenarioOf(violation: Violation, start = startOf(violation)): string {
  const lines = witnessesOf(violation).flatMap(({ time, event }): Json[] => {
    const tick = { time: since(start, time) };
    const canCarryTime = isJsonObject(event) && Object.keys(event).some((key) => key !== 'time');
    return canCarryTime ? [{ ...tick, ...event, ...tick }] : [tick, event];
  });
  return jsonLines(violation, start, lines);
}

/** The same events as messages for a flow. Undefined if none has a channel or a topic to be sent to. */
export function flowScenarioOf(violation: Violation): string | undefined {
  const start = startOf(violation);
  const lines = witnessesOf(violation).map(({ time, event }) => ({
    time: since(start, time),
    ...(deliveryOf(event) ?? { comment: 'an event with no channel or topic is left out' }),
  }));
  return lines.every((line) => 'comment' in line) ? undefined : jsonLines(violation, start, lines);
}

/** `scenarioOf`, tried against the specification: a history is only an excerpt, and may lack what matters. */
export function checkedScenarioOf(violation: Violation, specification: Specification): SavedScenario {
  const whole = tried(violation, startOf(violation), specification);
  if (whole.reproduces) return whole;
  for (const [excerpt, start] of otherBeginnings(violation, specification)) {
    const saved = tried(excerpt, start, specification);
    if (saved.reproduces) return saved;
  }
  return whole;
}

function* otherBeginnings(
  violation: Violation,
  specification: Specification,
): Generator<[Violation, number]> {
  if (violation.kind === 'deadline') {
    // It may count from the start of the trace, of which the history says nothing.
    const start = violation.time - Math.floor(createMonitor(specification).nextDeadline() ?? 0);
    if (start < startOf(violation)) yield [violation, start];
  }
  // The history may begin in the middle of a cycle.
  for (let dropped = 1; dropped <= violation.history.length; dropped += 1) {
    const shorter = { ...violation, history: violation.history.slice(dropped) };
    yield [shorter, startOf(shorter)];
  }
}

function tried(violation: Violation, start: number, specification: Specification): SavedScenario {
  const text = scenarioOf(violation, start);
  const fails = (outcome: string): SavedScenario => ({
    text,
    reproduces: false,
    note: `This excerpt alone does not reproduce the violation: ${outcome}.`,
  });
  const lines = [...splitLines([text], 'scenario')].filter((line) => line.text !== '');
  let result: LogVerdict;
  try {
    result = checkLog(specification, lines, { file: 'scenario' });
  } catch (error) {
    if (error instanceof InputError) return fails(error.reason);
    throw error;
  }
  if (result.verdict !== 'violated') return fails(`its verdict is ${result.verdict}`);
  if (result.line !== lines.length || !isSame(violation, result, start)) {
    return fails(`its line ${result.line} gives another one (${result.reason})`);
  }
  return { text, reproduces: true, note: 'This scenario reproduces the violation.' };
}

/** A variable that holds a time is earlier in the replay, by `start`. */
function isSame(original: Violation, replayed: Violation, start: number): boolean {
  const agrees = ([name, value]: [string, Json]): boolean => {
    const other = replayed.variables[name];
    const isShifted =
      typeof value === 'number' && typeof other === 'number' && since(start + other, value) === 0;
    return isShifted || isDeepStrictEqual(value, other);
  };
  return (
    original.kind === replayed.kind &&
    original.rule?.line === replayed.rule?.line &&
    original.rule?.column === replayed.rule?.column &&
    Object.entries(original.variables).every(agrees)
  );
}

function witnessesOf({ history, index, time, event }: Violation): Witness[] {
  const earlier = history.filter((witness) => witness.index < index);
  return event === undefined ? earlier : [...earlier, { index, time, event }];
}

function startOf({ history, time }: Violation): number {
  return history[0]?.time ?? time;
}

/** To the microsecond, as the difference of two epoch times has noise below it. */
function since(start: number, time: number): number {
  return Math.round((time - start) * 1000) / 1000;
}

function jsonLines(violation: Violation, start: number, lines: Json[]): string {
  const opening = start < startOf(violation) ? [{ time: 0 }] : [];
  // A deadline is inclusive, so it is missed only after its instant.
  const closing = violation.kind === 'deadline' ? [{ time: since(start, violation.time + 1) }] : [];
  return toJsonLines([...opening, ...lines, ...closing]);
}

/** A scenario line without its time, from such a line, from what a probe posts, or from a whole message. */
function deliveryOf(event: Json): JsonObject | undefined {
  if (!isJsonObject(event)) return undefined;
  const { channel, ...message } = event;
  const { data, topic, value } = message;
  const isProbed = 'event' in message && value !== undefined && !('payload' in message);
  const sent = isProbed ? { ...(topic === undefined ? {} : { topic }), payload: value } : message;
  if (typeof channel === 'string') {
    if (data !== undefined) return { channel, data };
    if ('control' in message) return undefined;
    return Object.keys(message).every((key) => key === 'time') ? { channel } : { channel, data: sent };
  }
  if (isTopic(topic)) return { data: sent };
  return isJsonObject(data) && isTopic(data.topic) ? { data } : undefined;
}

function isTopic(value: Json | undefined): boolean {
  return typeof value === 'string' && /^[^+#]+$/.test(value);
}
