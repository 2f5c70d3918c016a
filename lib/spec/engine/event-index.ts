import type { Json } from '../../input/json';
import { valueAt, type Path, type Shape } from '../compile/shapes';
import type { Instance } from './instances';
import type { Interest } from './interests';

/** The instances that wait for one shape of event, with the same keys known. */
interface Table {
  shape: Shape;
  known: number;
  paths: Path[];
  buckets: Map<Json | undefined, Bucket>;
}

/** A list in the order of the chain. */
export interface Bucket {
  table: Table;
  key: Json | undefined;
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

  /** `loosely` also finds those that wait for another kind of event with this one's keys, to explain a refusal. */
  bucketsFor(event: Json, loosely: boolean): Bucket[] {
    const found: Bucket[] = [];
    for (const { shape, paths, buckets } of this.tables) {
      if (buckets.size === 0 || !(hasConstants(event, shape) || (loosely && paths.length > 0))) continue;
      const key =
        paths.length === 1
          ? valueAt(event, paths[0] as Path)
          : keyOf(paths.map((path) => valueAt(event, path)));
      const bucket = buckets.get(key);
      if (bucket) found.push(bucket);
    }
    return found;
  }

  file(instance: Instance, interests: Interest[]): void {
    const before = instance.entries;
    const entries: Entry[] = [];
    for (const interest of interests) {
      const bucket = this.bucketOf(interest);
      if (!entryIn(entries, bucket))
        entries.push((before && entryIn(before, bucket)) ?? insert(bucket, instance));
    }
    if (before) for (const entry of before) if (!entries.includes(entry)) unlink(entry);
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

  private bucketOf({ shape, known, values }: Interest): Bucket {
    const table = this.tableOf(shape, known);
    const key = keyOf(values);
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
function keyOf(values: (Json | undefined)[]): Json | undefined {
  if (values.length <= 1) return values[0];
  return values.map((value) => (typeof value === 'object' ? '' : value)).join('\0');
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

function unlink({ bucket, previous, next }: Entry): void {
  if (previous) previous.next = next;
  else bucket.first = next;
  if (next) next.previous = previous;
  else bucket.last = previous;
  if (!bucket.first) bucket.table.buckets.delete(bucket.key);
}
