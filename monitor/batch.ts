import { splitLines } from '../lib/base/input/files';
import { InputError } from '../lib/base/input/input-error';
import { isJsonObject, parseExactJson, parseJsonLines, type Json } from '../lib/base/input/json';
import { shapeCheck } from '../lib/base/input/schema';
import { holdsLargeNumber } from '../lib/base/input/long-integer';
import { HttpError } from './http-error';
import { LIMITS } from './limits';
import type { Check } from './state/change';

export interface Batch {
  events: Json[];
  /** With `sequence`, gives each event a number that is judged only once. */
  sender?: string;
  sequence?: number;
  /** How many milliseconds ago each event happened. */
  ages?: number[];
  /** Of events that a broker had for us. No client can say this. */
  old?: Check['old'];
}

export const BATCH_SCHEMA = {
  type: 'object',
  required: ['events'],
  additionalProperties: false,
  properties: {
    events: { type: 'array', items: {}, maxItems: LIMITS.eventsInBatch },
    sender: { type: 'string', minLength: 1, maxLength: LIMITS.idLength },
    sequence: { type: 'integer', minimum: 0, maximum: Number.MAX_SAFE_INTEGER - LIMITS.eventsInBatch },
    ages: { type: 'array', items: { type: 'number', minimum: 0 } },
  },
};

const BODY = 'body';
const checkShape = shapeCheck<Batch>(BATCH_SCHEMA);

export function parseEvent(text: string): Json {
  return finite(parseExactJson(text, BODY));
}

/** Reads `{events, …}`, a list of events, or JSON Lines. */
export function parseBatch(text: string): Batch {
  const body = finite(parseValues(text));
  const written = isJsonObject(body) && isEnvelope(body) ? body : { events: [body].flat() };
  if (Array.isArray(written.events) && written.events.length > LIMITS.eventsInBatch) {
    throw new HttpError(413, `the batch has more than the limit of ${LIMITS.eventsInBatch} events; split it`);
  }
  const batch = checkShape(written, () => ({ file: BODY }));
  if ((batch.sender === undefined) !== (batch.sequence === undefined)) {
    throw new InputError('"sender" and "sequence" go together; give both or neither', { file: BODY });
  }
  if (batch.ages && batch.ages.length !== batch.events.length) {
    throw new InputError('"ages" needs one number for each event', { file: BODY });
  }
  return batch.ages ? { ...batch, ages: batch.ages.map(Number) } : batch;
}

/** An envelope with a slip in it must be refused, not judged as an event. */
const isEnvelope = (body: object): boolean => 'events' in body || ('sender' in body && 'sequence' in body);

function parseValues(text: string): Json {
  try {
    return parseExactJson(text, BODY);
  } catch (error) {
    const hasMore = error instanceof InputError && error.reason.includes('more text after the value');
    if (!hasMore) throw error;
    return Array.from(parseJsonLines(splitLines([text], BODY), BODY, parseExactJson), ({ value }) => value);
  }
}

/** JSON.parse reads 1e999 as Infinity, which would come back from the disk as null. */
function finite(value: Json): Json {
  if (!holdsLargeNumber(value)) return value;
  if (typeof value === 'object' && value !== null) Object.values(value).forEach(finite);
  else if (value === Infinity || value === -Infinity) {
    throw new InputError('a number is too large; the limit is about 1.8e308', { file: BODY });
  }
  return value;
}
