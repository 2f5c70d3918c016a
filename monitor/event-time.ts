import { parseInstant } from '../lib/events/instant';
import { InputError } from '../lib/input/input-error';
import { isJsonObject, type Json } from '../lib/input/json';

/** The time that an event gives itself, in milliseconds, or null if it gives none. */
export function timeIn(event: Json, field: string, position: number): number | null {
  if (!isJsonObject(event) || !Object.hasOwn(event, field)) return null;
  const written = event[field];
  const time = typeof written === 'string' ? parseInstant(written, 'UTC') : written;
  if (typeof time === 'number') return time;
  const found = JSON.stringify(written).slice(0, 60);
  throw new InputError(`"${field}" of event ${position} is ${found}; give milliseconds or an ISO 8601 time`);
}
