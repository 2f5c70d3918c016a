import { parseInstant } from '../events/instant';
import { isJsonObject, type Json } from '../input/json';

export const TIME_UNITS = { ms: 1, s: 1000 } as const;
export type TimeUnit = keyof typeof TIME_UNITS;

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
  const value = writtenTime(event, timeField);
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
