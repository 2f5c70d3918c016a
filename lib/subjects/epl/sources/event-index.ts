import type { Frame } from '../expressions/scope';
import type { Archive } from '../state/archive';
import type { EplEvent } from '../types';
import { generate, js } from '../values/code';
import { propertyCode } from '../values/records';
import { SparseMap } from '../values/sparse-map';
import { EventQueue } from '../values/event-queue';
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

const NO_EVENTS = new EventQueue();
const isVacant = ({ size }: EventQueue): boolean => size === 0;

/** What generated code asks of an index. */
export type Buckets = Pick<EventIndex, 'bucket'>;

/** Events by the values of some properties, in order of arrival for each. */
export class EventIndex {
  private readonly buckets = new SparseMap<unknown, EventQueue>(isVacant);
  private readonly keyOf: (event: EplEvent) => unknown;
  private births = 0;

  constructor(columns: Column[]) {
    this.keyOf = keyReaderOf(columns);
  }

  update(inserted: Events, removed: Events): void {
    const { buckets } = this;
    let bucket: EventQueue | undefined;
    for (const event of inserted) {
      const key = this.keyOf(event);
      bucket = buckets.entries.get(key) ?? buckets.add(key, new EventQueue());
      if (bucket.size === 0) bucket.birth = this.births++;
      bucket.push(event);
    }
    for (const event of removed) {
      // It is often the one that an event has replaced.
      if (bucket?.oldest === event) bucket.takeOldest();
      else buckets.entries.get(this.keyOf(event))?.remove(event);
    }
  }

  /** It must not be changed, nor kept past the next update. */
  bucket(key: unknown): EventQueue {
    return this.buckets.entries.get(key) ?? NO_EVENTS;
  }

  find(lookup: Lookup, frame: Frame): Iterable<EplEvent> {
    const bucket = this.bucket(lookup.key(frame));
    return bucket.size > 0 ? lookup.narrow(bucket.toArray(), frame) : NONE;
  }

  /** By key, the oldest key first. */
  all(): EplEvent[] {
    const events: EplEvent[] = [];
    for (const bucket of [...this.buckets.entries.values()].sort((a, b) => a.birth - b.birth))
      for (const event of bucket.toArray()) events.push(event);
    return events;
  }

  persist(archive: Archive): void {
    const events = archive.value(this.all());
    if (archive.loading) this.replace(events);
  }

  replace(events: Iterable<EplEvent>): void {
    this.buckets.entries.clear();
    this.update([...events], NONE);
  }
}
