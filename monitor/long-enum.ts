// Ajv knows only numbers, so it sees rounded events. This keeps the digits of ids in `enum` and `const` counting.
import type { KeywordDefinition } from 'ajv';
import { isJsonObject, type Json } from '../lib/base/input/json';
import { approximate, isSameScalar, longDigits } from '../lib/base/input/long-integer';
import { pathOfPointer } from '../lib/base/input/schema';

/** A validator with this keyword is called on `{event}`, which is the event before it was rounded. */
export const LONG_ENUM: KeywordDefinition = {
  keyword: 'longEnum',
  errors: false,
  error: { message: 'must be equal to one of the allowed values' },
  validate(
    this: { event: Json },
    allowed: Json[],
    _data: unknown,
    _schema: unknown,
    place?: { instancePath: string },
  ) {
    const value = pathOfPointer(place?.instancePath ?? '').reduce(
      (part, step) => (part as Record<string, Json>)[step] as Json,
      this.event,
    );
    return !longDigits(value) || allowed.some((one) => isSameScalar(one, value));
  },
};

export function forAjv(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(forAjv);
  if (!isJsonObject(schema) || longDigits(schema)) return approximate(schema);
  const allowed = Array.isArray(schema.enum) ? schema.enum : [schema.const ?? null];
  const entries = Object.entries(schema).map(([keyword, child]) => [keyword, forAjv(child)]);
  const longEnum = allowed.some(longDigits) ? [[LONG_ENUM.keyword, allowed]] : [];
  return Object.fromEntries([...entries, ...longEnum]) as Json;
}
