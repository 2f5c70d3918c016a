// An aggregate of an aggregate, as in `max(count(*))`. The inner ones take each event first.
import type { Frame } from '../expressions/scope';
import type { Value } from '../types';
import type { Accumulator } from './contracts';
import type { Archive } from '../state/archive';

/** The inner states that the outer aggregate's arguments read at the moment. */
export interface Cursor {
  inner: Accumulator[];
}

export class Nested implements Accumulator {
  constructor(
    private readonly outer: Accumulator,
    private readonly inner: Accumulator[],
    private readonly cursor: Cursor,
  ) {}

  get size(): number {
    return this.inner.reduce((total, { size = 0 }) => total + size, this.outer.size ?? 0);
  }

  enter(frame: Frame): void {
    this.cursor.inner = this.inner;
    for (const accumulator of this.inner) accumulator.enter(frame);
    this.outer.enter(frame);
  }

  leave(frame: Frame): void {
    this.cursor.inner = this.inner;
    for (const accumulator of this.inner) accumulator.leave(frame);
    this.outer.leave(frame);
  }

  value(): Value {
    return this.outer.value();
  }

  persist(archive: Archive): void {
    for (const accumulator of [this.outer, ...this.inner]) accumulator.persist(archive);
  }
}
