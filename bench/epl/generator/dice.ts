import type { Random } from '../../../lib/base/random/seeded';
import { optional } from './draft';

export class Dice {
  constructor(private readonly random: Random) {}

  chance(probability: number): boolean {
    return this.random() < probability;
  }

  between(low: number, high: number): number {
    return low + Math.floor(this.random() * (high - low + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  /** Calls one of the makers. */
  oneOf<Item>(...makers: (() => Item)[]): Item {
    return this.pick(makers)();
  }

  several<Item>(low: number, high: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: this.between(low, high) }, (_, index) => make(index));
  }

  /** No item twice. */
  some<Item>(low: number, high: number, items: readonly Item[]): Item[] {
    const left = [...items];
    return this.several(low, high, () => left.splice(this.between(0, left.length - 1), 1)).flat();
  }

  /** With this probability, text that shrinking may take out again. */
  maybe(probability: number, make: () => string): string {
    return this.chance(probability) ? optional(make()) : '';
  }
}
