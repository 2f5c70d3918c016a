/** A scenario's payload as it would travel: text and Buffers as they are, objects as JSON. */
export function toBytes(payload: unknown): Buffer {
  if (Buffer.isBuffer(payload)) return payload;
  if (payload === null || payload === undefined) return Buffer.alloc(0);
  return Buffer.from(typeof payload === 'object' ? JSON.stringify(payload) : String(payload));
}
