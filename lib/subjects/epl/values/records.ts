// The one place that generates code. V8 is several times faster on a property that the code names than on one
// in a variable. Only names reach the code, and only as JSON text.
import type { EplEvent, Value } from '../types';

const MAX_CACHED = 5000;
const cache = new Map<string, unknown>();

function generated<Made>(source: string): Made {
  let made = cache.get(source);
  if (made === undefined) {
    if (cache.size >= MAX_CACHED) cache.clear();
    made = (new Function(`'use strict'; return ${source};`) as () => unknown)();
    cache.set(source, made);
  }
  return made as Made;
}

/** Reads `e`'s own property: a name such as `constructor` must not find the prototype's. */
function read(name: string): string {
  const key = JSON.stringify(name);
  return name in Object.prototype ? `(Object.hasOwn(e, ${key}) ? e[${key}] : undefined)` : `e[${key}]`;
}

function literal(names: readonly string[], valueAt: (index: number) => string): string {
  // Only in brackets is `__proto__` a name like any other.
  const key = (name: string): string => (name === '__proto__' ? '["__proto__"]' : JSON.stringify(name));
  return `({ ${names.map((name, index) => `${key(name)}: ${valueAt(index)}`).join(', ')} })`;
}

/** Gives null for a property that the event lacks. */
export function propertyReader(name: string): (event: EplEvent) => Value {
  return generated(`(e) => ${read(name)} ?? null`);
}

/** Reads a property of the event in a frame's slot, which may be empty. */
export function slotReader(slot: number, name: string): (frame: readonly Value[]) => Value {
  return generated(
    `(f) => { const e = f[${slot}]; return e === null || e === undefined ? null : (${read(name)} ?? null); }`,
  );
}

/** Makes events from their values, given in the order of `names`. */
export function recordBuilder(names: readonly string[]): (values: readonly Value[]) => EplEvent {
  return generated(`(v) => ${literal(names, (index) => `v[${index}]`)}`);
}

/** Makes events whose values are all computed from one input, such as a frame, with no array in between. */
export function computedRecordBuilder<Input>(
  names: readonly string[],
  columns: readonly ((input: Input) => Value)[],
): (input: Input) => EplEvent {
  const bound = names.map((_, index) => `const c${index} = c[${index}];`).join(' ');
  const source = `(c) => { ${bound} return (x) => ${literal(names, (index) => `c${index}(x)`)}; }`;
  return generated<(all: typeof columns) => (input: Input) => EplEvent>(source)(columns);
}

const QUICK_TESTS = {
  string: (value: string) => `typeof ${value} === 'string'`,
  boolean: (value: string) => `typeof ${value} === 'boolean'`,
  double: (value: string) => `typeof ${value} === 'number'`,
  int: (value: string) => `typeof ${value} === 'number' && Object.is(${value}, ${value} | 0)`,
  long: (value: string) => `Number.isSafeInteger(${value}) && !Object.is(${value}, -0)`,
};

export interface CopiedField {
  name: string;
  /** A value that is plainly of this kind is taken as it is. */
  kind: string;
  convert(value: unknown): Value;
}

/** Copies data that has exactly these properties, and gives undefined for any other. */
export function recordCopier(fields: readonly CopiedField[]): (data: object) => EplEvent | undefined {
  const names = fields.map(({ name }) => name);
  const copy = (index: number): string => {
    const test = Object.entries(QUICK_TESTS).find(([kind]) => kind === fields[index]?.kind)?.[1];
    const converted = `c[${index}].convert(v${index})`;
    return test ? `${test(`v${index}`)} ? v${index} : ${converted}` : converted;
  };
  const source = `(c) => (e) => {
    let count = 0;
    for (const _ in e) count += 1;
    if (count !== ${names.length}) return undefined;
    ${names.map((name, i) => `const v${i} = ${read(name)}; if (v${i} === undefined) return undefined;`).join('\n')}
    return ${literal(names, copy)};
  }`;
  return generated<(all: typeof fields) => (data: object) => EplEvent | undefined>(source)(fields);
}

// Symbols, so that neither shows among an event's properties.
const AS_SENT = Symbol('as sent');
const TYPE_NAME = Symbol('type name');
type Annotated = EplEvent & { [AS_SENT]?: EplEvent; [TYPE_NAME]?: string };

/** The event with the properties that it came with, where those are more or fewer than its schema's. */
export function asSent(event: Annotated): EplEvent {
  return event[AS_SENT] ?? event;
}

export function rememberAsSent(event: EplEvent, sent: EplEvent): EplEvent {
  return Object.defineProperty(event, AS_SENT, { value: sent });
}

/** An event of a subtype knows its type's name, for `typeof`. */
export function subtypeNameOf(event: Annotated): string | undefined {
  return event[TYPE_NAME];
}

export function rememberSubtype(event: Annotated, name: string): EplEvent {
  event[TYPE_NAME] = name;
  return event;
}

/** Whether nothing could tell the two apart but their identity. */
export function isSameRow(one: Annotated, other: Annotated): boolean {
  if (one === other) return true;
  const [names, otherNames] = [Object.keys(one), Object.keys(other)];
  if (names.length !== otherNames.length || one[AS_SENT] !== other[AS_SENT]) return false;
  const holdsSame = (name: string, index: number): boolean =>
    name === otherNames[index] && isSameValue(one[name], other[name]);
  return one[TYPE_NAME] === other[TYPE_NAME] && names.every(holdsSame);
}

function isSameValue(one: Value | undefined, other: Value | undefined): boolean {
  if (Object.is(one, other)) return true;
  if (typeof one !== 'object' || typeof other !== 'object' || !one || !other) return false;
  return Array.isArray(one) === Array.isArray(other) && isSameRow(one as EplEvent, other as EplEvent);
}

export function setProperty<Item>(record: Record<string, Item>, name: string, value: Item): void {
  if (name !== '__proto__') record[name] = value;
  else Object.defineProperty(record, name, { value, enumerable: true, writable: true, configurable: true });
}
