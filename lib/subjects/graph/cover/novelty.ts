// The order in which situations are explored. Counters and buffers give far too many to try them all, nearest first.
import { variablesIn, type Data } from '../../../spec/syntax/tree';
import { bind, partsOf, valueOf } from '../expressions/evaluate';
import { printData } from '../expressions/print';
import { FIELD_PREFIX, guardsOf, type Model } from '../model';
import type { Situation } from '../walk';

/** Beyond this many features, their pairs cost more than they find. */
const MOST_PAIRED = 12;

/** Cantor's pairing. */
const pairNumber = (one: number, other: number): number => ((one + other) * (one + other + 1)) / 2 + other;

/**
 * Three queues take turns, as in the width-based search of Lipovetzky and Geffner: situations in which one feature has
 * a new value, those in which a pair has, and the rest. A feature is a variable, or what a guard works out from a list.
 */
export class NoveltyQueue {
  private readonly queues = [0, 1, 2].map(() => ({ items: [] as number[], next: 0 }));
  /** By state: the numbers of its features, and of their pairs. */
  private readonly seen: Set<number>[] = [];
  private readonly numbers = new Map<string, number>();
  private readonly calls: Data[];
  private turn = 0;

  constructor(private readonly model: Model) {
    const calls = guardsOf(model)
      .flatMap(({ condition }) => partsOf(condition))
      .filter(
        (part) => part.kind === 'call' && !variablesIn(part).some((name) => name.startsWith(FIELD_PREFIX)),
      );
    this.calls = [...new Map(calls.map((call) => [printData(call), call])).values()];
  }

  add(item: number, situation: Situation): void {
    this.queues[this.model.guarded ? this.noveltyOf(situation) : 0]?.items.push(item);
  }

  take(): number | undefined {
    for (let tries = 0; tries < this.queues.length; tries++) {
      const queue = this.queues[this.turn++ % this.queues.length];
      if (queue && queue.next < queue.items.length) return queue.items[queue.next++];
    }
    return undefined;
  }

  private numberOf(feature: string): number {
    if (!this.numbers.has(feature)) this.numbers.set(feature, this.numbers.size + 1);
    return this.numbers.get(feature) as number;
  }

  private noveltyOf({ state, values }: Situation): number {
    const seen = (this.seen[state] ??= new Set());
    const bindings = bind(this.model.variables, values);
    const features = [...values, ...this.calls.map((call) => valueOf(call, bindings))].flatMap(
      (value, index) => (Array.isArray(value) ? [] : this.numberOf(`${index}=${JSON.stringify(value)}`)),
    );
    const before = seen.size;
    seen.add(0);
    for (const feature of features) seen.add(feature);
    const withSingles = seen.size;
    if (features.length <= MOST_PAIRED)
      features.forEach((one, index) =>
        features.slice(0, index).forEach((other) => seen.add(-pairNumber(one, other))),
      );
    return withSingles > before ? 0 : seen.size > withSingles ? 1 : 2;
  }
}
