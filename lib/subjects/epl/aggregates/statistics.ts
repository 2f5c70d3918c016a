// Aggregates of one value, which keep what they have been given. Each does its arithmetic in Esper's order, so that doubles round alike.
import type { Frame } from '../expressions/scope';

import type { Value } from '../types';
import type { Accumulator, Way } from './contracts';
import { SortedList, type SortOrder } from '../values/sorted-list';
import type { Archive } from '../state/archive';
import { codeOf } from '../expressions/inline';
import { type Code, js, Local } from '../values/code';
import { SlidingMaximum } from './sliding-maximum';
import { SortedNumbers } from '../values/sorted-numbers';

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

export class Median extends Statistic<number> {
  private readonly items = new SortedNumbers();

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
    const { items } = this;
    if (items.size === 0) return null;
    const upper = items.at(items.size >> 1);
    return items.size % 2 === 1 ? upper : (items.at((items.size >> 1) - 1) + upper) / 2;
  }

  persist(archive: Archive): void {
    const items = archive.value(this.items.toArray());
    if (archive.loading) for (const item of items) this.items.add(item);
  }
}

/** A maximum (`sign` 1) or a minimum (-1). It is the greatest by `compare`, which `order` goes by too. */
export class Extreme extends Statistic {
  /** Plain numbers, times the sign, while they have left in the order in which they came. */
  private sliding: SlidingMaximum | undefined = new SlidingMaximum();
  /** The same, after that. */
  private numbers: SortedNumbers | undefined = undefined;
  private others: SortedList<Value> | undefined = undefined;

  constructor(
    read: Read,
    private readonly compare: (a: Value, b: Value) => number,
    private readonly order: SortOrder<Value>,
    private readonly sign: number,
  ) {
    super(read);
  }

  add(item: Value): void {
    if (!isPlain(item)) (this.others ??= new SortedList(this.order)).add(item);
    else if (this.sliding !== undefined) this.sliding.push(this.sign * item);
    else this.sorted().add(this.sign * item);
  }

  remove(item: Value): void {
    if (!isPlain(item)) this.others?.remove(item);
    else if (this.sliding === undefined || !this.sliding.shiftIf(this.sign * item))
      this.sorted().remove(this.sign * item);
  }

  value(): Value {
    const numbers = this.sliding ?? this.sorted();
    const number = numbers.size === 0 ? null : this.sign * numbers.greatest;
    const other = this.others?.last();
    return other === undefined || (number !== null && this.compare(number, other) > 0) ? number : other;
  }

  persist(archive: Archive): void {
    if (archive.value(this.sliding === undefined)) this.sorted();
    const items = archive.value([
      ...(this.sliding ?? this.sorted()).toArray().map((item) => this.sign * item),
      ...(this.others?.toArray() ?? []),
    ]);
    if (archive.loading) for (const item of items) this.add(item);
  }

  private sorted(): SortedNumbers {
    if (this.numbers) return this.numbers;
    const numbers = (this.numbers = new SortedNumbers());
    for (const item of this.sliding?.toArray() ?? []) numbers.add(item);
    this.sliding = undefined;
    return numbers;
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
