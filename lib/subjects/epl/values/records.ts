// Reading and making events in generated code.
import type { EplEvent, Value } from '../types';
import { type Code, commas, generate, js, literal, type Local } from './code';

/** An own property of the object in a variable: a name such as `constructor` must not find the prototype's. */
export function propertyCode(owner: Code | Local, name: string): Code {
  const read = js`${owner}[${literal(name)}]`;
  return name in Object.prototype
    ? js`(Object.hasOwn(${owner}, ${literal(name)}) ? ${read} : undefined)`
    : read;
}

export function recordCode(names: readonly string[], values: readonly (Code | Local)[]): Code {
  // Only in brackets is `__proto__` a name like any other.
  const key = (name: string): Code => (name === '__proto__' ? js`["__proto__"]` : literal(name));
  return js`({ ${commas(names.map((name, index) => js`${key(name)}: ${values[index]}`))} })`;
}

/** Gives null for a property that the event lacks. */
export function propertyReader(name: string): (event: EplEvent) => Value {
  return generate(js`e`, js`return ${propertyCode(js`e`, name)} ?? null;`);
}

/** Makes events from their values, given in the order of `names`. */
export function recordBuilder(names: readonly string[]): (values: readonly Value[]) => EplEvent {
  const values = names.map((_, index) => js`v[${literal(index)}]`);
  return generate(js`v`, js`return ${recordCode(names, values)};`);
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
