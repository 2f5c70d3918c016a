import type { Archive } from '../state/archive';

const MAX_CHUNK = 256;

/** A sorted list in chunks, so that a change moves one chunk and not the whole. Equal items keep their order. */
export class SortedList<Item> {
  size = 0;
  private readonly chunks: Item[][] = [];

  constructor(private readonly compare: (a: Item, b: Item) => number) {}

  add(item: Item): void {
    this.size += 1;
    const at = Math.min(this.chunkPast(item, 0), this.chunks.length - 1);
    const chunk = this.chunks[at];
    if (!chunk) {
      this.chunks.push([item]);
      return;
    }
    const position = this.positionPast(chunk, item, 0);
    for (let index = chunk.length; index > position; index -= 1) chunk[index] = chunk[index - 1] as Item;
    chunk[position] = item;
    if (chunk.length > MAX_CHUNK) this.chunks.splice(at + 1, 0, chunk.splice(MAX_CHUNK / 2));
  }

  /** Takes out the first item that equals this one, if there is any. */
  remove(item: Item): void {
    const at = this.chunkPast(item, -1);
    const chunk = this.chunks[at];
    if (!chunk) return;
    const position = this.positionPast(chunk, item, -1);
    if (this.compare(chunk[position] as Item, item) !== 0) return;
    this.size -= 1;
    for (let index = position + 1; index < chunk.length; index += 1) chunk[index - 1] = chunk[index] as Item;
    chunk.pop();
    if (chunk.length === 0) this.chunks.splice(at, 1);
  }

  first(): Item | undefined {
    return this.chunks[0]?.[0];
  }

  last(): Item | undefined {
    return this.chunks.at(-1)?.at(-1);
  }

  /** The first item for which `reached` holds. It has to hold for all those after it too. */
  firstFrom(reached: (item: Item) => boolean): Item | undefined {
    return this.chunks.find((chunk) => reached(chunk[chunk.length - 1] as Item))?.find(reached);
  }

  at(rank: number): Item | undefined {
    let rest = rank;
    for (const chunk of this.chunks) {
      if (rest < chunk.length) return chunk[rest];
      rest -= chunk.length;
    }
    return undefined;
  }

  toArray(): Item[] {
    return ([] as Item[]).concat(...this.chunks);
  }

  persist(archive: Archive): void {
    const items = archive.value(this.toArray());
    if (!archive.loading) return;
    this.chunks.length = this.size = 0;
    for (const item of items) this.add(item);
  }

  /** The first chunk whose last item compares with `item` as more than `threshold`. */
  private chunkPast(item: Item, threshold: 0 | -1): number {
    let [low, high] = [0, this.chunks.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const chunk = this.chunks[middle] as Item[];
      if (this.compare(chunk[chunk.length - 1] as Item, item) > threshold) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private positionPast(chunk: Item[], item: Item, threshold: 0 | -1): number {
    let [low, high] = [0, chunk.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.compare(chunk[middle] as Item, item) > threshold) high = middle;
      else low = middle + 1;
    }
    return low;
  }
}
