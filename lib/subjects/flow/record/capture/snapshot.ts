import { EventEmitter } from 'node:events';
import { types } from 'node:util';
import { toExactTagged, toTagged } from '../../../../base/events/tagged';
import { MAX_NESTING, type Json } from '../../../../base/input/json';

/** Half of what a line of a scenario may hold, which leaves room for base64 and escapes. */
const MAX_SIZE = 8e6;
const SIZE_OF_A_VALUE = 16;

export class TooLarge extends Error {}

/** A live value as tagged JSON, without the sockets, streams and clients that it holds. The work is bounded. */
export const snapshot = (value: unknown): Json => toExactTagged(boundedCopy(value));

/** The same, as a trace holds it. */
export const tracedSnapshot = (value: unknown): Json => toTagged(boundedCopy(value));

function boundedCopy(value: unknown): unknown {
  let size = 0;
  const copy = (part: unknown, ancestors: unknown[]): unknown => {
    size += SIZE_OF_A_VALUE + (typeof part === 'string' || types.isUint8Array(part) ? part.length : 0);
    if (size > MAX_SIZE) throw new TooLarge(`it is larger than ${MAX_SIZE / 1e6} MB`);
    if (typeof part !== 'object' || part === null) return part;
    if (types.isUint8Array(part) || types.isDate(part)) return part;
    if (part instanceof EventEmitter || ancestors.length >= MAX_NESTING) return undefined;
    if (ancestors.includes(part)) return '[circular]';
    const within = [...ancestors, part];
    if (Array.isArray(part)) return Array.from(part, (item) => copy(item, within));
    if (types.isSet(part)) return new Set(Array.from(part, (item) => copy(item, within)));
    if (types.isMap(part))
      return new Map(Array.from(part, ([key, child]) => [copy(key, within), copy(child, within)]));
    const own = Object.fromEntries(Object.entries(part).map(([key, child]) => [key, copy(child, within)]));
    return types.isNativeError(part) ? { name: part.name, message: part.message, ...own } : own;
  };
  return copy(value, []);
}
