import { KeyMap } from './key-map';

/** A small Map is never swept. */
const LEAST_SWEPT = 32;
/** A small one may grow to eight times its live entries, and a large one by half. */
const MOST_SPARE = 65_536;
/** A long key counts as an entry for each so many characters. */
const KEY_LENGTH = 128;

/** A Map whose vacant entries stay until it has grown, since the same keys mostly come back, and deleting is slow. */
export class SparseMap<Key, Item extends object> {
  readonly entries = new KeyMap<Key, Item>();
  private sweepAt = LEAST_SWEPT;

  constructor(private readonly isVacant: (item: Item) => boolean) {}

  add(key: Key, item: Item): Item {
    if (typeof key === 'string') this.sweepAt -= Math.floor(key.length / KEY_LENGTH);
    if (this.entries.size >= this.sweepAt) this.sweep();
    this.entries.set(key, item);
    return item;
  }

  sweep(): void {
    this.entries.deleteAll(this.isVacant);
    const { size } = this.entries;
    this.sweepAt = size + Math.max(size / 2, Math.min(7 * size, MOST_SPARE), LEAST_SWEPT);
  }
}
