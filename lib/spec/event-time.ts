import { parseInstant } from '../base/time/instant';
import { isJsonObject, type Json } from '../base/input/json';
import { approximate } from '../base/input/long-integer';
import type { Violation } from './contract';

export const TIME_UNITS = { ms: 1, s: 1000 } as const;
export type TimeUnit = keyof typeof TIME_UNITS;

/** As milliseconds from the start of a run, this is 11 days. From here on a first time counts from 1970. */
const EPOCH_SECONDS = 1e9;
const EPOCH_MILLISECONDS = 1e11;

export interface TimeOptions {
  /** A property, or a path such as `payload.ts`. The default is `time`. */
  timeField?: string;
  /** What a number counts. The default is milliseconds. */
  timeUnit?: TimeUnit;
}

/** The time that an event carries, in milliseconds: a number, or an ISO 8601 text, which is UTC if it names no zone. */
export function timeOf(
  event: Json,
  { timeField = 'time', timeUnit = 'ms' }: TimeOptions,
): number | undefined {
  const value = approximate(writtenTime(event, timeField));
  if (typeof value === 'number') return value * TIME_UNITS[timeUnit];
  if (typeof value !== 'string') return undefined;
  return /^\d+(\.\d+)?$/.test(value) ? Number(value) * TIME_UNITS[timeUnit] : parseInstant(value, 'UTC');
}

export function writtenTime(event: Json, timeField: string): Json | undefined {
  const field = (value: Json | undefined, key: string): Json | undefined =>
    isJsonObject(value) ? value[key] : undefined;
  const written =
    field(event, timeField) ??
    (timeField.includes('.') ? timeField.split('.').reduce(field, event) : undefined);
  return field(written, '$date') ?? written;
}

/** Where the clock starts. A small first time counts from the start of a run; a large one, from 1970. */
export function startFor(firstTime: number): number {
  return firstTime >= EPOCH_SECONDS ? firstTime : Math.min(firstTime, 0);
}

/** A violation with its times on another clock, which is `offset` ahead of the monitor's. */
export function shifted(violation: Violation, offset: number): Violation {
  if (offset === 0) return violation;
  const history = violation.history.map((witness) => ({ ...witness, time: witness.time + offset }));
  return { ...violation, time: violation.time + offset, history };
}

export function mayBeSeconds(time: number, { timeUnit }: TimeOptions): boolean {
  return timeUnit === undefined && time >= EPOCH_SECONDS && time < EPOCH_MILLISECONDS;
}
