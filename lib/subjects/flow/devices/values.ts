// How values are read from the messages at a join, and put into them.
import { isJsonObject, valueAt, type Json, type JsonObject } from '../../../base/input/json';
import type { Join } from './device-type';

const ON = /^(on|true|open|start|heat|cool|yes)$/;
const OFF = /^(off|false|closed?|shut|stop|idle|no|unavailable|unknown)$/;

export const textOf = (value: Json | undefined): string =>
  typeof value === 'object' && value !== null ? JSON.stringify(value) : String(value ?? '').trim();

/** MQTT carries JSON and numbers as text. */
export function parsed(value: Json | undefined): Json | undefined {
  try {
    return typeof value === 'string' ? (JSON.parse(value) as Json) : value;
  } catch {
    return value;
  }
}

export function levelOf(value: Json | undefined): number | undefined {
  const read = parsed(value);
  if (typeof read === 'number') return Math.min(1, Math.max(0, read));
  const word = textOf(read).toLowerCase();
  if (ON.test(word)) return 1;
  return OFF.test(word) ? 0 : undefined;
}

/** Drops the last digits, which are only rounding errors. */
export const tidy = (number: number): number => Number(number.toPrecision(10));

const pathOf = (field: string): string[] => field.replace(/^msg\./, '').match(/[^.[\]]+/g) ?? [];

function converted(value: Json | undefined, { map, scale }: Join): Json | undefined {
  const mapped = map && Object.hasOwn(map, textOf(value)) ? map[textOf(value)] : value;
  const number = scale === undefined ? undefined : parsed(mapped);
  return typeof number === 'number' ? tidy(number * (scale as number)) : mapped;
}

/** The mocks of nodes that write to a pin or a register trace a `value`. */
export function valueIn(message: JsonObject, join: Join): Json | undefined {
  let value: Json | undefined = message;
  for (const key of pathOf(
    join.field ?? ('value' in message && !('payload' in message) ? 'value' : 'payload'),
  )) {
    const parent = parsed(value);
    value = Array.isArray(parent) ? parent[Number(key)] : valueAt(parent, [key]);
  }
  const isBytes = isJsonObject(value) && typeof value.$buffer === 'string';
  return converted(
    isBytes ? Buffer.from(textOf(valueAt(value, ['$buffer'])), 'base64').toString() : value,
    join,
  );
}

export function messageWith(value: Json, join: Join): JsonObject {
  return pathOf(join.field ?? 'payload').reduceRight<Json>(
    (inner, key) => (/^\d{1,3}$/.test(key) ? [...Array<Json>(Number(key)).fill(0), inner] : { [key]: inner }),
    converted(value, join) ?? null,
  ) as JsonObject;
}
