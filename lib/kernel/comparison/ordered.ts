import type { TraceEvent } from '../../base/events/event';
import { FieldRules, type ComparisonSettings } from './field-rules';
import type { Difference, TraceComparison } from './difference';

interface Owed {
  event: TraceEvent;
  /** The next on the same channel. */
  next?: Owed;
}

/**
 * Two traces are the same when each channel has the same events at the same times in the same order.
 * How channels interleave within an instant depends on the lengths of paths, which nobody means to test.
 */
export class OrderedComparison implements TraceComparison {
  readonly rules: FieldRules;
  private readonly rest: Iterator<TraceEvent>;
  private upcoming: TraceEvent | undefined;
  private instant = -Infinity;
  /** The expected events that may come now and have not yet, by channel. */
  private readonly owed = new Map<string, { first: Owed; last: Owed }>();

  constructor(expected: Iterable<TraceEvent>, settings: ComparisonSettings = {}) {
    this.rules = new FieldRules(settings);
    this.rest = expected[Symbol.iterator]();
    this.pull();
  }

  add(actual: TraceEvent): Difference | undefined {
    const missed = this.advance(actual.time);
    if (missed || this.rules.ignoresChannel(actual.channel)) return missed;
    const queue = this.owed.get(actual.channel);
    if (!queue) return { actual, expected: this.dueLater(actual) };
    const { event: expected, next } = queue.first;
    if (next) queue.first = next;
    else this.owed.delete(actual.channel);
    const [wanted, got] = [expected.removed === true, actual.removed === true];
    if (wanted !== got)
      return { expected, actual, field: { path: ['removed'], expected: wanted, actual: got } };
    const field = this.rules.firstDifference(actual.channel, expected.data, actual.data);
    return field && { expected, actual, field };
  }

  advance(time: number): Difference | undefined {
    if (time <= this.instant) return undefined;
    const { timeTolerance } = this.rules;
    let overdue: TraceEvent | undefined;
    const consider = (event: TraceEvent | undefined): void => {
      if (event && event.time + timeTolerance < time && event.time < (overdue?.time ?? Infinity))
        overdue = event;
    };
    for (const { first } of this.owed.values()) consider(first.event);
    consider(this.upcoming);
    if (overdue) return { expected: overdue };
    this.instant = time;
    for (; this.upcoming && this.upcoming.time - timeTolerance <= time; this.pull())
      this.owe({ event: this.upcoming });
    return undefined;
  }

  /** The next event of its channel, if that is the same one. It reads on, so the comparison is spent. */
  private dueLater({ channel, data }: TraceEvent): TraceEvent | undefined {
    while (this.upcoming && this.upcoming.channel !== channel) this.pull();
    return this.upcoming && !this.rules.firstDifference(channel, this.upcoming.data, data)
      ? this.upcoming
      : undefined;
  }

  private owe(owed: Owed): void {
    const queue = this.owed.get(owed.event.channel);
    if (queue) queue.last = queue.last.next = owed;
    else this.owed.set(owed.event.channel, { first: owed, last: owed });
  }

  private pull(): void {
    do {
      const result = this.rest.next();
      this.upcoming = result.done ? undefined : result.value;
    } while (this.upcoming && this.rules.ignoresChannel(this.upcoming.channel));
  }
}
