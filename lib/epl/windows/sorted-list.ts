const BLOCK = 256;

/** The first index whose item is not `before`. */
function partition<Item>(items: readonly Item[], before: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (before(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Items in order, in short blocks, so that a change is two binary searches and a small move. No two may tie. */
export class SortedList<Item> {
  size = 0;
  private readonly blocks: Item[][] = [];

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  get first(): Item | undefined {
    return this.blocks[0]?.[0];
  }

  get last(): Item | undefined {
    return this.blocks.at(-1)?.at(-1);
  }

  add(item: Item): void {
    const before = (other: Item): boolean => this.compare(other, item) < 0;
    const index = Math.min(this.blockAfter(before), this.blocks.length - 1);
    const block = this.blocks[index];
    this.size++;
    if (!block) {
      this.blocks.push([item]);
      return;
    }
    block.splice(partition(block, before), 0, item);
    if (block.length >= 2 * BLOCK) this.blocks.splice(index + 1, 0, block.splice(BLOCK));
  }

  /** The item has to be in the list. */
  remove(item: Item): void {
    const before = (other: Item): boolean => this.compare(other, item) < 0;
    const index = this.blockAfter(before);
    const block = this.blocks[index] as Item[];
    block.splice(partition(block, before), 1);
    if (block.length === 0) this.blocks.splice(index, 1);
    this.size--;
  }

  /** The first item that is not `before`, which has to hold for a beginning of the list only. */
  firstAfter(before: (item: Item) => boolean): Item | undefined {
    const block = this.blocks[this.blockAfter(before)];
    return block?.[partition(block, before)];
  }

  at(index: number): Item | undefined {
    for (const block of this.blocks) {
      if (index < block.length) return block[index];
      index -= block.length;
    }
    return undefined;
  }

  toArray(): Item[] {
    return this.blocks.flat();
  }

  private blockAfter(before: (item: Item) => boolean): number {
    return partition(this.blocks, (block) => before(block[block.length - 1] as Item));
  }
}
