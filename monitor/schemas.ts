import Ajv, { type AnySchema, type ValidateFunction } from 'ajv';
import Ajv2020 from 'ajv/dist/2020';
import type { Source } from '../lib/base/input/files';
import { InputError, messageOf, placed, type Place } from '../lib/base/input/input-error';
import { isJsonObject, type Json } from '../lib/base/input/json';
import { parseYaml } from '../lib/base/input/yaml';
import { rounded } from '../lib/base/input/long-integer';
import { forAjv, LONG_ENUM } from './long-enum';
import { createMonitor, parseSpecification } from '../lib/spec';
import { Report } from '../lib/spec/report';
import { parseTree } from '../lib/spec/syntax/parse';

/** Says why an event does not fit the schema of an event type that it matches. */
export type SchemaCheck = (event: Json) => string | undefined;

interface TypeSchema {
  type: string;
  validate: ValidateFunction;
  matches(event: Json): boolean;
}

/** Reads a map from event types to JSON Schemas, and gives a check for each specification, in their order. */
export function compileSchemas(
  file: Source,
  specifications: Source[],
  warn: (warning: string) => void,
): SchemaCheck[] {
  const { value, placeOf } = parseYaml(file, { exact: true });
  if (!isJsonObject(value)) {
    throw new InputError('give each event type its JSON Schema, as in "open: {required: [id]}"', placeOf([]));
  }
  const found = specifications.map((): TypeSchema[] => []);
  for (const [type, schema] of Object.entries(value)) {
    const place = placeOf([type]);
    const matchers = specifications.map((source) => matcherOf(type, source));
    if (!matchers.some(Boolean))
      throw new InputError(`no specification declares the event type ${type}`, place);
    const validate = compile(schema, place, warn);
    matchers.forEach((matches, at) => matches && found[at]?.push({ type, validate, matches }));
  }
  return found.map((schemas) => (event) => {
    const numeric = schemas.length > 0 ? rounded(event) : event;
    const unfit = schemas.find(
      ({ validate, matches }) => !validate.call({ event }, numeric) && matches(event),
    );
    const error = unfit?.validate.errors?.[0];
    if (!error) return undefined;
    const extra =
      error.keyword === 'additionalProperties' ? ` (${String(error.params.additionalProperty)})` : '';
    const cause = `${error.instancePath || 'it'} ${error.message ?? 'is not valid'}${extra}`;
    return `the event does not fit the schema of ${unfit.type}: ${cause.slice(0, 300)}`;
  });
}

function compile(schema: Json, place: Place, warn: (warning: string) => void): ValidateFunction {
  const report = (text: unknown): void => warn(placed(`warning: ${String(text)}`, place));
  const isRecent = isJsonObject(schema) && String(schema.$schema).includes('2020-12');
  const ajv = new (isRecent ? Ajv2020 : Ajv)({
    passContext: true,
    keywords: [LONG_ENUM],
    strict: false,
    strictSchema: 'log',
    validateFormats: false,
    logger: { log: report, warn: report, error: report },
  });
  try {
    const validate = ajv.compile(forAjv(schema) as AnySchema);
    if ('$async' in validate) throw new Error('$async is not supported');
    return validate;
  } catch (error) {
    throw new InputError(`not a valid JSON Schema: ${messageOf(error)}`, place);
  }
}

/** Keeps the declarations, under a Main that refuses just the events of this type, whatever its parameters. */
function matcherOf(type: string, { name, text }: Source): TypeSchema['matches'] | undefined {
  const { declarations, equations } = parseTree(text, new Report(name));
  const arities = new Set(
    declarations.filter((one) => one.name === type).map((one) => one.parameters.length),
  );
  const [first] = equations;
  if (arities.size === 0 || !first) return undefined;
  const lines = text.split('\n', first.at.line);
  const last = lines.pop()?.slice(0, first.at.column - 1);
  const filters = [...arities].map((arity) => {
    const use = arity === 0 ? type : `${type}(${Array<string>(arity).fill('_').join(', ')})`;
    return `(${use} >> empty)`;
  });
  const main = `Main = ${filters.join(' /\\ ')};`;
  const monitor = createMonitor(parseSpecification({ name, text: [...lines, last, main].join('\n') }));
  return (event) => monitor.check(event) !== undefined;
}
