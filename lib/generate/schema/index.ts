import path from 'node:path';
import type { ErrorObject } from 'ajv';
import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isJsonObject, parseExactJson, placeInJson, type Json } from '../../base/input/json';
import { longDigits, rounded } from '../../base/input/long-integer';
import { pathOfPointer } from '../../base/input/schema';
import type { Definition, EventBlock } from '../definition';
import { SchemaReader } from './shapes';
import { checkedCompiler } from './validator';

const DEFAULT_COUNT = 100;
const MAX_SCHEMA_LENGTH = 500_000;
const KEYWORDS = ['$schema', '$ref', 'type', 'properties', 'enum', 'const', 'oneOf', 'anyOf', 'allOf'];

/** Reads a JSON Schema of one event. */
export function readJsonSchema(source: Source): Definition {
  const file = source.name;
  if (source.text.length > MAX_SCHEMA_LENGTH)
    throw new InputError(
      `this is longer than the limit of ${MAX_SCHEMA_LENGTH} characters for a JSON Schema; for a recording, use --infer`,
      { file },
    );
  // The copy has plain tags, so that an id from `enum` is a Long like any other.
  const root = fromDraft4(structuredClone(parseExactJson(source.text, file)));
  if (!isJsonObject(root) || !KEYWORDS.some((keyword) => keyword in root)) {
    const reason =
      'this JSON is not a JSON Schema: it has no "type" and no "properties"; for a recording, use --infer';
    throw new InputError(reason, placeInJson(source, []));
  }
  const compile = checkedCompiler(rounded(root), source);
  const shape = new SchemaReader(root, source).shape();
  const validate = compile();
  const objection: EventBlock['objection'] = (event) => {
    if (validate(rounded(event))) return undefined;
    const { schemaPath, instancePath, message } = validate.errors?.at(-1) as ErrorObject;
    const subject = pathOfPointer(instancePath).join('.') || 'the event';
    const reason = `random values keep failing this rule (${subject} ${message}); narrow it with ranges or "enum"`;
    return () => new InputError(reason, placeInJson(source, pathOfPointer(schemaPath)));
  };
  const name =
    typeof root.title === 'string' && root.title
      ? root.title
      : path.basename(file).replace(/(\.schema)?\.json$/i, '');
  return {
    name,
    file,
    warnings: [],
    blocks: [{ kind: 'events', name: 'feeds', shape, count: DEFAULT_COUNT, objection }],
  };
}

/** Draft 4 has `id` for `$id`, and makes a limit exclusive with a flag beside it. */
function fromDraft4(value: Json): Json {
  if (Array.isArray(value)) return value.map(fromDraft4);
  if (!isJsonObject(value) || longDigits(value)) return value;
  const entries = Object.entries(value).flatMap(([keyword, child]): [string, Json][] => {
    if (['const', 'enum'].includes(keyword)) return [[keyword, child]];
    if (keyword === 'id' && typeof child === 'string') return [];
    const limit = /^exclusive(Minimum|Maximum)$/.exec(keyword)?.[1]?.toLowerCase();
    if (!limit || typeof child !== 'boolean') return [[keyword, fromDraft4(child)]];
    return child && limit in value ? [[keyword, value[limit] as Json]] : [];
  });
  return Object.fromEntries(entries);
}
