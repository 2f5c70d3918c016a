// Aggregates of one value, which keep what they have been given. Each does its arithmetic in Esper's order, so that doubles round alike.
import type { Frame } from '../expressions/scope';
import { compareDoubles } from '../expressions/values';
import type { Value } from '../types';
import type { Accumulator, Way } from './contracts';
import { SortedList, type SortOrder, sortOrder } from '../values/sorted-list';
import type { Archive } from '../state/archive';
import { codeOf } from '../expressions/inline';
import { type Code, js, Local } from '../values/code';
import { SlidingMaximum } from './sliding-maximum';

export type Read = (frame: Frame) => Value;

/** Passes over nulls. */
export abstract class Statistic<Item extends Value = Value> implements Accumulator {
  constructor(private readonly read: Read) {}

  abstract add(item: Item): void;
  abstract remove(item: Item): void;
  abstract value(): Value;
  abstract persist(archive: Archive): void;

  enter(frame: Frame): void {
    const item = this.read(frame);
    if (item !== null) this.add(item as Item);
  }

  leave(frame: Frame): void {
    const item = this.read(frame);
    if (item !== null) this.remove(item as Item);
  }

  code(state: Code, way: Way): Code {
    const item = new Local();
    const change = way === 'enter' ? js`${state}.add(${item})` : js`${state}.remove(${item})`;
    return js`if ((${item} = ${codeOf(this.read)}) !== null) ${change};`;
  }
}

export class MeanDeviation extends Statistic<number> {
  private readonly counts = new Map<number, number>();
  private count = 0;
  private total = 0;

  get size(): number {
    return this.counts.size;
  }

  add(item: number): void {
    this.counts.set(item, (this.counts.get(item) ?? 0) + 1);
    this.count += 1;
    this.total += item;
  }

  remove(item: number): void {
    const count = this.counts.get(item);
    if (count === undefined) return;
    if (count > 1) this.counts.set(item, count - 1);
    else this.counts.delete(item);
    this.count -= 1;
    this.total -= item;
  }

  value(): Value {
    if (this.count === 0) return null;
    const mean = this.total / this.count;
    let distances = 0;
    this.counts.forEach((count, item) => (distances += count * Math.abs(item - mean)));
    return distances / this.count;
  }

  persist(archive: Archive): void {
    archive.map(this.counts);
    this.count = archive.value(this.count);
    this.total = archive.value(this.total);
  }
}

const ASCENDING = sortOrder(compareDoubles);

export class Median extends Statistic<number> {
  private readonly items = new SortedList(ASCENDING);

  get size(): number {
    return this.items.size;
  }

  add(item: number): void {
    if (!Number.isNaN(item)) this.items.add(item);
  }

  remove(item: number): void {
    this.items.remove(item);
  }

  value(): Value {
    const { size } = this.items;
    const upper = this.items.at(size >> 1) ?? null;
    return upper === null || size % 2 === 1
      ? upper
      : ((this.items.at((size >> 1) - 1) as number) + upper) / 2;
  }

  persist(archive: Archive): void {
    this.items.persist(archive);
  }
}

/** A maximum (`sign` 1) or a minimum (-1). It is the last in `order`. */
export class Extreme extends Statistic {
  /** While it has had only plain numbers, and they have left in the order in which they came. */
  private sliding: SlidingMaximum | undefined = new SlidingMaximum();
  private items: SortedList<Value> | undefined = undefined;

  constructor(
    read: Read,
    private readonly order: SortOrder<Value>,
    private readonly sign: number,
  ) {
    super(read);
  }

  add(item: Value): void {
    if (this.sliding !== undefined && isPlain(item)) this.sliding.push(this.sign * item);
    else this.sorted().add(item);
  }

  remove(item: Value): void {
    if (this.sliding === undefined || !isPlain(item) || !this.sliding.shiftIf(this.sign * item))
      this.sorted().remove(item);
  }

  value(): Value {
    if (this.sliding === undefined) return this.items?.last() ?? null;
    return this.sliding.size === 0 ? null : this.sign * this.sliding.maximum;
  }

  persist(archive: Archive): void {
    if (archive.value(this.sliding === undefined)) this.sorted().persist(archive);
    else this.sliding?.persist(archive);
  }

  private sorted(): SortedList<Value> {
    if (this.items) return this.items;
    const items = (this.items = new SortedList(this.order));
    for (const item of this.sliding?.toArray() ?? []) items.add(this.sign * item);
    this.sliding = undefined;
    return items;
  }
}

/** Whether `<` orders it as Java does. */
function isPlain(item: Value): item is number {
  return typeof item === 'number' && !Number.isNaN(item) && !Object.is(item, -0);
}

/** The value that came `back` values before the latest. */
export class Nth extends Statistic {
  private ring: Value[] = [];
  private next = 0;
  private count = 0;

  constructor(
    read: Read,
    private readonly back: number,
  ) {
    super(read);
  }

  get size(): number {
    return this.ring.length;
  }

  add(item: Value): void {
    // Esper's count misses the very first value, which shows in when the oldest is forgotten.
    if (this.ring.length > 0) this.count += 1;
    this.ring[this.next] = item;
    this.next = (this.next + 1) % (this.back + 1);
  }

  remove(): void {
    const length = this.back + 1;
    const oldest = (this.next + length - this.count - 1) % length;
    if (this.count < length && oldest < this.ring.length) this.ring[oldest] = null;
    this.count -= 1;
  }

  value(): Value {
    return this.ring[this.next] ?? null;
  }

  persist(archive: Archive): void {
    this.ring = archive.value(this.ring);
    this.next = archive.value(this.next);
    this.count = archive.value(this.count);
  }
}
