import path from 'node:path';
import type { ErrorObject } from 'ajv';
import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isJsonObject, parseJson, placeInJson, type Json } from '../../base/input/json';
import type { Definition, EventBlock } from '../definition';
import { SchemaReader } from './shapes';
import { checkedCompiler, pathOfPointer } from './validator';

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
  const root = fromDraft4(parseJson(source.text, file));
  if (!isJsonObject(root) || !KEYWORDS.some((keyword) => keyword in root)) {
    const reason =
      'this JSON is not a JSON Schema: it has no "type" and no "properties"; for a recording, use --infer';
    throw new InputError(reason, placeInJson(source, []));
  }
  const compile = checkedCompiler(root, source);
  const shape = new SchemaReader(root, source).shape();
  const validate = compile();
  const objection: EventBlock['objection'] = (event) => {
    if (validate(withoutTags(event))) return undefined;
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

function withoutTags(value: Json): Json {
  if (Array.isArray(value)) return value.map(withoutTags);
  if (!isJsonObject(value)) return value;
  if (typeof value.$bigint === 'string') return Number(value.$bigint);
  return Object.fromEntries(Object.entries(value).map(([name, child]) => [name, withoutTags(child)]));
}

/** Draft 4 has `id` for `$id`, and makes a limit exclusive with a flag beside it. */
function fromDraft4(value: Json): Json {
  if (Array.isArray(value)) return value.map(fromDraft4);
  if (!isJsonObject(value)) return value;
  const entries = Object.entries(value).flatMap(([keyword, child]): [string, Json][] => {
    if (['const', 'enum'].includes(keyword)) return [[keyword, child]];
    if (keyword === 'id' && typeof child === 'string') return [];
    const limit = /^exclusive(Minimum|Maximum)$/.exec(keyword)?.[1]?.toLowerCase();
    if (!limit || typeof child !== 'boolean') return [[keyword, fromDraft4(child)]];
    return child && limit in value ? [[keyword, value[limit] as Json]] : [];
  });
  return Object.fromEntries(entries);
}
