// Reading a property or an element of a value.
import { CompileError } from '../errors';
import { asSent, propertyReader, slotReader } from '../values/records';
import type { Link, Name } from '../syntax/expression-tree';
import type { EplEvent, EplType, Value } from '../types';
import { asKind, mismatch } from './coercion';
import { compileExpression } from './compile';
import { suggestion } from './names';
import type { Scope, Slot, Typed } from './scope';
import { combined, mapped, OBJECT, typeText, UNTYPED } from './typing';
import { isEvent } from './values';

type Property = Link & { kind: 'property' };

/** How many events may lack a property, with none having had it, before its name is taken for a slip. */
const PATIENCE = 3;

export function slotValue({ slot, type }: Slot): Typed {
  return { type, evaluate: (frame) => frame[slot] ?? null };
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
  const read = propertyReader(name.text);
  let misses = 0;
  let settled = false;
  let previous: Value = null;
  const watch = (event: EplEvent): void => {
    settled = hasProperty(event, name.text);
    if (settled || event === previous) return;
    previous = event;
    const hint = suggestion(name.text, Object.keys(event));
    settled = ++misses >= PATIENCE || hint.endsWith('?');
    if (settled)
      scope.environment.warn(`no event so far has had '${name.text}', so it counts as null${hint}`, name);
  };
  return mapped(UNTYPED, owner, (event) => {
    if (!isEvent(event)) return null;
    if (!settled) watch(event);
    return read(event);
  });
}

/** `slot` is given if the owner is that slot's event. */
export function compileProperty(owner: Typed, link: Property, scope: Scope, slot?: number): Typed {
  const { type } = owner;
  const { name } = link;
  const declared = type.kind === 'event' ? type.event.properties.get(name.text) : undefined;
  if (declared && (!link.dynamic || declared.kind === 'untyped')) {
    if (slot !== undefined) return { type: declared, evaluate: slotReader(slot, name.text) };
    return mapped(declared, owner, propertyReader(name.text));
  }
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
