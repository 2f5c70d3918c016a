import type { Archive } from '../state/archive';
import { type Code, generate, js } from './code';

const MAX_CHUNK = 64;

/** A comparison, with code of its own for the work on a list, since lists of numbers and of objects differ to V8. */
export interface SortOrder<Item> {
  /** The first chunk whose last item is greater than `item`, or else the last chunk. */
  chunkPast(chunks: Item[][], item: Item): number;
  /** The same for a last item that is not less. */
  chunkFrom(chunks: Item[][], item: Item): number;
  chunkOf(item: Item): Item[];
  itemAt(chunk: Item[], index: number): Item;
  /** The place of the first item that is not less than `item`. */
  placeOf(chunk: Item[], item: Item): number;
  insert(chunk: Item[], item: Item): void;
  remove(chunk: Item[], item: Item): boolean;
}

export function sortOrder<Item>(compare: (a: Item, b: Item) => number): SortOrder<Item> {
  const [past, from] = [js`> 0`, js`>= 0`];
  const search = (length: Code, candidate: Code, reached: Code): Code => js`let low = 0;
    for (let high = ${length}; low < high; ) {
      const middle = (low + high) >> 1;
      if (${compare}(${candidate}, item) ${reached}) high = middle;
      else low = middle + 1;
    }`;
  const amongChunks = (reached: Code): SortOrder<Item>['chunkPast'] =>
    generate(
      js`chunks, item`,
      js`${search(js`chunks.length - 1`, js`chunks[middle][chunks[middle].length - 1]`, reached)} return low;`,
    );
  return {
    chunkPast: amongChunks(past),
    chunkFrom: amongChunks(from),
    // Each mentions `compare`, and so has a source of its own.
    chunkOf: generate(js`item`, js`${compare}; return [item];`),
    itemAt: generate(js`chunk, index`, js`${compare}; return chunk[index];`),
    placeOf: generate(js`chunk, item`, js`${search(js`chunk.length`, js`chunk[middle]`, from)} return low;`),
    insert: generate(
      js`chunk, item`,
      js`${search(js`chunk.length`, js`chunk[middle]`, past)}
      for (let index = chunk.push(item) - 1; index > low; index--) chunk[index] = chunk[index - 1];
      chunk[low] = item;`,
    ),
    remove: generate(
      js`chunk, item`,
      js`${search(js`chunk.length`, js`chunk[middle]`, from)}
      if (low === chunk.length || ${compare}(chunk[low], item) !== 0) return false;
      for (; low < chunk.length - 1; low++) chunk[low] = chunk[low + 1];
      chunk.pop();
      return true;`,
    ),
  };
}

export interface Ranked<Rank, Event> {
  rank: Rank;
  event: Event;
  /** Settles ties. */
  arrival: number;
}

export type Ties = 'oldest first' | 'newest first';

export function rankOrder<Rank, Event>(
  compare: (a: Rank, b: Rank) => number,
  ties: Ties,
): SortOrder<Ranked<Rank, Event>> {
  const byArrival = ties === 'oldest first' ? js`a.arrival - b.arrival` : js`b.arrival - a.arrival`;
  return sortOrder(generate(js`a, b`, js`return ${compare}(a.rank, b.rank) || ${byArrival};`));
}

/** A sorted list in chunks, so that a change moves one chunk and not the whole. Equal items keep their order. */
export class SortedList<Item> {
  size = 0;
  private chunks: Item[][] = [];
  /** The chunk in which `at` last found its item, and how many items are before it. `prev` is seldom far off. */
  private finger = 0;
  private beforeFinger = 0;
  private nextChunk = 0;
  private nextPlace = 0;

  constructor(private readonly order: SortOrder<Item>) {}

  add(item: Item): void {
    if (this.size++ === 0) {
      this.chunks = [this.order.chunkOf(item)];
      this.finger = this.beforeFinger = 0;
      return;
    }
    const { chunks, order } = this;
    const at = chunks.length === 1 ? 0 : order.chunkPast(chunks, item);
    const chunk = chunks[at] as Item[];
    order.insert(chunk, item);
    if (at < this.finger) this.beforeFinger++;
    if (chunk.length <= MAX_CHUNK) return;
    chunks.splice(at + 1, 0, chunk.splice(MAX_CHUNK / 2));
    if (at < this.finger) this.finger++;
  }

  /** Takes out the first item that equals this one, if there is any. */
  remove(item: Item): void {
    if (this.size === 0) return;
    const { chunks, order } = this;
    const at = chunks.length === 1 ? 0 : order.chunkFrom(chunks, item);
    const chunk = chunks[at] as Item[];
    if (!order.remove(chunk, item)) return;
    this.size -= 1;
    if (at < this.finger) this.beforeFinger--;
    if (chunk.length > 0) return;
    chunks.splice(at, 1);
    if (at < this.finger) this.finger--;
  }

  first(): Item | undefined {
    return this.chunks[0]?.[0];
  }

  last(): Item | undefined {
    if (this.size === 0) return undefined;
    const chunk = this.chunks[this.chunks.length - 1] as Item[];
    return this.order.itemAt(chunk, chunk.length - 1);
  }

  /** Has `next` go through the items that are not less than `least`. The list may not change meanwhile. */
  seek(least: Item): void {
    const { chunks, order } = this;
    this.nextChunk = chunks.length <= 1 ? 0 : order.chunkFrom(chunks, least);
    this.nextPlace = this.size === 0 ? 0 : order.placeOf(chunks[this.nextChunk] as Item[], least);
  }

  next(): Item | undefined {
    for (const { chunks } = this; this.nextChunk < chunks.length; this.nextChunk++, this.nextPlace = 0) {
      const chunk = chunks[this.nextChunk] as Item[];
      if (this.nextPlace < chunk.length) return chunk[this.nextPlace++];
    }
    return undefined;
  }

  at(rank: number): Item | undefined {
    if (!(rank >= 0 && rank < this.size)) return undefined;
    const { chunks } = this;
    while (rank < this.beforeFinger) this.beforeFinger -= (chunks[--this.finger] as Item[]).length;
    for (; ; this.finger++) {
      const chunk = chunks[this.finger] as Item[];
      if (rank < this.beforeFinger + chunk.length) return this.order.itemAt(chunk, rank - this.beforeFinger);
      this.beforeFinger += chunk.length;
    }
  }

  toArray(): Item[] {
    return this.chunks.flat() as Item[];
  }

  persist(archive: Archive): void {
    const items = archive.value(this.toArray());
    if (!archive.loading) return;
    this.chunks.length = this.size = 0;
    for (const item of items) this.add(item);
  }
}
