// OCL's values as JSON, and back.
import { longDigits } from '../../../base/input/long-integer';
import { isNumberText } from '../../../base/text/decimal';
import { clip } from '../../../base/text/clip';
import { isJsonObject, type Json, type JsonObject, fieldOf } from '../../../base/input/json';
import { suggestion } from '../../../base/text/suggestion';
import { Refusal, RunError, type FaultType } from '../faults';
import type { Classifier } from '../model/elements';
import { ANY, BOOLEAN, isNumeric, REAL, STRING, typeName, type Type } from '../model/types';
import { reserve, spend } from '../ocl/budget';
import { collect, Collection, inOrder, Instance, Literal, Tuple, type Value } from '../ocl/values';
import { construct } from '../state/calls';
import { attributeOf } from '../state/navigation';
import type { SystemState } from '../state/system-state';

const MOST_SHOWN = 40;

/** An object is its name, and an enumeration's literal too. */
export function toJson(value: Value): Json {
  spend(typeof value === 'string' ? 1 + (value.length >> 4) : 1);
  if (value instanceof Instance || value instanceof Literal) return value.name;
  if (value instanceof Collection) return inOrder(value).map(toJson);
  if (value instanceof Tuple)
    return Object.fromEntries([...value.parts].map(([name, part]) => [name, toJson(part)]));
  return value === Infinity ? '*' : value;
}

/** Those that are public and have a value, derived ones too. */
export function attributesAsJson(system: SystemState, object: Instance): JsonObject {
  const entries: [string, Json][] = [];
  for (const attribute of object.type.attributes.values()) {
    try {
      const value = attribute.visibility === 'public' ? attributeOf(system, object, attribute) : null;
      if (value !== null) entries.push([attribute.name, toJson(value)]);
    } catch (error) {
      if (!(error instanceof RunError || error instanceof Refusal)) throw error;
    }
  }
  return Object.fromEntries(entries);
}

function shown(json: unknown): string {
  if (typeof json === 'object') return Array.isArray(json) ? 'a list' : 'an object';
  return typeof json === 'string' ? JSON.stringify(clip(json, MOST_SHOWN)) : String(json);
}

/** By its name, or as `{"nth": 1}` for the oldest of its class. */
export function objectFrom(given: Json | undefined, type: Classifier, system: SystemState): Instance {
  const json = longDigits(given) ?? given;
  const nth = fieldOf(json, 'nth');
  const isName = typeof json === 'string' || typeof json === 'number';
  const object = isName
    ? system.named(String(json), type)
    : typeof nth === 'number'
      ? system.instancesOf(type)[nth - 1]
      : undefined;
  if (object) return object;
  if (!isName && typeof nth !== 'number')
    throw new RunError(`a ${type.name} is given by its name, not as ${shown(json ?? null)}`);
  throw new RunError(`there is no ${type.name} ${isName ? shown(String(json)) : `number ${nth}`}`);
}

/** Devices often send numbers and truth values as text, so those are read too. */
export function fromJson(
  given: Json | undefined,
  type: Type,
  system: SystemState,
  what: string,
  fault: FaultType,
): Value {
  const json = longDigits(given) ?? given;
  if (json === null || json === undefined) return null;
  const part = (item: Json | undefined, wanted: Type, name: string): Value =>
    fromJson(item, wanted, system, `${what}${name}`, fault);
  const isScalar = typeof json !== 'object';
  if (typeof json === 'string') reserve(json.length, 1 + (json.length >> 6));
  else spend(1);
  if (isNumeric(type)) {
    const number = typeof json === 'string' && isNumberText(json) ? Number(json) : json;
    if (
      typeof number === 'number' &&
      (type === REAL ? Number.isFinite(number) : Number.isSafeInteger(number))
    )
      return number + 0;
  } else if (type === BOOLEAN) {
    if (isScalar && /^(true|false)$/i.test(String(json))) return String(json).toLowerCase() === 'true';
  } else if (type === STRING || type === ANY) {
    if (isScalar) return type === STRING ? String(json) : json;
  } else if (type.kind === 'enum' && isScalar) {
    const literal = type.literals.get(String(json).replace(/^#|^\w+::/, ''));
    if (literal) return literal;
    throw new RunError(
      `${what}: ${type.name} has no literal ${shown(json)}${suggestion(String(json), type.literals.keys())}`,
      fault,
    );
  } else if (type.kind === 'collection' && Array.isArray(json)) {
    return collect(
      type.of === 'Collection' ? 'Sequence' : type.of,
      json.map((item, at) => part(item, type.element, `[${at}]`)),
    );
  } else if (type.kind === 'class' && !type.node.isData) {
    return objectFrom(json, type, system);
  } else if (type.kind === 'tuple' && isJsonObject(json)) {
    return new Tuple(
      new Map([...type.parts].map(([name, wanted]) => [name, part(fieldOf(json, name), wanted, `.${name}`)])),
    );
  } else if (type.kind === 'class' && isJsonObject(json)) {
    const constructor = type.operations.get(type.name);
    const args = constructor?.parameters.map(({ name, type: wanted }) =>
      part(fieldOf(json, name), wanted, `.${name}`),
    );
    if (constructor && args) return construct(system, constructor, args);
  }
  throw new RunError(`${what} must be of type ${typeName(type)}, not ${shown(json)}`, fault);
}
