import type { Archive } from '../state/archive';
import type { Host, Reclaim } from './contracts';

/** Esper's age and interval, until a variable gives others. */
const DEFAULT_MS = 60_000;
const NO_KEYS: readonly unknown[] = [];

/** When each group last had an event, for the hint `reclaim_group_aged`. */
export class Ages {
  private readonly times = new Map<unknown, number>();
  private sweep = { next: -Infinity, age: DEFAULT_MS, every: DEFAULT_MS };

  constructor(
    private readonly host: Pick<Host, 'now'>,
    private readonly reclaim: Reclaim,
  ) {}

  touch(key: unknown): void {
    this.times.set(key, this.host.now());
  }

  /** The keys that are too old, if it is time to look. They are forgotten here. */
  takeExpired(): readonly unknown[] {
    const now = this.host.now();
    if (now < this.sweep.next) return NO_KEYS;
    const [age, every] = [this.reclaim.age() ?? this.sweep.age, this.reclaim.every() ?? this.sweep.every];
    this.sweep = { next: now + every, age, every };
    const expired = [...this.times].flatMap(([key, time]) => (now - time > age ? [key] : []));
    for (const key of expired) this.times.delete(key);
    return expired;
  }

  persist(archive: Archive): void {
    archive.map(this.times);
    this.sweep = archive.value(this.sweep);
  }
}
