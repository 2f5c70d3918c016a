// Visits the texts and numbers of tagged JSON, each with the name that it goes under.
import { isUtf8 } from 'node:buffer';
import type { Json, JsonObject } from '../input/json';
import { isPublicPart, kindOfName, type NameKind } from './names';

export interface Field {
  name: string;
  kind?: NameKind;
}

export interface Visitor {
  value(value: string | number, field: Field): string | number;
  key?(key: string): string;
  /** Whether a field is left as it is, with all that it holds. */
  skips?(name: string): boolean;
}

const TOP: Field = { name: '' };

/** Gives the same object where nothing in it has changed. A Buffer is visited as text. */
export function mapValues(data: Json, visitor: Visitor, field = TOP): Json {
  if (typeof data === 'string' || typeof data === 'number') return visitor.value(data, field);
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) {
    const items = data.map((item) => mapValues(item, visitor, field));
    return items.every((item, at) => item === data[at]) ? data : items;
  }
  if (typeof data.$buffer === 'string') return mapBuffer(data, visitor, field);
  if ('$date' in data || '$number' in data) return data;
  if (Array.isArray(data.$map)) return { $map: data.$map.map((entry) => mapEntry(entry, visitor, field)) };
  let isChanged = false;
  const entries = Object.entries(data).map(([name, child]): [string, Json] => {
    const key = visitor.key?.(name) ?? name;
    const value = visitor.skips?.(name) ? child : mapValues(child, visitor, fieldOf(name, data, field));
    isChanged ||= key !== name || value !== child;
    return [key, value];
  });
  return isChanged ? Object.fromEntries(entries) : data;
}

function fieldOf(name: string, siblings: JsonObject, outer: Field): Field {
  if (name.startsWith('$')) return outer;
  // The HTTP mocks list the names of cookies.
  if (name === 'cookies' && Array.isArray(siblings.cookies)) return { name };
  const kind = kindOfName(name);
  const isLogin = kind === 'pass' && ['user', 'username', 'login', 'ssid'].some((other) => other in siblings);
  const isInherited = outer.kind === 'secret' && !isPublicPart(name);
  return { name, kind: isLogin || isInherited ? 'secret' : kind };
}

function mapEntry(entry: Json, visitor: Visitor, outer: Field): Json {
  if (!Array.isArray(entry)) return entry;
  const [key = null, value = null] = entry;
  return [
    mapValues(key, visitor),
    mapValues(value, visitor, typeof key === 'string' ? fieldOf(key, {}, outer) : outer),
  ];
}

function mapBuffer(data: JsonObject, visitor: Visitor, field: Field): Json {
  const bytes = Buffer.from(data.$buffer as string, 'base64');
  const encoding = isUtf8(bytes) ? 'utf8' : 'latin1';
  const text = bytes.toString(encoding);
  const mapped = String(visitor.value(text, field));
  return mapped === text ? data : { $buffer: Buffer.from(mapped, encoding).toString('base64') };
}
