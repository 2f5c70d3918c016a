// Reading a property or an element of a value.
import { CompileError } from '../errors';
import { commas, js, RARE_NULL, slotCode } from '../values/code';
import { asSent, propertyCode, recordCode } from '../values/records';
import type { Link, Name } from '../syntax/expression-tree';
import type { EplEvent, EplType, Value } from '../types';
import { asKind, mismatch } from './coercion';
import { compileExpression } from './compile';
import { codeOf, inline, type OfFrame } from './inline';
import { suggestion } from './names';
import type { Scope, Slot, Typed } from './scope';
import { combined, mapped, OBJECT, strict, typeText, UNTYPED } from './typing';
import { isEvent } from './values';
import { noteProperty } from '../values/usage';

type Property = Link & { kind: 'property' };

/** How many events may lack a property, with none having had it, before its name is taken for a slip. */
const PATIENCE = 3;

export function slotValue({ slot, type }: Slot): Typed {
  return { type, evaluate: inline(js`${slotCode(slot)} ?? null`) };
}

/** A property of an event, or null if it has none. */
export function propertyOf(owner: Typed, name: string, type: EplType): Typed {
  return strict(type, [owner], (event) => js`${propertyCode(event, name)} ?? null`);
}

/** Makes an event of these values. */
export function recordOf(columns: ReadonlyMap<string, Typed>): OfFrame<EplEvent> {
  const values = [...columns.values()].map(({ evaluate }) => codeOf(evaluate));
  return inline(recordCode([...columns.keys()], values));
}

export function listOf(items: readonly Typed[]): OfFrame<Value[]> {
  return inline(js`[${commas(items.map(({ evaluate }) => codeOf(evaluate)))}]`);
}

/** Whether the event came with this property, even as null. */
export function hasProperty(event: EplEvent, name: string): boolean {
  return Object.hasOwn(asSent(event), name);
}

export function dynamicProperty(event: EplEvent, name: string): Value {
  const holder = Object.hasOwn(event, name) ? event : asSent(event);
  return Object.hasOwn(holder, name) ? (holder[name] ?? null) : null;
}

/** Nothing declares this property, so a misspelling shows only by its never being there. */
function watchedProperty(owner: Typed, name: Name, scope: Scope): Typed {
  const state = { settled: false };
  let misses = 0;
  let previous: Value = null;
  const watch = (event: EplEvent): void => {
    state.settled = hasProperty(event, name.text);
    if (state.settled || event === previous) return;
    previous = event;
    const hint = suggestion(name.text, Object.keys(event));
    state.settled = ++misses >= PATIENCE || hint.endsWith('?');
    if (state.settled)
      scope.environment.warn(`no event so far has had '${name.text}', so it counts as null${hint}`, name);
  };
  return strict(
    UNTYPED,
    [owner],
    (event) => js`typeof ${event} !== 'object' || Array.isArray(${event}) ? ${RARE_NULL}
      : (${state}.settled || ${watch}(${event}), ${propertyCode(event, name.text)} ?? null)`,
  );
}

export function compileProperty(owner: Typed, link: Property, scope: Scope): Typed {
  const { type } = owner;
  const { name } = link;
  if (type.kind === 'event') noteProperty(type.event, name.text);
  const declared = type.kind === 'event' ? type.event.properties.get(name.text) : undefined;
  if (declared && (!link.dynamic || declared.kind === 'untyped'))
    return propertyOf(owner, name.text, declared);
  const isOpen = type.kind === 'untyped' || (type.kind === 'event' && type.event.open);
  if (isOpen && !link.dynamic) return watchedProperty(owner, name, scope);
  if (type.kind === 'object' || link.dynamic) {
    const read = (value: Value): Value => (isEvent(value) ? dynamicProperty(value, name.text) : null);
    return mapped(isOpen ? UNTYPED : OBJECT, owner, read);
  }
  const hint =
    type.kind === 'event'
      ? suggestion(name.text, [...type.event.properties.keys()])
      : type.kind === 'array'
        ? '; pick an element first, as in [0]'
        : '';
  throw new CompileError(`${typeText(type)} has no property '${name.text}'${hint}`, name);
}

function elementType(type: EplType, link: Link & { kind: 'index' }): EplType {
  if (type.kind === 'array') return link.dynamic && type.element.kind !== 'untyped' ? OBJECT : type.element;
  if (type.kind === 'object' || type.kind === 'untyped') return type;
  throw mismatch('an array before the index', type, link);
}

export function compileElement(owner: Typed, link: Link & { kind: 'index' }, scope: Scope): Typed {
  const index = asKind(compileExpression(link.index, scope), 'int', link.index, scope);
  return combined(elementType(owner.type, link), owner, index, (array, position) =>
    Array.isArray(array) ? (array[position as number] ?? null) : null,
  );
}
