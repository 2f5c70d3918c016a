// Aggregates that give back events, or a value of each. An event that leaves is found by identity.
import type { Frame } from '../expressions/scope';
import type { EplEvent, Value } from '../types';
import type { Accumulator, Way } from './contracts';
import { type Ranked, SortedList, type SortOrder } from '../values/sorted-list';
import type { Read } from './statistics';
import type { Archive } from '../state/archive';
import { addTo, groupBy } from '../../../base/structures/groups';
import { codeOf } from '../expressions/inline';
import { type Code, js, slotCode } from '../values/code';
import { EventQueue } from '../values/event-queue';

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
    if (event !== null) this.add(event, this.read(frame));
  }

  leave(frame: Frame): void {
    this.remove(frame[this.slot] ?? null);
  }

  code(state: Code, way: Way): Code {
    const event = js`(${slotCode(this.slot)} ?? null)`;
    if (way === 'leave') return js`${state}.remove(${event});`;
    return js`if (${event} !== null) ${state}.add(${event}, ${codeOf(this.read)});`;
  }

  private add(event: Value, value: Value): void {
    this.values.push(value);
    this.events.push(event);
  }

  private remove(event: Value): void {
    const { events, values } = this;
    const index = events[this.head] === event ? this.head : events.indexOf(event, this.head);
    if (index === -1) return;
    // Most windows let their oldest event go, and then nothing moves.
    for (let at = index; at > this.head; at -= 1) {
      events[at] = events[at - 1] ?? null;
      values[at] = values[at - 1] ?? null;
    }
    events[this.head] = values[this.head] = null;
    this.head += 1;
    if (this.head > 16 && this.head * 2 > events.length) {
      this.events = events.slice(this.head);
      this.values = values.slice(this.head);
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
  ofEntries: SortOrder<Ranked<Value[], Value>>;
}

type Entry = Ranked<Value[], Value> & EplEvent;

/** Gives all the events in order, or the first of them. */
export class Sorted implements Accumulator {
  size = 0;
  /** In order of arrival, while they have left in that order. After that they are found by their events. */
  private queue: EventQueue | undefined = new EventQueue();
  private byEvent: Map<Value, Entry[]> | undefined = undefined;
  /** Those of the queue that no later one comes before. They are enough for the first, so no list is sorted. */
  private leaders: EventQueue | undefined;
  private entries: SortedList<Ranked<Value[], Value>> | undefined = undefined;
  private arrivals = 0;

  constructor(
    private readonly slot: number,
    private readonly ordering: Ordering,
    private readonly givesAll: boolean,
  ) {
    this.leaders = givesAll ? undefined : new EventQueue();
  }

  enter(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    if (event !== null) this.add({ rank: this.ordering.keysOf(frame), event, arrival: this.arrivals++ });
  }

  leave(frame: Frame): void {
    const event = frame[this.slot] ?? null;
    if (event === null) return;
    const { queue } = this;
    const entry = queue?.oldest?.event === event ? (queue.takeOldest() as Entry) : this.takeOutOfTurn(event);
    if (!entry) return;
    this.size--;
    if (!this.leaders) this.sorted().remove(entry);
    else if (this.leaders.oldest === entry) this.leaders.takeOldest();
  }

  value(): Value {
    if (this.size === 0) return null;
    if (this.givesAll)
      return this.sorted()
        .toArray()
        .map(({ event }) => event);
    return (this.leaders ? this.leaders.oldest : this.sorted().first())?.event ?? null;
  }

  persist(archive: Archive): void {
    const entries = archive.value(this.queue?.toArray() ?? this.sorted().toArray()) as Entry[];
    this.arrivals = archive.value(this.arrivals);
    if (!archive.loading) return;
    for (const entry of entries.sort((one, other) => one.arrival - other.arrival)) this.add(entry);
  }

  private add(entry: Entry): void {
    const { leaders, ordering } = this;
    this.size++;
    if (leaders) {
      while (leaders.size > 0 && ordering.compare(entry.rank, (leaders.at(0) as Entry).rank) < 0)
        leaders.dropNewest();
      leaders.push(entry);
    } else this.sorted().add(entry);
    if (this.queue) this.queue.push(entry);
    else addTo(this.indexed(), entry.event, entry);
  }

  private takeOutOfTurn(event: Value): Entry | undefined {
    const byEvent = this.indexed();
    const entries = byEvent.get(event);
    if (entries?.length === 1) byEvent.delete(event);
    return entries?.shift();
  }

  private sorted(): SortedList<Ranked<Value[], Value>> {
    return (this.entries ??= new SortedList(this.ordering.ofEntries));
  }

  private indexed(): Map<Value, Entry[]> {
    if (this.byEvent) return this.byEvent;
    const entries = (this.queue as EventQueue).toArray() as Entry[];
    if (this.leaders) for (const entry of entries) this.sorted().add(entry);
    this.queue = this.leaders = undefined;
    return (this.byEvent = groupBy(entries, ({ event }) => event));
  }
}

/** The event that has sorted first so far. `replacesNull` lets any event take the place of one with a null key. */
export class FirstSortedEver implements Accumulator {
  private keys: Value[] | undefined = undefined;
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
