// Reads a requirements model: events, their order, and the fields of their messages.
import type { Source } from '../../../base/input/files';
import { InputError, type Place } from '../../../base/input/input-error';
import type { JsonPath } from '../../../base/input/json';
import { listOf, shapeCheck } from '../../../base/input/schema';
import { suggestion } from '../../../base/text/suggestion';
import { parseYaml } from '../../../base/input/yaml';
import { TextError } from '../faults';
import { parseCommand, parseExpression } from '../syntax/parse';
import { only } from '../../../base/input/closed-schema';

/** A value, or OCL for one. */
export type Datum = string | number | boolean | null | { ocl: string };

export interface Field {
  /** For a field of an object in `with`, as `line.quantity`. */
  name: string;
  examples: [Datum, ...Datum[]];
  type?: string;
  /** Of a number, or of a text's length. */
  min?: number;
  max?: number;
  unique?: boolean;
}

export interface LinkRequirement {
  association: string;
  between: string[];
  /** By end: how many objects there may be. */
  multiplicities?: [low: number, high: number][];
}

export interface BusinessEvent {
  name: string;
  /** Each of the inner lists holds alternatives, of which one has to come first. */
  after: BusinessEvent[][];
  /** The class of the object that it creates. */
  creates?: string;
  /** The object that it creates or acts on. */
  object?: string;
  /** The classes of further objects that it creates, by their names. */
  others?: Map<string, string>;
  call?: string;
  fields: Field[];
  links: LinkRequirement[];
  /** Values for some fields, with which it must be refused. */
  refuses: Record<string, Datum>[];
  once?: boolean;
  expect: string[];
  place?: Place;
}

export interface Requirements {
  name: string;
  file: string;
  /** The class model's file, from the folder of this one. */
  model?: string;
  /** Each comes after those that it needs. */
  events: BusinessEvent[];
}

type WrittenField = Datum | Datum[] | (Omit<Field, 'name' | 'examples'> & { example: Datum | Datum[] });

interface WrittenEvent extends Partial<Pick<BusinessEvent, 'call' | 'refuses' | 'once'>> {
  name: string;
  after?: string | string[];
  afterAny?: string[];
  new?: string;
  as?: string;
  on?: string;
  fields?: Record<string, WrittenField>;
  links?: Record<string, string[] | string[][] | { between: string[]; multiplicities?: (string | number)[] }>;
  with?: Pick<WrittenEvent, 'new' | 'as' | 'fields'>[];
  expect?: string | string[];
}

const MAX_EVENTS = 200;
const NAME = { type: 'string', pattern: '^[\\p{L}_][\\p{L}\\d_]*$' };
const [TEXT, NUMBER, FLAG] = [{ type: 'string' }, { type: 'number' }, { type: 'boolean' }];
const TEXTS = { type: ['string', 'array'], items: TEXT };
const SCALARS = ['string', 'number', 'boolean', 'null'];
const DATUM_TYPES = [...SCALARS, 'object'];
const DATUM = { ...only({ ocl: TEXT }, 'ocl'), type: DATUM_TYPES };
const DATA = { type: [...DATUM_TYPES, 'array'], items: DATUM, minItems: 1 };
const FIELD = {
  ...only({ example: { ...DATUM, ...DATA }, ocl: TEXT, type: NAME, min: NUMBER, max: NUMBER, unique: FLAG }),
  ...DATA,
  type: [...SCALARS, 'array', 'object'],
};
const FIELDS = { type: 'object', propertyNames: NAME, additionalProperties: FIELD };
const PAIR = { ...listOf(NAME), minItems: 2 };
const LINK = {
  ...only({ between: PAIR, multiplicities: listOf({ type: ['string', 'integer'] }) }, 'between'),
  type: ['array', 'object'],
  items: { ...NAME, ...PAIR, type: ['string', 'array'] },
  minItems: 1,
};
const EVENT = {
  name: { ...TEXT, minLength: 1 },
  after: TEXTS,
  afterAny: { ...listOf(TEXT), minItems: 1 },
  new: NAME,
  as: NAME,
  on: NAME,
  call: NAME,
  fields: FIELDS,
  links: { type: 'object', propertyNames: NAME, additionalProperties: LINK },
  refuses: listOf({ type: 'object', additionalProperties: DATUM }),
  with: listOf(only({ new: NAME, as: NAME, fields: FIELDS }, 'new')),
  once: FLAG,
  expect: TEXTS,
};
const EVENTS = { ...listOf(only(EVENT, 'name')), minItems: 1, maxItems: MAX_EVENTS };
const checkShape = shapeCheck<{ name?: string; model?: string; events: WrittenEvent[] }>(
  only({ name: TEXT, model: TEXT, events: EVENTS }, 'events'),
);

type Refuse = (reason: string, ...path: JsonPath) => never;

export function readRequirements(source: Source): Requirements {
  const { value, placeOf } = parseYaml(source);
  const { name = source.name, model, events: written } = checkShape(value, placeOf);
  const refuserFor =
    (index: number): Refuse =>
    (reason, ...path) => {
      throw new InputError(reason, placeOf(['events', index, ...path]));
    };
  const events = new Map<string, BusinessEvent>();
  for (const [index, each] of written.entries()) {
    if (events.has(each.name)) refuserFor(index)(`there is already an event "${each.name}"`, 'name');
    events.set(each.name, { ...eventOf(each, refuserFor(index)), place: placeOf(['events', index]) });
  }
  for (const [index, each] of written.entries()) {
    const find = (key: string) => (other: string) =>
      events.get(other) ??
      refuserFor(index)(`there is no event "${other}"${suggestion(other, events.keys())}`, key);
    const needed = [each.after ?? []].flat().map((other) => [find('after')(other)]);
    (events.get(each.name) as BusinessEvent).after = each.afterAny
      ? [...needed, each.afterAny.map(find('afterAny'))]
      : needed;
  }
  return { name, file: source.name, model, events: inOrder([...events.values()]) };
}

function inOrder(events: BusinessEvent[]): BusinessEvent[] {
  const [ordered, begun] = [new Set<BusinessEvent>(), new Set<BusinessEvent>()];
  const visit = (event: BusinessEvent): void => {
    if (ordered.has(event)) return;
    if (begun.has(event))
      throw new InputError(
        `"${event.name}" comes after itself; write a repeat as an event of its own`,
        event.place,
      );
    begun.add(event);
    event.after.flat().forEach(visit);
    ordered.add(event);
  };
  events.forEach(visit);
  return [...ordered];
}

/** It goes into a script, on one line. */
function checkedOcl(text: string, refuse: Refuse, ...path: JsonPath): string {
  const line = text.replace(/\s*[\r\n]\s*/g, ' ').trim();
  try {
    const { start, end } = parseExpression(line);
    return line.slice(start, end);
  } catch (error) {
    if (!(error instanceof TextError)) throw error;
    return refuse(`this is not OCL: ${error.message}`, ...path);
  }
}

function canName(object: string): boolean {
  try {
    return parseCommand(`${object} := ${object}.x; ${object}.x := 1`).length === 2 && object !== 'self';
  } catch (error) {
    if (error instanceof TextError) return false;
    throw error;
  }
}

function eventOf(written: WrittenEvent, refuse: Refuse): BusinessEvent {
  const { name, new: creates, as, on, call, once } = written;
  if (creates && on) refuse('an event has "new" or "on", not both', 'on');
  if (as && !creates) refuse('"as" names the object that "new" creates', 'as');
  const object = on ?? as ?? (creates && creates.charAt(0).toLowerCase() + creates.slice(1));
  if (object && !canName(object))
    refuse(
      `USE does not take "${object}" as the name of an object; give another with "as"`,
      as ? 'as' : on ? 'on' : 'new',
    );
  const datum = (value: Datum, ...path: JsonPath): Datum =>
    typeof value === 'object' && value !== null ? { ocl: checkedOcl(value.ocl, refuse, ...path) } : value;
  const fields = Object.entries(written.fields ?? {}).map(([field, given]): Field => {
    const isRecord =
      typeof given === 'object' && given !== null && !Array.isArray(given) && !('ocl' in given);
    const { example, ...rest } = isRecord ? given : { example: given };
    if (example === undefined) refuse(`the field "${field}" needs an "example"`, 'fields', field);
    const made = {
      ...rest,
      name: field,
      examples: [example].flat().map((each) => datum(each, 'fields', field)),
    } as Field;
    checkRange(made, (reason) => refuse(reason, 'fields', field));
    return made;
  });
  const others = (written.with ?? []).map((part, at) =>
    eventOf({ name, ...part }, (reason, ...path) => refuse(reason, 'with', at, ...path)),
  );
  const names = [object, ...others.map((other) => other.object)];
  if (new Set(names).size < names.length)
    refuse('two objects of this event have one name; give one another with "as"', 'with');
  fields.push(
    ...others.flatMap((other) =>
      other.fields.map((field) => ({ ...field, name: `${other.object}.${field.name}` })),
    ),
  );
  const links = Object.entries(written.links ?? {}).flatMap(([association, given]) =>
    linksOf(association, given, (reason) => refuse(reason, 'links', association)),
  );
  if (!object && (call || fields.length > 0 || links.length === 0))
    refuse('say which object this event is about, with "new" or "on"');
  if (on && !call && fields.length + links.length === 0)
    refuse('this event does nothing; give it "call", "fields" or "links"');
  const refuses = (written.refuses ?? []).map((values, at) => {
    const stray = Object.keys(values).find((key) => !fields.some((field) => field.name === key));
    if (stray !== undefined) refuse(`this event has no field "${stray}"`, 'refuses', at, stray);
    return Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, datum(value, 'refuses', at, key)]),
    );
  });
  const expect = [written.expect ?? []].flat().map((text, at) => checkedOcl(text, refuse, 'expect', at));
  const classes = new Map(others.map((other) => [other.object as string, other.creates as string]));
  return { name, after: [], creates, object, others: classes, call, fields, links, refuses, once, expect };
}

const MAX_TEXT_LIMIT = 10_000;

function checkRange(
  { name, examples, min = -Infinity, max = Infinity }: Field,
  refuse: (reason: string) => never,
): void {
  if (min === -Infinity && max === Infinity) return;
  for (const example of examples) {
    const size = typeof example === 'string' ? example.length : example;
    if (typeof size !== 'number') refuse(`"${name}" has a range, so its examples must be numbers or text`);
    if (size < min || size > max)
      refuse(`the example ${JSON.stringify(example)} is outside the range of "${name}"`);
    if (
      typeof example === 'string' &&
      [min, max].some(
        (limit) => Number.isFinite(limit) && (limit > MAX_TEXT_LIMIT || !Number.isInteger(limit)),
      )
    )
      refuse(`the range of a text is its length: a whole number up to ${MAX_TEXT_LIMIT}`);
  }
}

function linksOf(
  association: string,
  given: NonNullable<WrittenEvent['links']>[string],
  refuse: (reason: string) => never,
): LinkRequirement[] {
  if (Array.isArray(given)) {
    const lists = given.every((item) => typeof item === 'string')
      ? [given]
      : given.map((item) => [item].flat());
    if (lists.some(({ length }) => length < 2)) refuse('a link is a list of two objects or more');
    return lists.map((between) => ({ association, between }));
  }
  const multiplicities = given.multiplicities?.map((text): [number, number] => {
    const [, low, high] =
      /^\s*(?:(\d+)\s*\.\.\s*)?(\d+|\*)\s*$/.exec(String(text)) ??
      refuse(`"${text}" is not a multiplicity, such as 1, 0..3 or '*'`);
    return high === '*' ? [Number(low ?? 0), Infinity] : [Number(low ?? high), Number(high)];
  });
  if (multiplicities && (multiplicities.length !== 2 || given.between.length !== 2))
    refuse('give two multiplicities, for a link between two objects');
  return [{ association, between: given.between, multiplicities }];
}
