const MAX_CHUNK = 32;

/** The place of the first number that is not less than `item`, among the first `length`. */
function placeOf(numbers: number[], length: number, item: number): number {
  let low = 0;
  // With no branch on the comparison, which the processor could not foresee.
  for (let left = length; left > 0; left >>= 1) {
    const half = left >> 1;
    low += (left - half) & -Number((numbers[low + half] as number) < item);
  }
  return low;
}

/** V8 keeps such an array as bare doubles, even while it holds whole numbers. */
function doubles(first: number): number[] {
  const list = [0.5];
  list[0] = first;
  return list;
}

/** Numbers other than NaN in order. It is several times as fast as a `SortedList`, which has to call a comparison. */
export class SortedNumbers {
  size = 0;
  private chunks: number[][] = [];
  /** The last number of each chunk. */
  private ends = doubles(0);
  /** The chunk in which `at` last found its number, and how many are before it. A median is seldom far off. */
  private finger = 0;
  private beforeFinger = 0;

  add(item: number): void {
    if (this.size++ === 0) {
      this.chunks = [doubles(item)];
      this.ends = doubles(item);
      this.finger = this.beforeFinger = 0;
      return;
    }
    const { chunks, ends } = this;
    const at = placeOf(ends, ends.length - 1, item);
    const chunk = chunks[at] as number[];
    let place = chunk.push(item) - 1;
    for (; place > 0 && (chunk[place - 1] as number) > item; place--)
      chunk[place] = chunk[place - 1] as number;
    chunk[place] = item;
    ends[at] = chunk[chunk.length - 1] as number;
    if (at < this.finger) this.beforeFinger++;
    if (chunk.length > MAX_CHUNK) this.split(at);
  }

  /** Takes out one such number, if there is any. */
  remove(item: number): void {
    if (this.size === 0) return;
    const { chunks, ends } = this;
    const at = placeOf(ends, ends.length - 1, item);
    const chunk = chunks[at] as number[];
    const last = chunk.length - 1;
    let place = placeOf(chunk, last, item);
    if (chunk[place] !== item) return;
    for (; place < last; place++) chunk[place] = chunk[place + 1] as number;
    chunk.pop();
    this.size -= 1;
    if (at < this.finger) this.beforeFinger--;
    if (last > 0) ends[at] = chunk[last - 1] as number;
    else this.drop(at);
  }

  /** There has to be one. */
  get greatest(): number {
    return this.ends[this.ends.length - 1] as number;
  }

  /** There has to be one of this rank. */
  at(rank: number): number {
    const { chunks } = this;
    while (rank < this.beforeFinger) this.beforeFinger -= (chunks[--this.finger] as number[]).length;
    for (; ; this.finger++) {
      const chunk = chunks[this.finger] as number[];
      if (rank < this.beforeFinger + chunk.length) return chunk[rank - this.beforeFinger] as number;
      this.beforeFinger += chunk.length;
    }
  }

  toArray(): number[] {
    return this.chunks.flat();
  }

  private split(at: number): void {
    const chunk = this.chunks[at] as number[];
    this.chunks.splice(at + 1, 0, chunk.splice(MAX_CHUNK / 2));
    this.ends.splice(at, 0, chunk[chunk.length - 1] as number);
    if (at < this.finger) this.finger++;
  }

  private drop(at: number): void {
    this.chunks.splice(at, 1);
    this.ends.splice(at, 1);
    if (at < this.finger) this.finger--;
  }
}
