// `distinct`, filters and `…ever`, around any accumulator.
import type { Frame } from '../expressions/scope';
import type { Key } from '../expressions/values';
import type { Value } from '../types';
import type { Accumulator, Retainer } from './contracts';
import type { Archive } from '../state/archive';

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

  value(): Value {
    return this.inner.value();
  }

  persist(archive: Archive): void {
    this.inner.persist(archive);
  }
}

/** Passes on the first of equal values to enter, and the last to leave. */
export class Distinct implements Accumulator {
  private readonly counts = new Map<Key, number>();

  constructor(
    private readonly inner: Accumulator,
    private readonly keyOf: (frame: Frame) => Key,
  ) {}

  get size(): number {
    return this.counts.size;
  }

  enter(frame: Frame): void {
    const key = this.keyOf(frame);
    const count = this.counts.get(key) ?? 0;
    this.counts.set(key, count + 1);
    if (count === 0) this.inner.enter(frame);
  }

  leave(frame: Frame): void {
    const key = this.keyOf(frame);
    const count = this.counts.get(key) ?? 0;
    if (count > 1) this.counts.set(key, count - 1);
    else {
      this.counts.delete(key);
      this.inner.leave(frame);
    }
  }

  value(): Value {
    return this.inner.value();
  }

  persist(archive: Archive): void {
    archive.map(this.counts);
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

  value(): Value {
    return this.inner.value();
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
