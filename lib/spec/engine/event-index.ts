import type { Json } from '../../input/json';
import { valueAt, type Path, type Shape } from '../compile/shapes';
import type { Instance } from './instances';
import type { Interest } from './interests';

export type Key = string | number | boolean | undefined;

const NO_ENTRIES: (Entry | undefined)[] = [];

/** The instances that wait for one shape of event, with the same keys known. */
interface Table {
  shape: Shape;
  known: number;
  paths: Path[];
  buckets: Map<Key, Bucket>;
}

/** A list in the order of the chain. */
export interface Bucket {
  table: Table;
  key: Key;
  first: Entry | undefined;
  last: Entry | undefined;
}

export interface Entry {
  instance: Instance;
  bucket: Bucket;
  previous: Entry | undefined;
  next: Entry | undefined;
}

/** Finds the instances that an event may concern. There are no more tables than the specification's text allows. */
export class EventIndex {
  private readonly tables: Table[] = [];

  /**
   * The `first` or `last` entry of each bucket that the event falls in. `loosely` also finds instances that wait
   * for another kind of event with this one's keys, to explain a refusal.
   */
  entriesFor(event: Json, end: 'first' | 'last', loosely: boolean): (Entry | undefined)[] {
    let found = NO_ENTRIES;
    for (const { shape, paths, buckets } of this.tables) {
      if (buckets.size === 0 || !(hasConstants(event, shape) || (loosely && paths.length > 0))) continue;
      let key: Key;
      for (const path of paths) key = extendKey(key, valueAt(event, path));
      const bucket = buckets.get(key);
      if (!bucket) continue;
      const entry = end === 'first' ? bucket.first : bucket.last;
      if (found === NO_ENTRIES) found = [entry];
      else found.push(entry);
    }
    return found;
  }

  file(instance: Instance, interests: Interest[]): void {
    const before = instance.entries;
    let entries: Entry[] | undefined;
    for (const interest of interests) {
      const bucket = this.bucketOf(interest);
      if (entries && entryIn(entries, bucket)) continue;
      const entry = (before && entryIn(before, bucket)) ?? insert(bucket, instance);
      // A list that is pushed to from empty takes room for 17, and there is one for each instance.
      entries = entries ? entries.concat(entry) : [entry];
    }
    if (before) for (const entry of before) if (!entries?.includes(entry)) unlink(entry);
    instance.entries = entries;
  }

  remove(instance: Instance): void {
    if (instance.entries) for (const entry of instance.entries) unlink(entry);
  }

  instances(limit: number, wanted: (instance: Instance) => boolean): Set<Instance> {
    const found = new Set<Instance>();
    for (const { buckets } of this.tables) {
      for (const bucket of buckets.values()) {
        for (let entry = bucket.first; entry; entry = entry.next) {
          if (wanted(entry.instance) && found.add(entry.instance).size >= limit) return found;
        }
      }
    }
    return found;
  }

  private bucketOf({ shape, known, key }: Interest): Bucket {
    const table = this.tableOf(shape, known);
    let bucket = table.buckets.get(key);
    if (!bucket) table.buckets.set(key, (bucket = { table, key, first: undefined, last: undefined }));
    return bucket;
  }

  private tableOf(shape: Shape, known: number): Table {
    for (const table of this.tables) if (table.shape === shape && table.known === known) return table;
    const paths = shape.keys.filter((_, position) => known & (1 << position)).map(({ path }) => path);
    const table: Table = { shape, known, paths, buckets: new Map() };
    this.tables.push(table);
    return table;
  }
}

function hasConstants(event: Json, shape: Shape): boolean {
  for (const { path, value } of shape.constants) if (valueAt(event, path) !== value) return false;
  return true;
}

/** Two lists of values may share a key, which only costs a step in vain. */
export function extendKey(key: Key, value: Json | undefined): Key {
  const part = typeof value === 'object' || value === undefined ? '' : value;
  return key === undefined ? part : `${key}\0${part}`;
}

function entryIn(entries: Entry[], bucket: Bucket): Entry | undefined {
  for (const entry of entries) if (entry.bucket === bucket) return entry;
  return undefined;
}

function insert(bucket: Bucket, instance: Instance): Entry {
  let previous = bucket.first && bucket.first.instance.order > instance.order ? undefined : bucket.last;
  while (previous && previous.instance.order > instance.order) previous = previous.previous;
  const next = previous ? previous.next : bucket.first;
  const entry = { instance, bucket, previous, next };
  if (previous) previous.next = entry;
  else bucket.first = entry;
  if (next) next.previous = entry;
  else bucket.last = entry;
  return entry;
}

function unlink(entry: Entry): void {
  const { bucket, previous, next } = entry;
  // A dead entry that the collector has yet to notice must not keep its neighbours alive.
  entry.previous = entry.next = undefined;
  if (previous) previous.next = next;
  else bucket.first = next;
  if (next) next.previous = previous;
  else bucket.last = previous;
  if (!bucket.first) bucket.table.buckets.delete(bucket.key);
}
