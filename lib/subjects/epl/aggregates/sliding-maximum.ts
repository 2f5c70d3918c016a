/** A queue of numbers that knows its greatest. Every operation takes constant time, amortised. */
export class SlidingMaximum {
  size = 0;
  /** A ring of pairs. The first of each is a number in order of arrival, and the second is a leader. */
  private ring = [NaN, NaN, NaN, NaN, NaN, NaN, NaN, NaN];
  private head = 0;
  /** The leaders are the numbers that no later one exceeds, so the first of them is the greatest. */
  private firstLeader = 1;
  private leaders = 0;

  get greatest(): number {
    return this.ring[this.firstLeader] as number;
  }

  push(item: number): void {
    if (2 * this.size === this.ring.length) this.resize(2 * this.ring.length);
    const { ring, firstLeader } = this;
    const mask = ring.length - 1;
    ring[(this.head + 2 * this.size++) & mask] = item;
    let { leaders } = this;
    while (leaders > 0 && (ring[(firstLeader + 2 * leaders - 2) & mask] as number) < item) leaders--;
    ring[(firstLeader + 2 * leaders) & mask] = item;
    this.leaders = leaders + 1;
  }

  /** Takes out the oldest number if it is this one, and says whether it was. */
  shiftIf(item: number): boolean {
    const { ring } = this;
    if (this.size === 0 || ring[this.head] !== item) return false;
    this.size--;
    this.head = (this.head + 2) & (ring.length - 1);
    if (ring[this.firstLeader] === item) {
      this.firstLeader = (this.firstLeader + 2) & (ring.length - 1);
      this.leaders--;
    }
    if (ring.length > 32 * this.size + 128) this.resize(ring.length / 4);
    return true;
  }

  toArray(): number[] {
    const { ring, head } = this;
    return Array.from(
      { length: this.size },
      (_, index) => ring[(head + 2 * index) & (ring.length - 1)] as number,
    );
  }

  private resize(length: number): void {
    const { ring: old, head, size } = this;
    this.ring = [NaN];
    while (this.ring.length < length) this.ring = this.ring.concat(this.ring);
    this.size = this.head = this.leaders = 0;
    this.firstLeader = 1;
    for (let index = 0; index < size; index++)
      this.push(old[(head + 2 * index) & (old.length - 1)] as number);
  }
}
