import type { Host } from '../runtime/contracts';
import type { Archive } from '../state/archive';

/** The keys that `every-distinct` has let through, until they expire. */
export class SeenKeys {
  private expiries = new Map<unknown, number>();
  /** Kept between calls: a new iterator would first step over all the entries that were deleted. */
  private cursor: Iterator<[unknown, number], undefined> | undefined = undefined;
  private oldest: [unknown, number] | undefined = undefined;

  constructor(private readonly host: Host) {}

  /** Whether the key is new. */
  add(key: unknown, lifetime: number): boolean {
    const now = this.host.now();
    this.expire(now);
    if (this.expiries.has(key)) return false;
    this.expiries.set(key, now + lifetime);
    this.host.retain(1);
    return true;
  }

  copy(): SeenKeys {
    const copy = new SeenKeys(this.host);
    copy.expiries = new Map(this.expiries);
    this.host.retain(this.expiries.size);
    return copy;
  }

  clear(): void {
    this.host.retain(-this.expiries.size);
    this.expiries.clear();
    this.cursor = this.oldest = undefined;
  }

  persist(archive: Archive): void {
    archive.map(this.expiries);
  }

  private expire(now: number): void {
    if (!this.oldest) {
      this.cursor = this.expiries.entries();
      this.oldest = this.cursor.next().value;
    }
    while (this.oldest && this.oldest[1] <= now) {
      this.expiries.delete(this.oldest[0]);
      this.host.retain(-1);
      this.oldest = this.cursor?.next().value;
    }
  }
}
