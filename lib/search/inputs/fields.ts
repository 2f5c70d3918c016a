// The values inside an event's data, including those inside a payload that is JSON text.
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../base/input/json';

export interface Field {
  path: JsonPath;
  value: Json;
}

/** Of a long array, only the first items are varied. */
const MOST_ITEMS = 8;

export const isTagged = (value: JsonObject): boolean =>
  /^\$(buffer|date|bigint|number)$/.test(Object.keys(value).join());

/** What a JSON text holds, or else the value itself. */
export function unfolded(value: Json | undefined): Json | undefined {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  try {
    return JSON.parse(value) as Json;
  } catch {
    return value;
  }
}

export function fieldsOf(data: Json, path: JsonPath = []): Field[] {
  const value = unfolded(data) as Json;
  if (Array.isArray(value))
    return value.slice(0, MOST_ITEMS).flatMap((item, index) => fieldsOf(item, [...path, index]));
  if (!isJsonObject(value) || isTagged(value)) return [{ path, value }];
  return Object.entries(value).flatMap(([name, child]) => fieldsOf(child, [...path, name]));
}

/** A copy. Text that held JSON stays text, and objects that are missing on the way are made. */
export function withField(data: Json | undefined, [name, ...rest]: JsonPath, value: Json): Json {
  if (name === undefined) return value;
  const owner = unfolded(data);
  const record = isJsonObject(owner) ? owner : {};
  const changed =
    Array.isArray(owner) && typeof name === 'number'
      ? owner.map((item, index) => (index === name ? withField(item, rest, value) : item))
      : { ...record, [name]: withField(Object.hasOwn(record, name) ? record[name] : undefined, rest, value) };
  return owner === data ? changed : JSON.stringify(changed);
}

/** A copy that lacks the field. An item of a list is taken out. */
export function withoutField(data: Json, path: JsonPath): Json {
  const [ownerPath, name] = [path.slice(0, -1), String(path.at(-1))];
  const held = fieldAt(data, ownerPath);
  const owner = unfolded(held);
  if (typeof owner !== 'object' || owner === null) return data;
  const kept = Object.entries(owner).filter(([key]) => key !== name);
  const changed = Array.isArray(owner) ? kept.map(([, item]) => item) : Object.fromEntries(kept);
  return withField(data, ownerPath, owner === held ? changed : JSON.stringify(changed));
}

export function fieldAt(data: Json | undefined, path: JsonPath): Json | undefined {
  return path.reduce((held, name) => {
    const owner = unfolded(held);
    const has = typeof owner === 'object' && owner !== null && Object.hasOwn(owner, name);
    return has ? (owner as JsonObject)[name] : undefined;
  }, data);
}

export const keyOfPath = (path: JsonPath): string => JSON.stringify(path.map(String));

export function endsWith(path: JsonPath, ending: JsonPath): boolean {
  return (
    ending.length <= path.length &&
    ending.every((name, at) => String(path.at(at - ending.length)) === String(name))
  );
}

/** Devices often send numbers as text. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  return typeof value === 'string' && /^-?\d{1,15}(\.\d+)?$/.test(value) ? Number(value) : undefined;
}

/** The number without the dust of binary arithmetic, and as text if `like` is. */
export function spelledLike(like: Json | undefined, number: number): Json {
  const clean = Number.isInteger(number) ? number + 0 : Number(number.toPrecision(12));
  return typeof like === 'string' ? String(clean) : clean;
}
