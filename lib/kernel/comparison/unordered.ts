import type { TraceEvent } from '../../base/events/event';
import { FieldRules, type ComparisonSettings } from './field-rules';
import type { Difference, TraceComparison } from './difference';

/** Two traces are the same when they have the same events, each as often, at any times and in any order. */
export class UnorderedComparison implements TraceComparison {
  readonly rules: FieldRules;
  private readonly rest: Iterator<TraceEvent>;
  /** The expected events that were passed over on the way to later ones, by fingerprint and then by number. */
  private readonly owed = new Map<string, Map<number, TraceEvent>>();
  private passed = 0;

  constructor(expected: Iterable<TraceEvent>, settings: ComparisonSettings = {}) {
    this.rules = new FieldRules(settings);
    this.rest = expected[Symbol.iterator]();
  }

  add(actual: TraceEvent): Difference | undefined {
    if (this.rules.ignoresChannel(actual.channel) || this.settlesOwed(actual)) return undefined;
    for (let expected; (expected = this.next());) {
      if (this.same(expected, actual)) return undefined;
      const key = this.keyOf(expected);
      this.owed.set(key, (this.owed.get(key) ?? new Map<number, TraceEvent>()).set(this.passed++, expected));
    }
    const nearest = this.allOwed().find(
      (expected) => expected.time === actual.time && alike(expected, actual),
    );
    if (!nearest) return { actual };
    const field = this.rules.firstDifference(actual.channel, nearest.data, actual.data);
    return { expected: nearest, actual, field };
  }

  advance(time: number): Difference | undefined {
    if (time !== Infinity) return undefined;
    const expected = this.allOwed()[0] ?? this.next();
    return expected && { expected };
  }

  /** In the trace's order, so that what is said of one channel does not depend on the others. */
  private allOwed(): TraceEvent[] {
    const numbered = [...this.owed.values()].flatMap((events) => [...events]);
    return numbered.sort(([one], [other]) => one - other).map(([, event]) => event);
  }

  private settlesOwed(actual: TraceEvent): boolean {
    if (this.owed.size === 0) return false;
    const key = this.keyOf(actual);
    const candidates = this.owed.get(key) ?? new Map<number, TraceEvent>();
    for (const [number, expected] of candidates) {
      if (!this.same(expected, actual)) continue;
      candidates.delete(number);
      if (candidates.size === 0) this.owed.delete(key);
      return true;
    }
    return false;
  }

  private same(expected: TraceEvent, actual: TraceEvent): boolean {
    return alike(expected, actual) && !this.rules.firstDifference(actual.channel, expected.data, actual.data);
  }

  private keyOf({ channel, data }: TraceEvent): string {
    return `${channel} ${this.rules.fingerprint(channel, data)}`;
  }

  private next(): TraceEvent | undefined {
    for (;;) {
      const result = this.rest.next();
      if (result.done) return undefined;
      if (!this.rules.ignoresChannel(result.value.channel)) return result.value;
    }
  }
}

const alike = (one: TraceEvent, other: TraceEvent): boolean =>
  one.channel === other.channel && !one.removed === !other.removed;
