import type { Random } from './seeded';

/** A whole number from 0 up to `count`, which is left out. */
export const below = (random: Random, count: number): number => Math.floor(random() * count);

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[below(random, items.length)] as Item;

export function bigBelow(random: Random, count: bigint): bigint {
  let drawn = 0n;
  // Spare bits make the remainder's bias too small to matter.
  for (let range = 1n; range < count << 32n; range <<= 32n)
    drawn = (drawn << 32n) | BigInt(below(random, 2 ** 32));
  return drawn % count;
}

export function shuffled<Item>(random: Random, items: readonly Item[]): Item[] {
  return items
    .map((item) => ({ item, key: random() }))
    .sort((a, b) => a.key - b.key)
    .map(({ item }) => item);
}

/** Draws an index with a chance in proportion to its weight, or evenly when all weigh nothing. */
export function roulette(random: Random, weights: readonly number[]): number {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  if (total === 0) return below(random, weights.length);
  let rest = random() * total;
  const index = weights.findIndex((weight) => (rest -= weight) < 0);
  return index === -1 ? weights.findLastIndex((weight) => weight > 0) : index;
}
