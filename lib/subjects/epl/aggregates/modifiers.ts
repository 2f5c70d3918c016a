// `distinct`, filters and `…ever`, around any accumulator.
import type { Frame } from '../expressions/scope';
import type { Key } from '../expressions/values';
import type { Value } from '../types';
import type { Accumulator, Retainer, Way } from './contracts';
import type { Archive } from '../state/archive';
import { codeOf } from '../expressions/inline';
import { type Code, js } from '../values/code';
import { SparseMap } from '../values/sparse-map';
import { accumulatingCode, valueCode } from './code';

export class Filtered implements Accumulator {
  constructor(
    private readonly inner: Accumulator,
    private readonly enters: (frame: Frame) => boolean,
    private readonly leaves: (frame: Frame) => boolean,
  ) {}

  get size(): number {
    return this.inner.size ?? 0;
  }

  enter(frame: Frame): void {
    if (this.enters(frame)) this.inner.enter(frame);
  }

  leave(frame: Frame): void {
    if (this.leaves(frame)) this.inner.leave(frame);
  }

  code(state: Code, way: Way): Code {
    const passes = codeOf(way === 'enter' ? this.enters : this.leaves);
    return js`if (${passes}) { ${accumulatingCode(this.inner, js`${state}.inner`, way)} }`;
  }

  value(): Value {
    return this.inner.value();
  }

  valueCode(state: Code): Code {
    return valueCode(this.inner, js`${state}.inner`);
  }

  persist(archive: Archive): void {
    this.inner.persist(archive);
  }
}

/** Passes on the first of equal values to enter, and the last to leave. */
export class Distinct implements Accumulator {
  size = 0;
  private readonly counts = new SparseMap<Key, { count: number }>(({ count }) => count === 0);

  constructor(
    private readonly inner: Accumulator,
    private readonly keyOf: (frame: Frame) => Key,
  ) {}

  enter(frame: Frame): void {
    if (this.isFirst(this.keyOf(frame))) this.inner.enter(frame);
  }

  leave(frame: Frame): void {
    if (this.isLast(this.keyOf(frame))) this.inner.leave(frame);
  }

  code(state: Code, way: Way): Code {
    const key = codeOf(this.keyOf);
    const passes = way === 'enter' ? js`${state}.isFirst(${key})` : js`${state}.isLast(${key})`;
    return js`if (${passes}) { ${accumulatingCode(this.inner, js`${state}.inner`, way)} }`;
  }

  private isFirst(key: Key): boolean {
    const tally = this.counts.entries.get(key) ?? this.counts.add(key, { count: 0 });
    if (tally.count++ > 0) return false;
    this.size++;
    return true;
  }

  private isLast(key: Key): boolean {
    const tally = this.counts.entries.get(key);
    if (tally === undefined || tally.count === 0) return true;
    if (--tally.count > 0) return false;
    this.size--;
    return true;
  }

  value(): Value {
    return this.inner.value();
  }

  valueCode(state: Code): Code {
    return valueCode(this.inner, js`${state}.inner`);
  }

  persist(archive: Archive): void {
    archive.map(this.counts.entries);
    this.size = archive.value(this.size);
    this.inner.persist(archive);
  }
}

/** Reports each change in how many values it holds. */
export class Counted implements Accumulator {
  size = 0;

  constructor(
    private readonly inner: Accumulator,
    private readonly host: Retainer,
  ) {}

  enter(frame: Frame): void {
    this.inner.enter(frame);
    this.recount();
  }

  leave(frame: Frame): void {
    this.inner.leave(frame);
    this.recount();
  }

  code(state: Code, way: Way): Code {
    return js`${accumulatingCode(this.inner, js`${state}.inner`, way)} ${state}.recount();`;
  }

  value(): Value {
    return this.inner.value();
  }

  valueCode(state: Code): Code {
    return valueCode(this.inner, js`${state}.inner`);
  }

  persist(archive: Archive): void {
    this.size = archive.value(this.size);
    this.inner.persist(archive);
  }

  private recount(): void {
    const size = this.inner.size ?? 0;
    this.host.retain(size - this.size);
    this.size = size;
  }
}
