import Ajv, { type ErrorObject, type SchemaObject, type ValidateFunction } from 'ajv';
import { InputError, type Place } from './input-error';
import type { JsonPath } from './json';
import { asNumbers, holdsLong, longDigits } from './long-integer';

/** Returns the value as a `T`, or throws an InputError at the place that `locate` gives for the faulty part. */
export type ShapeCheck<T> = (value: unknown, locate: (path: JsonPath) => Place | undefined) => T;

let ajv: Ajv | undefined;

/** The schema is compiled on first use, which keeps start-up short. */
export function shapeCheck<T>(schema: SchemaObject): ShapeCheck<T> {
  let validate: ValidateFunction<T> | undefined;
  return (value, locate) => {
    ajv ??= new Ajv({ allowUnionTypes: true, verbose: true, validateSchema: false, meta: false });
    validate ??= ajv.compile<T>(schema);
    if (validate(value)) return value;
    // A `LongInteger` fits where a number does, as it works as one in arithmetic and in text.
    if (holdsLong(value) && validate(asNumbers(value))) return value as T;
    const [error] = validate.errors as [ErrorObject];
    const path = pathOfPointer(error.instancePath);
    const extra = error.params.additionalProperty as string | undefined;
    throw new InputError(explain(error, path), locate(extra === undefined ? path : [...path, extra]));
  };
}

/** The schema of an object that has these properties, and may have any others. */
export const record = (required: Record<string, object>, optional: Record<string, object> = {}): object => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});

export const listOf = (items: object): object => ({ type: 'array', items });

export const pathOfPointer = (pointer: string): JsonPath =>
  pointer
    .split('/')
    .slice(1)
    .map((part) => (/^\d+$/.test(part) ? Number(part) : part.replaceAll('~1', '/').replaceAll('~0', '~')));

function explain(error: ErrorObject, path: JsonPath): string {
  const subject = path.length === 0 ? 'this' : `"${path.join('.')}"`;
  const params = error.params as Record<string, unknown>;
  switch (error.keyword) {
    case 'additionalProperties': {
      const known = Object.keys((error.parentSchema?.properties ?? {}) as object).join(', ');
      return `unknown property "${String(params.additionalProperty)}"; the known ones are ${known}`;
    }
    case 'required':
      return `${subject} needs the property "${String(params.missingProperty)}"`;
    case 'enum':
      return `${subject} must be one of ${(params.allowedValues as unknown[]).join(', ')}`;
    case 'type':
      return `${subject} must be of type ${[params.type].flat().join(' or ')}, not ${typeName(error.data)}`;
    default:
      return `${subject} ${error.message ?? 'is not valid'}`;
  }
}

export function typeName(value: unknown): string {
  if (value === null) return 'null';
  if (longDigits(value)) return 'long integer';
  return Array.isArray(value) ? 'array' : typeof value;
}
