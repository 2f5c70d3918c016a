/** A small Map is never swept. */
const LEAST_SWEPT = 32;
/** A small one may grow to eight times its live entries, and a large one by half. */
const MOST_SPARE = 8192;

/** A Map whose vacant entries stay until it has grown, since the same keys mostly come back, and deleting is slow. */
export class SparseMap<Key, Item> {
  readonly entries = new Map<Key, Item>();
  private sweepAt = LEAST_SWEPT;

  constructor(private readonly isVacant: (item: Item) => boolean) {}

  add(key: Key, item: Item): Item {
    const { entries } = this;
    if (entries.size >= this.sweepAt) {
      entries.forEach((other, its) => this.isVacant(other) && entries.delete(its));
      const { size } = entries;
      this.sweepAt = size + Math.max(size / 2, Math.min(7 * size, MOST_SPARE), LEAST_SWEPT);
    }
    entries.set(key, item);
    return item;
  }
}
