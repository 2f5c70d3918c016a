import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import {
  objectIn,
  listIn,
  isJsonObject,
  placeInJson,
  type Json,
  type JsonObject,
  type JsonPath,
} from '../../base/input/json';
import { approximate } from '../../base/input/long-integer';
import { checkEventSize, LIMITS } from '../definition';
import { ITEM, type Field, type Shape } from '../shape';
import { always, choice, list, record, type Group } from '../shapes/composites';
import { fixed } from '../shapes/text';
import { numberIn, numberShape, stringShape, type Fail } from './scalars';
import { pathOfPointer } from '../../base/input/schema';

/** A schema, and where it is written. */
interface Part {
  schema: Json;
  path: JsonPath;
  /** The references that were followed to reach it. */
  via: string[];
}

type Typed = Pick<Field, 'type' | 'shape'>;

const MAX_PARTS = 20_000;
const USUAL_EXTRA_ITEMS = 3;
/** How often a schema may stand inside itself. */
const MAX_RECURSION = 2;
const TYPE_NAMES: Record<string, string> = {
  integer: 'Integer',
  number: 'Float',
  string: 'String',
  boolean: 'Boolean',
};
const IMPLIED_TYPES: [string, string[]][] = [
  ['object', ['properties', 'required']],
  ['array', ['items', 'prefixItems']],
  ['number', ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum', 'multipleOf']],
];

const inside = (part: Part, ...keys: JsonPath): Part => ({
  ...part,
  schema: keys.reduce<Json>((parent, key) => (parent as JsonObject | null)?.[key] ?? null, part.schema),
  path: [...part.path, ...keys],
});

/** Turns a schema into a shape. Keywords that it passes over are left to the validator, which sees each event. */
export class SchemaReader {
  private parts = 0;

  constructor(
    private readonly root: JsonObject,
    private readonly source: Source,
  ) {}

  shape(): Shape {
    const whole = { schema: this.root, path: [], via: [] };
    return this.read([whole], 0)?.shape ?? this.failAt(whole)('no value of finite size can meet this schema');
  }

  private failAt({ path }: Part): Fail {
    return (reason, keyword) => {
      throw new InputError(reason, placeInJson(this.source, keyword ? [...path, keyword] : path));
    };
  }

  /** The values that meet all of `wanted`, or undefined if there is none to make. */
  private read(wanted: Part[], depth: number): Typed | undefined {
    const fail = this.failAt(wanted[0] as Part);
    if (depth > LIMITS.nesting) fail(`the schema is nested deeper than ${LIMITS.nesting} levels`);
    const parts = wanted.flatMap((part) => this.expanded(part));
    if (parts.some(({ schema }) => schema === false)) return undefined;
    for (const [index, part] of parts.entries()) {
      const keyword = ['oneOf', 'anyOf'].find((name) => name in objectIn(part.schema));
      if (!keyword) continue;
      const others = Object.entries(objectIn(part.schema)).filter(([name]) => name !== keyword);
      const rest = parts.with(index, { ...part, schema: Object.fromEntries(others) });
      const branches = listIn(objectIn(part.schema)[keyword]).map((_, at) => inside(part, keyword, at));
      return anyOf(branches.map((branch) => this.read([branch, ...rest], depth + 1)));
    }
    const schema = merged(parts);
    const values = 'const' in schema ? [schema.const as Json] : schema.enum;
    if (Array.isArray(values)) return anyOf(values.map(constant));
    const implied = IMPLIED_TYPES.find(([, keywords]) => keywords.some((name) => name in schema))?.[0];
    const typed = anyOf(
      [schema.type ?? implied ?? 'string'].flat().map((type) => {
        const shape = this.ofType(String(type), schema, parts, depth, fail);
        return shape && { type: TYPE_NAMES[String(type)] ?? 'ComplexType', shape };
      }),
    );
    checkEventSize(typed?.shape.size ?? 0, () => placeInJson(this.source, wanted[0]?.path ?? []));
    return typed;
  }

  /** The part, with what its `$ref` and `allOf` add. */
  private expanded(part: Part): Part[] {
    const fail = this.failAt(part);
    if (++this.parts > MAX_PARTS)
      fail(`the schema has more than ${MAX_PARTS} parts once its references are followed`);
    if (!isJsonObject(part.schema)) return [part];
    const { $ref, allOf, ...own } = part.schema;
    const added = listIn(allOf).map((_, index) => inside(part, 'allOf', index));
    if (typeof $ref === 'string') {
      if (!/^#(\/|$)/.test($ref))
        fail('only a reference within this schema, such as #/$defs/name, is followed', '$ref');
      const path = pathOfPointer($ref.replaceAll('%20', ' '));
      const target = inside({ schema: this.root, path: [], via: [...part.via, $ref] }, ...path);
      if (target.schema === null) fail(`there is nothing at ${$ref}`, '$ref');
      const isTooDeep = part.via.filter((followed) => followed === $ref).length >= MAX_RECURSION;
      added.push(isTooDeep ? { ...target, schema: false } : target);
    }
    return [{ ...part, schema: own }, ...added.flatMap((other) => this.expanded(other))];
  }

  private ofType(
    type: string,
    schema: JsonObject,
    parts: Part[],
    depth: number,
    fail: Fail,
  ): Shape | undefined {
    const child = (name: string, ...keys: JsonPath): Field | undefined => {
      const found = parts
        .map((part) => inside(part, ...keys))
        .filter((part) => isJsonObject(part.schema) || typeof part.schema === 'boolean');
      const typed = this.read(
        found.length > 0 ? found : [{ ...(parts[0] as Part), schema: true }],
        depth + 1,
      );
      return typed && { name, quoted: false, isItem: type === 'array', ...typed };
    };
    if (type === 'null') return fixed(null);
    if (type === 'boolean') return choice([fixed(false), fixed(true)]);
    if (type === 'string') return stringShape(schema, fail);
    if (type === 'array') return listShape(schema, child, fail);
    return type === 'object' ? recordShape(parts, child) : numberShape(schema, type === 'integer', fail);
  }
}

type ChildReader = (name: string, ...keys: JsonPath) => Field | undefined;

function recordShape(parts: Part[], child: ChildReader): Shape | undefined {
  const schemas = parts.map(({ schema }) => objectIn(schema));
  const required = new Set(schemas.flatMap((schema) => listIn(schema.required).map(String)));
  const names = new Set([
    ...schemas.flatMap((schema) => Object.keys(objectIn(schema.properties))),
    ...required,
  ]);
  const groups: Group[] = [];
  for (const name of names) {
    const field = child(name, 'properties', name);
    if (field) groups.push(required.has(name) ? always(field) : { fields: [field], least: 0 });
    else if (required.has(name)) return undefined;
  }
  return record(groups);
}

function listShape(schema: JsonObject, child: ChildReader, fail: Fail): Shape | undefined {
  const keyword = Array.isArray(schema.items) ? 'items' : 'prefixItems';
  const written = listIn(schema[keyword]).map((_, index) => child(String(index), keyword, index));
  const first = written.filter((field) => field !== undefined);
  const other = written.length === 0 || isJsonObject(schema.items) ? child(ITEM, 'items') : undefined;
  const least = numberIn(schema, 'minItems') ?? first.length;
  const most = numberIn(schema, 'maxItems') ?? Infinity;
  if ('minItems' in schema && least > most) fail('"minItems" is above "maxItems"', 'minItems');
  if (first.length < written.length || (!other && least > first.length)) return undefined;
  const shortest = Math.min(least, most);
  return list(first, other, shortest, Math.min(most, other ? shortest + USUAL_EXTRA_ITEMS : first.length));
}

function constant(value: Json): Typed {
  const type = Number.isInteger(value) ? 'integer' : typeof value;
  if (!isJsonObject(value)) return { type: TYPE_NAMES[type] ?? 'ComplexType', shape: fixed(value) };
  const fields = Object.entries(value).map(([name, child]) =>
    always({ name, quoted: false, ...constant(child) }),
  );
  return { type: 'ComplexType', shape: record(fields) };
}

function anyOf(options: (Typed | undefined)[]): Typed | undefined {
  const possible = options.filter((option) => option !== undefined);
  const [first] = possible;
  return first && possible.length > 1
    ? { type: first.type, shape: choice(possible.map(({ shape }) => shape)) }
    : first;
}

/** The keywords of all parts, with the tightest of each limit and the types and values that all allow. */
function merged(parts: Part[]): JsonObject {
  const all = new Map<string, Json>();
  for (const [keyword, value] of parts.flatMap(({ schema }) => Object.entries(objectIn(schema)))) {
    const earlier = all.get(keyword) ?? value;
    const [a, b] = [approximate(earlier), approximate(value)];
    if (typeof a === 'number' && typeof b === 'number' && /min|max/i.test(keyword))
      all.set(keyword, (/min/i.test(keyword) ? b > a : b < a) ? value : earlier);
    else if (all.has(keyword) && (keyword === 'type' || keyword === 'enum'))
      all.set(keyword, common(earlier, value));
    else all.set(keyword, earlier);
  }
  return Object.fromEntries(all);
}

function common(a: Json, b: Json): Json[] {
  const [left, right] = [[a].flat(), [b].flat()];
  const within = (others: Json[], item: Json): boolean =>
    others.some(
      (other) => JSON.stringify(other) === JSON.stringify(item) || (item === 'integer' && other === 'number'),
    );
  return [...new Set([...left, ...right].filter((item) => within(left, item) && within(right, item)))];
}
