import type { Frame } from '../expressions/scope';
import type { Archive } from '../state/archive';
import type { EplEvent } from '../types';
import { generate, js } from '../values/code';
import { propertyCode } from '../values/records';
import { SparseMap } from '../values/sparse-map';
import { Bucket } from './bucket';
import type { Events } from '../windows/window';
import { type Column, keyOfParts, type Lookup } from './lookup';
import { NONE } from '../values/lists';

const keyReaders = new WeakMap<Column[], (event: EplEvent) => unknown>();

function keyReaderOf(columns: Column[]): (event: EplEvent) => unknown {
  const parts = (): Parameters<typeof keyOfParts>[0] =>
    columns.map(({ property, loose }) => ({ loose, value: js`${propertyCode(js`e`, property)} ?? null` }));
  const read =
    keyReaders.get(columns) ??
    generate<(event: EplEvent) => unknown>(js`e`, js`return ${keyOfParts(parts())};`);
  keyReaders.set(columns, read);
  return read;
}

const EVENTS_PER_STEP = 1000;
const NO_EVENTS = new Bucket();
const isVacant = ({ size }: Bucket): boolean => size === 0;

/** What generated code asks of an index. */
export type Buckets = Pick<EventIndex, 'bucket' | 'isEmpty'>;

/** Events by the values of some properties, in order of arrival for each. */
export class EventIndex {
  private readonly buckets = new SparseMap<unknown, Bucket>(isVacant);
  private readonly byKey = this.buckets.entries;
  private readonly keyOf: (event: EplEvent) => unknown;
  private births = 0;

  constructor(columns: Column[]) {
    this.keyOf = keyReaderOf(columns);
  }

  update(inserted: Events, removed: Events): void {
    if (inserted.length === 1 && removed.length === 1)
      return this.updateOne(inserted[0] as EplEvent, removed[0]);
    for (let index = 0; index < inserted.length; index++)
      this.updateOne(inserted[index] as EplEvent, undefined);
    for (let index = 0; index < removed.length; index++) this.remove(removed[index] as EplEvent);
  }

  updateOne(entering: EplEvent, leaving: EplEvent | undefined): void {
    const key = this.keyOf(entering);
    const bucket = this.byKey.get(key) ?? this.buckets.add(key, new Bucket());
    if (bucket.size === 0) bucket.birth = this.births++;
    else if (bucket.size === 1 && leaving === bucket.oldest) {
      bucket.oldest = entering;
      return;
    }
    bucket.push(entering);
    if (leaving !== undefined) this.remove(leaving);
  }

  /** It must not be changed, nor kept past the next update. */
  bucket(key: unknown): Bucket {
    return this.byKey.get(key) ?? NO_EVENTS;
  }

  isEmpty(): boolean {
    for (const { size } of this.byKey.values()) if (size > 0) return false;
    return true;
  }

  find(lookup: Lookup, frame: Frame): Events {
    const bucket = this.bucket(lookup.key(frame));
    return bucket.size > 0 ? lookup.narrow(bucket.toArray(), frame) : NONE;
  }

  /** By key, the oldest key first. */
  all(): EplEvent[] {
    const events: EplEvent[] = [];
    for (const bucket of [...this.byKey.values()].sort((a, b) => a.birth - b.birth))
      for (const event of bucket.toArray()) events.push(event);
    return events;
  }

  persist(archive: Archive): void {
    const events = archive.value(this.all());
    if (archive.loading) this.restore(archive, events);
  }

  restore(archive: Archive, events: Events): void {
    archive.later?.(this.refill(events));
  }

  replace(events: Iterable<EplEvent>): void {
    this.byKey.clear();
    this.update([...events], NONE);
  }

  private *refill(events: Events): Generator<void> {
    this.byKey.clear();
    for (let from = 0; from < events.length; from += EVENTS_PER_STEP)
      yield this.update(events.slice(from, from + EVENTS_PER_STEP), NONE);
  }

  private remove(event: EplEvent): void {
    this.byKey.get(this.keyOf(event))?.remove(event);
  }
}
