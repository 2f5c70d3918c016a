import type { Frame } from '../expressions/scope';
import type { EplEvent } from '../types';
import { SortedList, sortOrder } from '../values/sorted-list';
import type { FilterRange, Handle } from './contracts';

interface Entry<Item> {
  /** The greatest value that it can take, times the range's sign. */
  end: number;
  serial: number;
  item: Item | undefined;
}

const BY_END = sortOrder<Entry<never>>((one, other) => one.end - other.end || one.serial - other.serial);

/** Many filters on one property's size, so that an event is tested only by those whose bounds are near its value. */
export class RangeIndex<Item> {
  private readonly entries = new SortedList(BY_END) as SortedList<Entry<Item>>;
  private widest = 0;
  private serial = 0;

  constructor(readonly range: FilterRange) {}

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  /** Undefined if its bounds are not plain numbers, and so it has to be tested by every event. */
  add(item: Item, { bounds, sign }: FilterRange, frame: Frame): Handle | undefined {
    const [one, other] = bounds(frame);
    if (typeof one !== 'number' || typeof other !== 'number' || Number.isNaN(one - other)) return undefined;
    const entry = { end: Math.max(sign * one, sign * other), serial: this.serial++, item };
    this.widest = Math.max(this.isEmpty ? 0 : this.widest, Math.abs(one - other));
    this.entries.add(entry);
    return { cancel: () => this.entries.remove(entry) };
  }

  /** Offers the event to each item whose range may hold its value. */
  search(event: EplEvent, taker: { offer(item: Item, event: EplEvent): void }): void {
    const value = this.range.read(event);
    // Any other value is left to the filters themselves.
    const isPlain = typeof value === 'number' && Number.isFinite(value);
    const least = isPlain ? this.range.sign * value : -Infinity;
    const reach = isPlain ? this.widest : Infinity;
    const { entries } = this;
    entries.seek({ end: least, serial: -1, item: undefined });
    for (let entry = entries.next(); entry && !(entry.end - least > reach); entry = entries.next())
      taker.offer(entry.item as Item, event);
  }
}
