import { isJsonObject, type Json } from '../../base/input/json';
import { isSameScalar, longDigits } from '../../base/input/long-integer';

/** The values of variables, as a list whose tail is shared. */
export type Bindings = { name: string; value: Json; rest: Bindings } | null;

export function lookUp(bindings: Bindings, name: string): Json | undefined {
  for (let entry = bindings; entry; entry = entry.rest) if (entry.name === name) return entry.value;
  return undefined;
}

export function without(bindings: Bindings, name: string): Bindings {
  if (!bindings) return null;
  if (bindings.name === name) return bindings.rest;
  const rest = without(bindings.rest, name);
  return rest === bindings.rest ? bindings : { name: bindings.name, value: bindings.value, rest };
}

/** Both sets of bindings, or the name of a variable on which they disagree. */
export function merge(first: Bindings, second: Bindings): Bindings | string {
  let merged = first;
  for (let entry = second; entry; entry = entry.rest) {
    const { name, value } = entry;
    const known = lookUp(first, name);
    if (known === undefined) merged = { name, value, rest: merged };
    else if (!equal(known, value)) return name;
  }
  return merged;
}

/** Whether `actual` matches a value that is used as a pattern: its objects may have more keys. */
export function covers(pattern: Json, actual: Json | undefined): boolean {
  if (typeof pattern !== 'object' || pattern === null || longDigits(pattern))
    return isSameScalar(pattern, actual);
  if (Array.isArray(pattern)) {
    const sameLength = Array.isArray(actual) && actual.length === pattern.length;
    return sameLength && pattern.every((item, index) => covers(item, actual[index]));
  }
  if (!isJsonObject(actual)) return false;
  return Object.entries(pattern).every(
    ([key, part]) => Object.hasOwn(actual, key) && covers(part, actual[key]),
  );
}

export function equal(a: Json, b: Json): boolean {
  return covers(a, b) && covers(b, a);
}
