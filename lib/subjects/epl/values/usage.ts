// Which properties of each type a module reads. An event that comes in keeps only those.
import type { EplType, EventType } from '../types';

const named = new WeakMap<EventType, Set<string>>();
const whole = new WeakSet<EventType>();

export function noteProperty(type: EventType, name: string): void {
  named.set(type, (named.get(type) ?? new Set<string>()).add(name));
}

/** A value of this type is used as a whole, and so is each event in it. */
export function noteWhole(type: EplType): void {
  if (type.kind === 'array') noteWhole(type.element);
  if (type.kind !== 'event' || whole.has(type.event)) return;
  whole.add(type.event);
  type.event.properties.forEach(noteWhole);
}

/** Undefined if all are needed. It is known once the whole module is compiled. */
export function usedProperties(type: EventType): Set<string> | undefined {
  const family = [type, ...type.supertypes];
  if (family.some((each) => whole.has(each))) return undefined;
  return new Set(family.flatMap((each) => [...(named.get(each) ?? [])]));
}
