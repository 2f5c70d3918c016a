import { isJsonObject, type Json, type JsonObject } from '../base/input/json';

export const PROPERTIES = new Set(['time', 'channel', 'data', 'control', 'comment']);

/** Whether a value has a `time`, and only the properties that a scenario's line may have. */
export function isScenarioLine(value: Json): value is JsonObject {
  return isJsonObject(value) && 'time' in value && Object.keys(value).every((key) => PROPERTIES.has(key));
}
