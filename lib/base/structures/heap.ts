export interface HeapItem {
  /** Its index in the heap, or -1 while it is in none. */
  heapIndex: number;
}

/** A binary heap whose items know their places, so that any one can move or leave without a search. */
export class Heap<Item extends HeapItem> {
  private readonly items: Item[] = [];

  constructor(private readonly precedes: (one: Item, other: Item) => boolean) {}

  get first(): Item | undefined {
    return this.items.length === 0 ? undefined : this.items[0];
  }

  /** Adds an item, or moves one whose rank has changed. */
  update(item: Item): void {
    this.sift(item, item.heapIndex < 0 ? this.items.length : item.heapIndex);
  }

  remove(item: Item): void {
    const { heapIndex } = item;
    if (heapIndex < 0) return;
    item.heapIndex = -1;
    const last = this.items.pop() as Item;
    if (last !== item) this.sift(last, heapIndex);
  }

  /** The items that pass a test which, if one passes, all that precede it pass. They stay, and come unsorted. */
  leading(passes: (item: Item) => boolean): Item[] {
    const found = this.items.slice(0, 1).filter(passes);
    for (const { heapIndex } of found)
      found.push(...this.items.slice(2 * heapIndex + 1, 2 * heapIndex + 3).filter(passes));
    return found;
  }

  private sift(item: Item, from: number): void {
    const { items, precedes } = this;
    let index = from;
    while (index > 0) {
      const above = (index - 1) >> 1;
      if (!precedes(item, items[above] as Item)) break;
      this.put(items[above] as Item, index);
      index = above;
    }
    if (index === from) {
      for (let below = 2 * index + 1; below < items.length; below = 2 * index + 1) {
        if (below + 1 < items.length && precedes(items[below + 1] as Item, items[below] as Item)) below += 1;
        if (!precedes(items[below] as Item, item)) break;
        this.put(items[below] as Item, index);
        index = below;
      }
    }
    this.put(item, index);
  }

  private put(item: Item, index: number): void {
    this.items[index] = item;
    item.heapIndex = index;
  }
}
