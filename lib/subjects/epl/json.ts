import type { Json, JsonObject } from '../../base/input/json';
import { asSent, setProperty } from './values/records';
import type { EplEvent, Value } from './types';

/** A row as tagged JSON that shares nothing with it. NaN and the infinities are plain strings. */
export function rowToJson(row: EplEvent): JsonObject {
  const json: JsonObject = {};
  for (const name of Object.keys(row)) setProperty(json, name, valueToJson(row[name] ?? null));
  return json;
}

function valueToJson(value: Value): Json {
  // Adding zero turns -0 into the 0 that JSON would read back.
  if (typeof value === 'number') return Number.isFinite(value) ? value + 0 : String(value);
  if (typeof value === 'bigint') return { $bigint: String(value) };
  if (value === null || typeof value !== 'object') return value;
  return Array.isArray(value) ? value.map(valueToJson) : rowToJson(asSent(value));
}
