import Ajv, { type Options, type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import { RE2JS } from 're2js';
import type { Source } from '../../base/input/files';
import { InputError, messageOf } from '../../base/input/input-error';
import { isJsonObject, placeInJson, type Json, type JsonObject } from '../../base/input/json';
import { pathOfPointer } from '../../base/input/schema';

/** A pattern on an engine whose time is linear in the text, so that no schema stalls its host. */
export function linearRegExp(pattern: string): { test(text: string): boolean } {
  const compiled = RE2JS.compile(RE2JS.translateRegExp(pattern));
  // Ajv tells patterns apart by their text.
  const regExp = { test: (text: string) => compiled.matcher(text).find(), toString: () => pattern };
  return regExp;
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  validateFormats: false,
  multipleOfPrecision: 6,
  code: { regExp: Object.assign(linearRegExp, { code: 'linearRegExp' }) },
};

/** The same text for equal values, whatever the order of their properties. */
function keyOf(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(keyOf).join()}]`;
  if (!isJsonObject(value)) return JSON.stringify(value);
  const names = Object.keys(value).sort();
  return `{${names.map((name) => `${JSON.stringify(name)}:${keyOf(value[name] as Json)}`).join()}}`;
}

/** Throws, with its place, at the first thing that JSON Schema forbids. */
export function checkedCompiler({ $schema, ...schema }: JsonObject, source: Source): () => ValidateFunction {
  const isRecent =
    $schema === undefined ? source.text.includes('"prefixItems"') : /2020-12/.test(String($schema));
  const ajv = isRecent ? new Ajv2020(OPTIONS) : new Ajv(OPTIONS);
  if (!ajv.validateSchema(schema)) {
    const [{ instancePath = '', message = '', params = {} } = {}] = ajv.errors ?? [];
    const path = pathOfPointer(instancePath);
    const allowed = (params.allowedValues as Json[] | undefined)?.join(', ');
    const reason = `"${path.join('.')}" ${allowed ? `must be one of ${allowed}` : message}`;
    throw new InputError(`not a valid JSON Schema: ${reason}`, placeInJson(source, path));
  }
  // Ajv's own compares every two objects.
  ajv.removeKeyword('uniqueItems').addKeyword({
    keyword: 'uniqueItems',
    type: 'array',
    schemaType: 'boolean',
    errors: false,
    error: { message: 'must NOT have duplicate items' },
    validate: (isWanted: boolean, items: Json[]) =>
      !isWanted || new Set(items.map(keyOf)).size === items.length,
  });
  return () => {
    try {
      return ajv.compile(schema);
    } catch (error) {
      throw new InputError(`not a valid JSON Schema: ${messageOf(error)}`, placeInJson(source, []));
    }
  };
}
