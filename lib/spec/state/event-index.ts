import type { Json } from '../../base/input/json';
import { approximate, isSameScalar } from '../../base/input/long-integer';
import { valueAt, type Path, type Shape } from '../compile/shapes';
import type { Instance } from './instances';
import type { Interest } from './interests';

export type Key = string | number | boolean | undefined;

/** The instances that wait for one shape of event, with the same keys known. */
interface Table {
  shape: Shape;
  known: number;
  paths: Path[];
  /** The first entry of each list. */
  lists: Map<Key, Entry>;
}

/**
 * An instance's place in a list, which is in the order of the chain. With thousands of instances alive, their
 * objects are what an event waits for, so the entries are all there is of a list and of an instance's places.
 */
export interface Entry {
  instance: Instance;
  table: Table;
  key: Key;
  /** Of the first entry, the last; undefined if it is alone. */
  previous: Entry | undefined;
  next: Entry | undefined;
  /** Another place of the same instance. */
  sibling: Entry | undefined;
}

const NO_ENTRIES: Entry[] = [];

/** Finds the instances that an event may concern. There are no more tables than the specification's text allows. */
export class EventIndex {
  private readonly tables: Table[] = [];

  /**
   * The first entry of each list that the event falls in. `loosely` also finds instances that wait for another
   * kind of event with this one's keys, to explain a refusal.
   */
  listsFor(event: Json, loosely: boolean): Entry[] {
    let found = NO_ENTRIES;
    for (const { shape, paths, lists } of this.tables) {
      if (lists.size === 0 || !(hasConstants(event, shape) || (loosely && paths.length > 0))) continue;
      let key: Key;
      for (const path of paths) key = extendKey(key, valueAt(event, path));
      const first = lists.get(key);
      if (!first) continue;
      if (found === NO_ENTRIES) found = [first];
      else found.push(first);
    }
    return found;
  }

  /** Leaves the instance where it is in the lists that it stays in, as finding a place takes a search. */
  file(instance: Instance, interests: Interest[]): void {
    let stale = instance.entry;
    let kept: Entry | undefined;
    for (const { shape, known, key } of interests) {
      const table = this.tableOf(shape, known);
      if (placeAmong(kept, table, key)) continue;
      let entry = placeAmong(stale, table, key);
      if (entry) stale = withoutPlace(stale as Entry, entry);
      entry ??= insert(table, key, instance);
      entry.sibling = kept;
      kept = entry;
    }
    for (; stale; stale = stale.sibling) unlink(stale);
    instance.entry = kept;
  }

  instances(limit: number, wanted: (instance: Instance) => boolean): Set<Instance> {
    const found = new Set<Instance>();
    for (const { lists } of this.tables) {
      for (const first of lists.values()) {
        for (let entry: Entry | undefined = first; entry; entry = entry.next) {
          if (wanted(entry.instance) && found.add(entry.instance).size >= limit) return found;
        }
      }
    }
    return found;
  }

  private tableOf(shape: Shape, known: number): Table {
    for (const table of this.tables) if (table.shape === shape && table.known === known) return table;
    const table: Table = { shape, known, paths: knownPaths(shape, known), lists: new Map() };
    this.tables.push(table);
    return table;
  }
}

/** Two lists of values may share a key, which only costs a step in vain. */
export function extendKey(key: Key, exact: Json | undefined): Key {
  const value = approximate(exact);
  const part = typeof value === 'object' || value === undefined ? '' : value;
  return key === undefined ? part : `${key}\0${part}`;
}

export function lastOf(first: Entry): Entry {
  return first.previous ?? first;
}

export function entryBefore({ previous }: Entry): Entry | undefined {
  return previous?.next ? previous : undefined;
}

function knownPaths({ keys }: Shape, known: number): Path[] {
  return keys.filter((_, position) => known & (1 << position)).map(({ path }) => path);
}

function hasConstants(event: Json, shape: Shape): boolean {
  for (const { path, value } of shape.constants) if (!isSameScalar(value, valueAt(event, path))) return false;
  return true;
}

function placeAmong(places: Entry | undefined, table: Table, key: Key): Entry | undefined {
  let entry = places;
  while (entry && (entry.table !== table || entry.key !== key)) entry = entry.sibling;
  return entry;
}

function withoutPlace(places: Entry, entry: Entry): Entry | undefined {
  if (places === entry) return entry.sibling;
  let before = places;
  while (before.sibling !== entry) before = before.sibling as Entry;
  before.sibling = entry.sibling;
  return places;
}

function insert(table: Table, key: Key, instance: Instance): Entry {
  const first = table.lists.get(key);
  const entry: Entry = {
    instance,
    table,
    key,
    previous: first && lastOf(first),
    next: undefined,
    sibling: undefined,
  };
  if (!first || first.instance.order > instance.order) {
    entry.next = first;
    if (first) first.previous = entry;
    table.lists.set(key, entry);
    return entry;
  }
  let previous = lastOf(first);
  while (previous.instance.order > instance.order) previous = previous.previous as Entry;
  entry.previous = previous;
  entry.next = previous.next;
  (previous.next ?? first).previous = entry;
  previous.next = entry;
  return entry;
}

function unlink(entry: Entry): void {
  const { table, key, previous, next } = entry;
  if (previous?.next === entry) {
    previous.next = next;
    const follower = next ?? (table.lists.get(key) as Entry);
    follower.previous = follower === previous ? undefined : previous;
  } else if (next) {
    next.previous = previous === next ? undefined : previous;
    table.lists.set(key, next);
  } else {
    table.lists.delete(key);
  }
  // A dead entry that the collector has yet to notice must not keep its neighbours alive.
  entry.previous = entry.next = undefined;
}
