import { isDeepStrictEqual } from 'node:util';
import type { TraceEvent } from '../events/event';
import type { Difference, TraceComparison } from './subject';

/**
 * Two traces are the same when each channel has the same events at the same times in the same order.
 * How channels interleave within an instant depends on the lengths of paths, which nobody means to test.
 */
export class OrderedComparison implements TraceComparison {
  private readonly rest: Iterator<TraceEvent>;
  private next: TraceEvent | undefined;
  private instant = -Infinity;
  /** The expected events of `instant` that have not come yet, by channel, the earliest last. */
  private readonly owed = new Map<string, TraceEvent[]>();

  constructor(expected: Iterable<TraceEvent>) {
    this.rest = expected[Symbol.iterator]();
    this.pull();
  }

  add(actual: TraceEvent): Difference | undefined {
    const missed = this.advance(actual.time);
    if (missed) return missed;
    const queue = this.owed.get(actual.channel);
    const expected = queue?.pop();
    if (queue?.length === 0) this.owed.delete(actual.channel);
    if (!expected) return { actual };
    return isDeepStrictEqual(expected.data, actual.data) ? undefined : { expected, actual };
  }

  advance(time: number): Difference | undefined {
    if (time <= this.instant) return undefined;
    for (const queue of this.owed.values()) return { expected: queue.at(-1) };
    if (this.next && this.next.time < time) return { expected: this.next };
    this.instant = time;
    for (; this.next?.time === time; this.pull()) {
      const queue = this.owed.get(this.next.channel) ?? [];
      queue.push(this.next);
      this.owed.set(this.next.channel, queue);
    }
    for (const queue of this.owed.values()) queue.reverse();
    return undefined;
  }

  private pull(): void {
    const result = this.rest.next();
    this.next = result.done ? undefined : result.value;
  }
}
