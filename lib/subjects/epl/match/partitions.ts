import { EvaluationError } from '../errors';
import type { Host } from '../runtime/contracts';
import type { EplEvent, Value } from '../types';
import { NO_TRAILS } from './stepper';
import type { Trail } from './trail';
import type { Archive } from '../state/archive';
import { SparseMap } from '../values/sparse-map';
import { EventQueue } from '../values/event-queue';

/** Trails can double with each row, even within one batch, where the engine's own limit is not checked. */
const MAX_TRAILS = 100_000;

export interface Partition {
  trails: readonly Trail[];
}

const isVacant = ({ trails }: Partition): boolean => trails.length === 0;

/** The unfinished trails of each partition. */
export class Partitions {
  private readonly partitions = new SparseMap<unknown, Partition>(isVacant);
  private retained = 0;

  constructor(private readonly host: Pick<Host, 'retain'>) {}

  of(key: unknown): Partition {
    return this.partitions.entries.get(key) ?? this.partitions.add(key, { trails: NO_TRAILS });
  }

  replace(partition: Partition, after: readonly Trail[]): void {
    const before = partition.trails;
    if (before === after) return;
    if (after.length > MAX_TRAILS) {
      this.replace(partition, NO_TRAILS);
      const count = MAX_TRAILS.toLocaleString('en-US');
      throw new EvaluationError(`a partition had over ${count} partial matches, which were dropped`);
    }
    partition.trails = after;
    const growth = weigh(after) - weigh(before);
    this.retained += growth;
    this.host.retain(growth);
  }

  keepOnly(key: unknown, keeps: (trail: Trail) => boolean): void {
    const partition = this.partitions.entries.get(key);
    if (partition && !isVacant(partition)) this.replace(partition, partition.trails.filter(keeps));
  }

  clear(): void {
    this.partitions.entries.clear();
    this.host.retain(-this.retained);
    this.retained = 0;
  }

  persist(archive: Archive): void {
    archive.map(this.partitions.entries);
    this.retained = archive.value(this.retained);
  }
}

/** The oldest trail stands for the rows that group variables hold, as the others share them. */
function weigh(trails: readonly Trail[]): number {
  return trails.length === 0 ? 0 : trails.length + (trails[0]?.groupRows?.count ?? 0);
}

/** The last rows of each partition, for `prev`. */
export class History {
  private readonly recent = new Map<unknown, EventQueue>();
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
    if (!rows) this.recent.set(key, (rows = new EventQueue()));
    rows.push(event);
    const earlier = this.distances.map((distance) => rows.at(distance) ?? null);
    if (rows.size > this.reach) rows.takeOldest();
    else {
      this.retained++;
      this.host.retain(1);
    }
    return earlier;
  }

  clear(): void {
    this.recent.clear();
    this.host.retain(-this.retained);
    this.retained = 0;
  }

  persist(archive: Archive): void {
    archive.map(this.recent, (rows = new EventQueue()) => {
      rows.persist(archive);
      return rows;
    });
    this.retained = archive.value(this.retained);
  }
}
