// Windows that keep their events in the order of a value.
import type { Update } from '../../runtime/contracts';
import type { EplEvent, Value } from '../../types';
import type { KeyOf } from './keyed';
import type { Period } from '../period';
import type { Timestamp } from './sliding';
import { SortedList } from '../../values/sorted-list';
import { type Events, type History, joined, NONE, Window, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';

export interface Ordering<Rank> {
  rankOf(event: EplEvent): Rank;
  compare(a: Rank, b: Rank): number;
}

interface Entry<Rank> {
  event: EplEvent;
  rank: Rank;
  /** Settles ties. */
  arrival: number;
}

abstract class OrderedWindow<Rank> extends Window {
  protected readonly list: SortedList<Entry<Rank>>;
  private readonly entries = new Map<EplEvent, Entry<Rank>>();
  private arrivals = 0;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    protected readonly ordering: Ordering<Rank>,
    ties: 'oldest first' | 'newest first',
  ) {
    super(host, output);
    const direction = ties === 'oldest first' ? 1 : -1;
    this.list = new SortedList(
      (a, b) => ordering.compare(a.rank, b.rank) || direction * (a.arrival - b.arrival),
    );
  }

  contents(): Iterable<EplEvent> {
    return this.list.toArray().map((entry) => entry.event);
  }

  history(): History {
    return { size: this.list.size, at: (index) => this.list.at(index)?.event };
  }

  idle(): boolean {
    return this.list.size === 0;
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.list.persist(archive);
    this.arrivals = archive.value(this.arrivals);
    if (archive.loading) for (const entry of this.list.toArray()) this.entries.set(entry.event, entry);
  }

  protected kept(): number {
    return this.list.size;
  }

  protected add(event: EplEvent, rank: Rank): void {
    const entry = { event, rank, arrival: this.arrivals++ };
    this.entries.set(event, entry);
    this.list.add(entry);
  }

  protected take(entry: Entry<Rank>): EplEvent {
    this.entries.delete(entry.event);
    this.list.remove(entry);
    return entry.event;
  }

  /** Gives those of `removed` that were here. */
  protected drop(removed: Events): EplEvent[] {
    return removed.filter((event) => {
      const entry = this.entries.get(event);
      return entry && this.take(entry);
    });
  }
}

export class SortWindow extends OrderedWindow<Value[]> {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    ordering: Ordering<Value[]>,
    private limit: number,
  ) {
    super(host, output, ordering, 'newest first');
  }

  update(inserted: Events, removed: Events): void {
    const left = this.drop(removed);
    for (const event of inserted) this.add(event, this.ordering.rankOf(event));
    while (this.list.size > this.limit) left.push(this.take(this.list.last() as Entry<Value[]>));
    this.post(inserted, left);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
  }
}

/** `rank`: the best few of the latest events for each key. */
export class RankWindow extends OrderedWindow<Value[]> {
  private readonly latest = new Map<unknown, EplEvent>();

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    ordering: Ordering<Value[]>,
    private limit: number,
    private readonly keyOf: KeyOf,
  ) {
    super(host, output, ordering, 'oldest first');
  }

  update(inserted: Events, removed: Events): void {
    const { list, ordering } = this;
    const left = this.drop(removed);
    for (const event of inserted) {
      const key = this.keyOf(event);
      const rank = ordering.rankOf(event);
      const before = this.latest.get(key);
      if (before) left.push(...this.drop([before]));
      const last = list.last();
      if (list.size >= this.limit && last && ordering.compare(last.rank, rank) < 0) {
        left.push(event);
      } else {
        this.add(event, rank);
        this.latest.set(key, event);
      }
    }
    while (list.size > this.limit) {
      const worst = (list.last() as Entry<Value[]>).rank;
      left.push(
        this.take(list.firstFrom((entry) => ordering.compare(entry.rank, worst) >= 0) as Entry<Value[]>),
      );
    }
    this.post(inserted, left);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
    archive.map(this.latest);
  }

  protected override take(entry: Entry<Value[]>): EplEvent {
    this.latest.delete(this.keyOf(entry.event));
    return super.take(entry);
  }
}

/** `time_order`: an event leaves when the clock is a period past its timestamp. With no period, `timetolive`. */
export class TimeOrderWindow extends OrderedWindow<number> {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    timestamp: Timestamp,
    private readonly period: Period,
  ) {
    super(host, output, { rankOf: timestamp, compare: (a, b) => a - b }, 'oldest first');
  }

  update(inserted: Events, removed: Events): void {
    const dropped = this.drop(removed);
    const now = this.host.now();
    const oldest = this.list.first();
    const late: EplEvent[] = [];
    for (const event of inserted) {
      const time = this.ordering.rankOf(event);
      if (this.period.after(time) <= now) late.push(event);
      else this.add(event, time);
    }
    if (this.list.first() !== oldest) this.awaitOldest();
    this.post(inserted, joined(dropped, late));
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
  }

  protected override wake(): void {
    const now = this.host.now();
    const expired: EplEvent[] = [];
    for (let entry; (entry = this.list.first()) && this.period.after(entry.rank) <= now;)
      expired.push(this.take(entry));
    this.awaitOldest();
    this.postIfAny(NONE, expired);
  }

  private awaitOldest(): void {
    const oldest = this.list.first();
    if (oldest) this.wakeAt(this.period.after(oldest.rank));
  }
}
