import { splitLines } from '../input/files';
import { InputError } from '../input/input-error';
import { isJsonObject, type Json, type JsonObject } from '../input/json';
import { checkLog, type LogVerdict } from './check-log';
import type { Violation, Witness } from './contract';
import { createMonitor } from './monitor';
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
  const saved = tried(scenarioOf(violation), violation, specification);
  if (saved.reproduces || violation.kind !== 'deadline') return saved;
  // A deadline may count from the start of the trace, of which the history says nothing.
  const start = violation.time - (createMonitor(specification).nextDeadline() ?? 0);
  if (start >= startOf(violation)) return saved;
  const fromStart = tried(scenarioOf(violation, start), violation, specification);
  return fromStart.reproduces ? fromStart : saved;
}

function tried(text: string, violation: Violation, specification: Specification): SavedScenario {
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
  const same =
    result.line === lines.length &&
    result.kind === violation.kind &&
    result.rule?.line === violation.rule?.line &&
    result.rule?.column === violation.rule?.column;
  if (!same) return fails(`its line ${result.line} gives another one (${result.reason})`);
  return { text, reproduces: true, note: 'This scenario reproduces the violation.' };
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
  return [...opening, ...lines, ...closing].map((line) => `${JSON.stringify(line)}\n`).join('');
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
