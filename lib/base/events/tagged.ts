import { types } from 'node:util';
import { isJsonObject, MAX_NESTING, type Json, type JsonObject } from '../input/json';
import { LongInteger } from '../input/long-integer';

/** Any value as JSON, with tags for what JSON lacks. The result shares nothing with the value. */
export function toTagged(value: unknown): Json {
  return encode(value, [], false) ?? null;
}

/** The same for a value that code will get back, so a `Set` and a `Map` have tags too. Elsewhere they are a list and an object. */
export function toExactTagged(value: unknown): Json {
  return encode(value, [], true) ?? null;
}

/** A fresh value from tagged JSON. A long integer that was written plainly is what `asLong` makes of its digits. */
export function fromTagged(value: Json, asLong: (digits: string) => unknown = Number): unknown {
  if (value instanceof LongInteger) return asLong(value.$bigint);
  const decode = (part: Json): unknown => fromTagged(part, asLong);
  if (Array.isArray(value)) return value.map(decode);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value);
  const [tag, text] = entries.length === 1 && entries[0] ? entries[0] : [];
  if (typeof text === 'string') {
    if (tag === '$buffer') return Buffer.from(text, 'base64');
    if (tag === '$date') return new Date(text);
    if (tag === '$number') return Number(text);
    if (tag === '$bigint' && /^-?\d+$/.test(text)) return BigInt(text);
  }
  if (Array.isArray(text)) {
    if (tag === '$set') return new Set(text.map(decode));
    if (tag === '$map' && text.every(Array.isArray)) return new Map(text.map(decode) as [unknown, unknown][]);
  }
  return Object.fromEntries(entries.map(([key, child]) => [key, decode(child)]));
}

function encode(value: unknown, ancestors: object[], isExact: boolean): Json | undefined {
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return value;
    case 'number':
      // Adding zero turns -0 into the 0 that JSON would read back.
      return Number.isFinite(value) ? value + 0 : { $number: String(value) };
    case 'bigint':
      return Number.isSafeInteger(Number(value)) ? Number(value) : { $bigint: String(value) };
    case 'object':
      return value === null ? null : encodeObject(value, ancestors, isExact);
    default:
      return undefined;
  }
}

// `types` and not `instanceof`, because function nodes make their values in another realm.
function encodeObject(value: object, ancestors: object[], isExact: boolean): Json {
  if (types.isUint8Array(value)) return { $buffer: Buffer.from(value).toString('base64') };
  if (types.isDate(value)) return { $date: Number.isNaN(value.getTime()) ? 'Invalid' : value.toISOString() };
  if (ancestors.includes(value)) return '[circular]';
  // The margin leaves room for the event around the value, so that what is written can be read again.
  if (ancestors.length >= MAX_NESTING - 10) return '[too deep]';
  ancestors.push(value);
  const tag = isExact && (types.isSet(value) ? '$set' : types.isMap(value) && '$map');
  const encoded =
    tag || Array.isArray(value) || types.isSet(value)
      ? Array.from(value as Iterable<unknown>, (item) => encode(item, ancestors, isExact) ?? null)
      : encodeEntries(entriesOf(value), ancestors, isExact);
  ancestors.pop();
  return tag ? { [tag]: encoded } : encoded;
}

function entriesOf(value: object): [unknown, unknown][] {
  if (types.isMap(value)) return [...value];
  const own = Object.entries(value);
  return types.isNativeError(value) ? [['name', value.name], ['message', value.message], ...own] : own;
}

function encodeEntries(entries: [unknown, unknown][], ancestors: object[], isExact: boolean): JsonObject {
  const encoded: [string, Json][] = [];
  for (const [key, child] of entries) {
    const json = encode(child, ancestors, isExact);
    if (json !== undefined) encoded.push([String(key), json]);
  }
  return Object.fromEntries(encoded);
}
