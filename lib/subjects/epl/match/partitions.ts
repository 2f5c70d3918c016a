import { EvaluationError } from '../errors';
import type { Host } from '../runtime/contracts';
import type { EplEvent, Value } from '../types';
import { NO_TRAILS } from './stepper';
import type { Trail } from './trail';
import type { Archive } from '../state/archive';

/** Trails can double with each row, even within one batch, where the engine's own limit is not checked. */
const MAX_TRAILS = 100_000;

/** The unfinished trails of each partition. One that has none takes no room. */
export class Partitions {
  private readonly trails = new Map<unknown, readonly Trail[]>();
  private retained = 0;

  constructor(private readonly host: Pick<Host, 'retain'>) {}

  get(key: unknown): readonly Trail[] {
    return this.trails.get(key) ?? NO_TRAILS;
  }

  replace(key: unknown, before: readonly Trail[], after: readonly Trail[]): void {
    if (before === after) return;
    if (after.length > MAX_TRAILS) {
      this.replace(key, before, NO_TRAILS);
      const count = MAX_TRAILS.toLocaleString('en-US');
      throw new EvaluationError(`a partition had over ${count} partial matches, which were dropped`);
    }
    if (after.length > 0) this.trails.set(key, after);
    else this.trails.delete(key);
    const growth = weigh(after) - weigh(before);
    this.retained += growth;
    this.host.retain(growth);
  }

  keepOnly(key: unknown, keeps: (trail: Trail) => boolean): void {
    const before = this.get(key);
    if (before.length > 0) this.replace(key, before, before.filter(keeps));
  }

  clear(): void {
    this.trails.clear();
    this.host.retain(-this.retained);
    this.retained = 0;
  }

  persist(archive: Archive): void {
    archive.map(this.trails);
    this.retained = archive.value(this.retained);
  }
}

/** The oldest trail stands for the rows that group variables hold, as the others share them. */
function weigh(trails: readonly Trail[]): number {
  return trails.length + (trails[0]?.groupRows?.count ?? 0);
}

/** The last rows of each partition, for `prev`. */
export class History {
  private readonly recent = new Map<unknown, EplEvent[]>();
  private readonly reach: number;
  private retained = 0;

  constructor(
    private readonly host: Host,
    private readonly distances: number[],
  ) {
    this.reach = Math.max(...distances);
  }

  /** Returns the row at each distance before this one. */
  add(key: unknown, event: EplEvent): Value[] {
    let rows = this.recent.get(key);
    if (!rows) this.recent.set(key, (rows = []));
    const newest = rows.push(event) - 1;
    const earlier = this.distances.map((distance) =>
      distance <= newest ? (rows[newest - distance] as EplEvent) : null,
    );
    if (newest < this.reach) {
      this.retained++;
      this.host.retain(1);
    } else if (newest > 2 * this.reach) {
      this.recent.set(key, rows.slice(rows.length - this.reach));
    }
    return earlier;
  }

  clear(): void {
    this.recent.clear();
    this.host.retain(-this.retained);
    this.retained = 0;
  }

  persist(archive: Archive): void {
    archive.map(this.recent);
    this.retained = archive.value(this.retained);
  }
}
