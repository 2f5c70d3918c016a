import type { Message } from '../runtime/internals';

/** A value's properties; none if it is no object. */
export function fieldsOf(value: unknown): Message {
  return typeof value === 'object' && value !== null ? (value as Message) : {};
}
