// What the start of a chain such as `a.pos.lat` names.
import { CompileError } from '../errors';
import type { Link, Name } from '../syntax/expression-tree';
import type { EplType, EventType } from '../types';
import type { Scope, Slot } from './scope';

/** A slot, and how many of the chain's links named it: none if the first is one of its properties. */
export interface Start {
  slot: Slot;
  used: number;
}

export function scopesOf(scope: Scope): Scope[] {
  const scopes: Scope[] = [];
  for (let next: Scope | undefined = scope; next; next = next.outer) scopes.push(next);
  return scopes;
}

export function aroundSubquery(scope: Scope): Scope {
  return scopesOf(scope).find(({ around }) => around)?.around ?? scope;
}

function eventIn({ type }: Slot): EventType | undefined {
  return type.kind === 'event' ? type.event : undefined;
}

function declaring(scope: Scope, name: string): Slot[] {
  return scope.slots.filter((slot) => slot.implicit && eventIn(slot)?.properties.has(name));
}

function only(slots: Slot[], name: Name): Slot | undefined {
  if (slots.length < 2) return slots[0];
  const example = `${slots[0]?.names[0] ?? 'stream'}.${name.text}`;
  throw new CompileError(`'${name.text}' could belong to several streams; say which, as in ${example}`, name);
}

/** A stream's name may hold dots, and so take several links. */
function streamNamed(scope: Scope, links: readonly Link[]): Start | undefined {
  let text = '';
  for (const [index, link] of links.entries()) {
    if (link.kind !== 'property' || link.dynamic) return undefined;
    text += index === 0 ? link.name.text : `.${link.name.text}`;
    const slot =
      scope.slots.find(({ names }) => names[0] === text) ??
      scope.slots.find(({ names }) => names.includes(text));
    if (slot) return { slot, used: index + 1 };
  }
  return undefined;
}

function holdsEvents(type: EplType | undefined): boolean {
  return type?.kind === 'event' || (type?.kind === 'array' && holdsEvents(type.element));
}

/** Whether a scope has a stream or a tag by this name. */
function namesEvents(scope: Scope, name: string, links: readonly Link[]): boolean {
  const isTag = (slot: Slot): boolean => holdsEvents(eventIn(slot)?.properties.get(name));
  return streamNamed(scope, links) !== undefined || declaring(scope, name).some(isTag);
}

export function findStart(links: readonly Link[], scope: Scope): Start | undefined {
  const [first] = links;
  if (first?.kind !== 'property') return undefined;
  const { name } = first;
  const scopes = scopesOf(scope);
  for (const [depth, current] of scopes.entries()) {
    if (current.slots.length === 0) continue;
    const stream = streamNamed(current, links);
    const owners = declaring(current, name.text);
    if (stream) {
      const next = links[stream.used];
      const event = eventIn(stream.slot);
      const continues =
        next?.kind === 'property' && (next.dynamic || event?.open || event?.properties.has(next.name.text));
      if (continues || owners.length === 0) return stream;
    }
    // `id.x` is the outer stream's property, if there is such a stream and this `id` can have none.
    const isPlain = (slot: Slot): boolean => !holdsEvents(eventIn(slot)?.properties.get(name.text));
    const outerHasIt = scopes.some(
      (outer, at) => at > depth && outer.slots.length > 0 && namesEvents(outer, name.text, links),
    );
    if (outerHasIt && links[1]?.kind === 'property' && owners.every(isPlain)) continue;
    if (owners.length > 0) return { slot: only(owners, name) as Slot, used: 0 };
    if (outerHasIt || scope.environment.variable(name.text)) continue;
    const slot = only(
      current.slots.filter((slot) => slot.implicit && (first.dynamic || eventIn(slot)?.open)),
      name,
    );
    if (slot) return { slot, used: 0 };
  }
  return undefined;
}

/** Whether they differ only in case, or in two letters that have changed places. */
export function isSlipOf(name: string, other: string): boolean {
  const [typed, meant] = [name.toLowerCase(), other.toLowerCase()];
  const at = [...typed].findIndex((letter, index) => letter !== meant[index]);
  const swapped = typed.slice(0, at) + typed.charAt(at + 1) + typed.charAt(at) + typed.slice(at + 2);
  return typed === meant || (typed.length > 2 && at >= 0 && swapped === meant);
}

/** Points to a known name of which this is a slip, or else lists a few. */
export function suggestion(name: string, known: readonly string[]): string {
  const near = known.find((other) => isSlipOf(name, other));
  if (near !== undefined) return `; did you mean '${near}'?`;
  return known.length === 0
    ? ''
    : `; there is ${known.slice(0, 12).join(', ')}${known.length > 12 ? ', …' : ''}`;
}

export function unknownName(name: Name, scope: Scope): CompileError {
  const known = scopesOf(scope)
    .flatMap(({ slots }) => slots)
    .flatMap((slot) =>
      slot.implicit ? [...(eventIn(slot)?.properties.keys() ?? [])] : slot.names.slice(0, 1),
    );
  return new CompileError(
    `unknown property '${name.text}'${suggestion(name.text, [...new Set(known)])}`,
    name,
  );
}

/** The slot that `*` or `s.*` stands for. */
export function wildcardSlot(wildcard: { stream?: Name; start: number; end: number }, scope: Scope): Slot {
  const { stream } = wildcard;
  for (const { slots } of scopesOf(scope)) {
    const found = slots.filter((slot) => (stream ? slot.names.includes(stream.text) : slot.implicit));
    if (found.length > 1 && !stream)
      throw new CompileError('* could mean several streams; say which, as in a.*', wildcard);
    if (found[0]) return found[0];
  }
  throw new CompileError(
    stream ? `unknown stream '${stream.text}'` : 'there is no stream for * to mean',
    wildcard,
  );
}
