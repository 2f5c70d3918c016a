import type { RunSettings, TraceEvent } from '../events/event';
import { FieldRules } from './field-rules';
import type { Difference, TraceComparison } from './subject';

/** Two traces are the same when they have the same events, each as often, at any times and in any order. */
export class UnorderedComparison implements TraceComparison {
  private readonly rules: FieldRules;
  private readonly rest: Iterator<TraceEvent>;
  /** The expected events that were passed over on the way to later ones, by fingerprint. */
  private readonly owed = new Map<string, Set<TraceEvent>>();

  constructor(expected: Iterable<TraceEvent>, settings: Pick<RunSettings, 'ignore' | 'tolerance'> = {}) {
    this.rules = new FieldRules(settings);
    this.rest = expected[Symbol.iterator]();
  }

  add(actual: TraceEvent): Difference | undefined {
    if (this.rules.ignoresChannel(actual.channel) || this.settlesOwed(actual)) return undefined;
    let nearest: TraceEvent | undefined;
    for (let expected; (expected = this.next());) {
      if (this.same(expected, actual)) return undefined;
      if (expected.time === actual.time && alike(expected, actual)) nearest ??= expected;
      const key = this.keyOf(expected);
      this.owed.set(key, (this.owed.get(key) ?? new Set()).add({ ...expected }));
    }
    if (!nearest) return { actual };
    const field = this.rules.firstDifference(actual.channel, nearest.data, actual.data);
    return { expected: nearest, actual, field };
  }

  advance(time: number): Difference | undefined {
    if (time !== Infinity) return undefined;
    const [[passedOver] = []] = this.owed.values();
    const expected = passedOver ?? this.next();
    return expected && { expected };
  }

  private settlesOwed(actual: TraceEvent): boolean {
    if (this.owed.size === 0) return false;
    const key = this.keyOf(actual);
    const candidates = this.owed.get(key) ?? new Set();
    for (const expected of candidates) {
      if (!this.same(expected, actual)) continue;
      candidates.delete(expected);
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
