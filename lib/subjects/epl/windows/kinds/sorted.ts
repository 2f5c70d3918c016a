// Windows that keep their events in the order of a value.
import type { Update } from '../../runtime/contracts';
import type { EplEvent, Value } from '../../types';
import type { KeyOf } from './keyed';
import type { Period } from '../period';
import type { Timestamp } from './sliding';
import { type Ranked, rankOrder, SortedList, type SortOrder, type Ties } from '../../values/sorted-list';
import { type Events, type History, joined, Window, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { appended, NONE } from '../../values/lists';
import { KeyMap } from '../../values/key-map';

type Entry<Rank> = Ranked<Rank, EplEvent>;

export interface Ordering<Rank> {
  rankOf(event: EplEvent): Rank;
  compare(a: Rank, b: Rank): number;
  ofEntries: SortOrder<Entry<Rank>>;
}

export function orderingOf<Rank>(
  rankOf: Ordering<Rank>['rankOf'],
  compare: Ordering<Rank>['compare'],
  ties: Ties,
): Ordering<Rank> {
  return { rankOf, compare, ofEntries: rankOrder(compare, ties) };
}

export function byTime(timestamp: Timestamp): Ordering<number> {
  return orderingOf(timestamp, (a, b) => a - b, 'oldest first');
}

abstract class OrderedWindow<Rank> extends Window {
  protected readonly list: SortedList<Entry<Rank>>;
  /** Made when an event is first taken out from outside, which most windows never need. */
  private entries: Map<EplEvent, Entry<Rank>> | undefined = undefined;
  private arrivals = 0;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    protected readonly ordering: Ordering<Rank>,
  ) {
    super(host, output);
    this.list = new SortedList(ordering.ofEntries);
  }

  contents(): readonly EplEvent[] {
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
  }

  protected kept(): number {
    return this.list.size;
  }

  protected add(event: EplEvent, rank: Rank): Entry<Rank> {
    const entry = { rank, event, arrival: this.arrivals++ };
    this.entries?.set(event, entry);
    this.list.add(entry);
    return entry;
  }

  protected take(entry: Entry<Rank>): EplEvent {
    this.entries?.delete(entry.event);
    this.list.remove(entry);
    return entry.event;
  }

  /** Gives those of `removed` that were here. */
  protected drop(removed: Events): Events {
    if (removed.length === 0) return NONE;
    const entries = (this.entries ??= new Map(this.list.toArray().map((entry) => [entry.event, entry])));
    return removed.filter((event) => {
      const entry = entries.get(event);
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
    super(host, output, ordering);
  }

  update(inserted: Events, removed: Events): void {
    const { list, ordering } = this;
    let left = this.drop(removed);
    for (const event of inserted) {
      const rank = ordering.rankOf(event);
      const isFull = inserted.length === 1 && list.size === this.limit;
      if (isFull && ordering.compare((list.last() as Entry<Value[]>).rank, rank) < 0)
        left = appended(left, event);
      else this.add(event, rank);
    }
    while (list.size > this.limit) left = appended(left, this.take(list.last() as Entry<Value[]>));
    this.post(inserted, left);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
  }
}

/** `rank`: the best few of the latest events for each key. */
export class RankWindow extends OrderedWindow<Value[]> {
  private readonly latest = new KeyMap<unknown, Entry<Value[]>>();

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    ordering: Ordering<Value[]>,
    private limit: number,
    private readonly keyOf: KeyOf,
  ) {
    super(host, output, ordering);
  }

  update(inserted: Events, removed: Events): void {
    const { list, ordering } = this;
    let left = this.drop(removed);
    for (const event of inserted) {
      const key = this.keyOf(event);
      const rank = ordering.rankOf(event);
      const before = this.latest.get(key);
      if (before) left = appended(left, this.take(before));
      const last = list.last();
      if (list.size >= this.limit && last && ordering.compare(last.rank, rank) < 0) {
        left = appended(left, event);
      } else {
        this.latest.set(key, this.add(event, rank));
      }
    }
    while (list.size > this.limit) {
      // Of the worst, the oldest leaves.
      list.seek({ ...(list.last() as Entry<Value[]>), arrival: -1 });
      left = appended(left, this.take(list.next() as Entry<Value[]>));
    }
    this.post(inserted, left);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
    archive.map(this.latest);
  }

  /** As in Esper, an event is taken out by its key. */
  protected override drop(removed: Events): Events {
    if (removed.length === 0) return NONE;
    return removed.flatMap((event) => {
      const entry = this.latest.get(this.keyOf(event));
      return entry ? [this.take(entry)] : [];
    });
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
    ordering: Ordering<number>,
    private readonly period: Period,
  ) {
    super(host, output, ordering);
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
