// Aggregates of one value. Each does its arithmetic in Esper's order, so that doubles round alike.
import type { Numeric } from '../values/numbers';
import type { Frame } from '../expressions/scope';
import { compareDoubles } from '../expressions/values';
import type { Value } from '../types';
import type { Accumulator, Way } from './contracts';
import { SortedList, type SortOrder, sortOrder } from '../values/sorted-list';
import type { Archive } from '../state/archive';
import { codeOf } from '../expressions/inline';
import { type Code, js, Local, NOTHING } from '../values/code';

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
    return js`if ((${item} = ${codeOf(this.read)}) !== null) ${this.change(state, way, item)};`;
  }

  protected change(state: Code, way: Way, item: Local): Code {
    return way === 'enter' ? js`${state}.add(${item})` : js`${state}.remove(${item})`;
  }
}

export class Count extends Statistic {
  private count = 0;

  add(): void {
    this.count += 1;
  }

  remove(): void {
    if (this.count > 0) this.count -= 1;
  }

  value(): Value {
    return this.count;
  }

  persist(archive: Archive): void {
    this.count = archive.value(this.count);
  }
}

/** The commonest aggregate has a class of its own, in which V8 keeps the total unboxed. */
export class DoubleSum extends Statistic<number> {
  private count = 0;
  private total = 0;

  constructor(
    read: Read,
    private readonly averages: boolean,
  ) {
    super(read);
  }

  add(item: number): void {
    this.count += 1;
    this.total += item;
  }

  remove(item: number): void {
    this.count = Math.max(0, this.count - 1);
    this.total = this.count === 0 ? 0 : this.total - item;
  }

  value(): Value {
    if (this.count === 0) return null;
    return this.averages ? this.total / this.count : this.total;
  }

  persist(archive: Archive): void {
    this.count = archive.value(this.count);
    this.total = archive.value(this.total);
  }
}

export interface Summing {
  plus(a: Numeric, b: Numeric): Numeric;
  minus(a: Numeric, b: Numeric): Numeric;
  averages: boolean;
}

export class Sum extends Statistic<Numeric> {
  private count = 0;
  private total: Numeric = 0;

  constructor(
    read: Read,
    private readonly how: Summing,
  ) {
    super(read);
  }

  add(item: Numeric, plus = this.how.plus): void {
    this.count += 1;
    this.total = plus(this.total, item);
  }

  remove(item: Numeric, minus = this.how.minus): void {
    this.count = Math.max(0, this.count - 1);
    this.total = this.count === 0 ? 0 : minus(this.total, item);
  }

  protected override change(state: Code, way: Way, item: Local): Code {
    const { plus, minus } = this.how;
    return way === 'enter' ? js`${state}.add(${item}, ${plus})` : js`${state}.remove(${item}, ${minus})`;
  }

  value(): Value {
    if (this.count === 0) return null;
    return this.how.averages ? Number(this.total) / this.count : this.total;
  }

  persist(archive: Archive): void {
    this.count = archive.value(this.count);
    this.total = archive.value(this.total);
  }
}

/** Welford's method, forwards and backwards. */
export class StandardDeviation extends Statistic<number> {
  private count = 0;
  private mean = 0;
  private squares = 0;

  add(item: number): void {
    const distance = item - this.mean;
    this.count += 1;
    this.mean += distance / this.count;
    if (this.count > 1) this.squares += distance * (item - this.mean);
  }

  remove(item: number): void {
    if (this.count <= 1) {
      this.count = this.mean = this.squares = 0;
      return;
    }
    const distance = item - this.mean;
    this.count -= 1;
    this.mean -= distance / this.count;
    this.squares -= distance * (item - this.mean);
  }

  value(): Value {
    return this.count < 2 ? null : Math.sqrt(this.squares / (this.count - 1));
  }

  persist(archive: Archive): void {
    this.count = archive.value(this.count);
    this.mean = archive.value(this.mean);
    this.squares = archive.value(this.squares);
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

/** The last in its order. */
export class Extreme extends Statistic {
  private readonly items: SortedList<Value>;

  constructor(read: Read, order: SortOrder<Value>) {
    super(read);
    this.items = new SortedList(order);
  }

  add(item: Value): void {
    this.items.add(item);
  }

  remove(item: Value): void {
    this.items.remove(item);
  }

  value(): Value {
    return this.items.last() ?? null;
  }

  persist(archive: Archive): void {
    this.items.persist(archive);
  }
}

export class ExtremeEver extends Statistic {
  private best: Value = null;

  constructor(
    read: Read,
    private readonly compare: (a: Value, b: Value) => number,
  ) {
    super(read);
  }

  add(item: Value, compare = this.compare): void {
    if (this.best === null || compare(item, this.best) > 0) this.best = item;
  }

  protected override change(state: Code, way: Way, item: Local): Code {
    return way === 'enter' ? js`${state}.add(${item}, ${this.compare})` : NOTHING;
  }

  remove(): void {
    // What has been seen stays seen.
  }

  value(): Value {
    return this.best;
  }

  persist(archive: Archive): void {
    this.best = archive.value(this.best);
  }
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
