import { parseExactJson } from '../../../lib/base/input/json';

/** `mqtt in` may hand over a JSON object as text or as bytes. Throws if it only begins like one. */
export function parsedPayload(payload: unknown): unknown {
  const text = Buffer.isBuffer(payload) ? payload.toString() : payload;
  return typeof text === 'string' && /^\s*\{/.test(text) ? parseExactJson(text, 'msg.payload') : text;
}

/** The same, but what cannot be parsed stays as it is. */
export function parsedIfJson(payload: unknown): unknown {
  try {
    return parsedPayload(payload);
  } catch {
    return String(payload);
  }
}
