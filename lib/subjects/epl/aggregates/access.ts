// Aggregates that give back events, or a value of each. An event that leaves is found by identity.
import type { Frame } from '../expressions/scope';
import type { Value } from '../types';
import type { Accumulator } from './contracts';
import { type Ranked, SortedList, type SortOrder } from '../values/sorted-list';
import type { Read } from './statistics';
import type { Archive } from '../state/archive';

/** Unlike `first` and `last` in a window, it passes over nulls. */
export class FirstOrLastEver implements Accumulator {
  private kept: Value = null;

  constructor(
    private readonly read: Read,
    private readonly keepsFirst: boolean,
  ) {}

  enter(frame: Frame): void {
    if (!this.keepsFirst || this.kept === null) this.kept = this.read(frame) ?? this.kept;
  }

  leave(): void {
    // What has been seen stays seen.
  }

  value(): Value {
    return this.kept;
  }

  persist(archive: Archive): void {
    this.kept = archive.value(this.kept);
  }
}

/** Values in the order of arrival, from `head` on. */
export type Pick = (values: readonly Value[], head: number) => Value;

export class Arrivals implements Accumulator {
  private events: Value[] = [];
  private values: Value[] = [];
  private head = 0;

  constructor(
    private readonly slot: number,
    private readonly read: Read,
    private readonly pick: Pick,
  ) {}

  get size(): number {
    return this.events.length - this.head;
  }

  enter(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    if (event === null) return;
    this.values.push(this.read(frame));
    this.events.push(event);
  }

  leave(frame: Frame): void {
    const { events, values } = this;
    const index = events.indexOf(frame[this.slot] ?? null, this.head);
    if (index === -1) return;
    // Most windows let their oldest event go, and then nothing moves.
    for (let at = index; at > this.head; at -= 1) {
      events[at] = events[at - 1] ?? null;
      values[at] = values[at - 1] ?? null;
    }
    events[this.head] = values[this.head] = null;
    this.head += 1;
    if (this.head > 16 && this.head * 2 > events.length) {
      events.splice(0, this.head);
      values.splice(0, this.head);
      this.head = 0;
    }
  }

  value(): Value {
    return this.size === 0 ? null : this.pick(this.values, this.head);
  }

  persist(archive: Archive): void {
    this.events = archive.value(this.events.slice(this.head));
    this.values = archive.value(this.values.slice(this.head));
    this.head = 0;
  }
}

/** The values of the sort criteria, one event's against another's. */
export interface Ordering {
  keysOf(frame: Frame): Value[];
  compare(a: Value[], b: Value[]): number;
  ofEntries: SortOrder<Entry>;
}

type Entry = Ranked<Value[], Value>;

/** Gives all the events in order, or the first of them. */
export class Sorted implements Accumulator {
  private readonly entries: SortedList<Entry>;
  private readonly byEvent = new Map<Value, Entry[]>();
  private arrivals = 0;

  constructor(
    private readonly slot: number,
    private readonly ordering: Ordering,
    private readonly givesAll: boolean,
  ) {
    this.entries = new SortedList(ordering.ofEntries);
  }

  get size(): number {
    return this.entries.size;
  }

  enter(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    if (event === null) return;
    const entry = { rank: this.ordering.keysOf(frame), event, arrival: this.arrivals++ };
    this.entries.add(entry);
    const earlier = this.byEvent.get(event);
    if (earlier) earlier.push(entry);
    else this.byEvent.set(event, [entry]);
  }

  leave(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    const entries = this.byEvent.get(event);
    const entry = entries?.shift();
    if (entry) this.entries.remove(entry);
    if (entries?.length === 0) this.byEvent.delete(event);
  }

  value(): Value {
    if (!this.givesAll) return this.entries.first()?.event ?? null;
    return this.size === 0 ? null : this.entries.toArray().map(({ event }) => event);
  }

  persist(archive: Archive): void {
    this.entries.persist(archive);
    archive.map(this.byEvent);
    this.arrivals = archive.value(this.arrivals);
  }
}

/** The event that has sorted first so far. `replacesNull` lets any event take the place of one with a null key. */
export class FirstSortedEver implements Accumulator {
  private keys: Value[] | undefined;
  private event: Value = null;

  constructor(
    private readonly slot: number,
    private readonly ordering: Ordering,
    private readonly replacesNull: boolean,
  ) {}

  enter(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    if (event === null) return;
    const keys = this.ordering.keysOf(frame);
    if (this.keys && this.ordering.compare(keys, this.keys) >= 0) return;
    this.keys = this.replacesNull && keys.length === 1 && keys[0] === null ? undefined : keys;
    this.event = event;
  }

  leave(): void {
    // What has been seen stays seen.
  }

  value(): Value {
    return this.event;
  }

  persist(archive: Archive): void {
    this.keys = archive.value(this.keys);
    this.event = archive.value(this.event);
  }
}

/** In a join, an event is in many rows, but counts once. */
export class OncePerEvent implements Accumulator {
  private readonly rows = new Map<Value, number>();

  constructor(
    private readonly inner: Accumulator,
    private readonly slot: number,
  ) {}

  get size(): number {
    return this.rows.size;
  }

  enter(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    const rows = this.rows.get(event) ?? 0;
    this.rows.set(event, rows + 1);
    if (rows === 0) this.inner.enter(frame);
  }

  leave(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    const rows = this.rows.get(event) ?? 0;
    if (rows > 1) this.rows.set(event, rows - 1);
    else if (this.rows.delete(event)) this.inner.leave(frame);
  }

  value(): Value {
    return this.inner.value();
  }

  persist(archive: Archive): void {
    archive.map(this.rows);
    this.inner.persist(archive);
  }
}
