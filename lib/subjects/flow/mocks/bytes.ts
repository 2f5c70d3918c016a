import { fromTagged } from '../../../base/events/tagged';
import { fieldOf, type Json } from '../../../base/input/json';
import { holdsLong, longDigits, plainJson } from '../../../base/input/long-integer';
import type { Message } from '../runtime/internals';

const writtenPayloads = new WeakMap<Message, Json>();

/** A scenario's payload as it would travel: text and Buffers as they are, objects as JSON. */
export function toBytes(payload: unknown): Buffer {
  if (Buffer.isBuffer(payload)) return payload;
  if (payload === null || payload === undefined) return Buffer.alloc(0);
  return Buffer.from(typeof payload === 'object' ? plainJson(payload) : String(payload));
}

/** A scenario's message as a flow gets it, with a long integer rounded to a number. */
export function messageFrom(data: Json): Message {
  const message = fromTagged(data) as Message;
  const payload = fieldOf(data, 'payload');
  if (payload && holdsLong(payload)) writtenPayloads.set(message, payload);
  return message;
}

/** What a device sends as bytes or text has every digit. `payload` is the message's, unless a fault changed it. */
export function sentPayload(message: Message | null | undefined, payload = message?.payload): unknown {
  return withDigits(payload, message ? writtenPayloads.get(message) : undefined);
}

export function withDigits(value: unknown, written: Json | undefined): unknown {
  const digits = longDigits(written);
  if (digits) return Number(value) === Number(digits) ? { $bigint: digits } : value;
  if (!holdsLong(written) || typeof value !== 'object' || value === null) return value;
  const parts = written as Record<string, Json>;
  if (Array.isArray(value)) return value.map((item, index) => withDigits(item, parts[index]));
  return Object.fromEntries(
    Object.entries(value).map(([key, child]) => [key, withDigits(child, parts[key])]),
  );
}
