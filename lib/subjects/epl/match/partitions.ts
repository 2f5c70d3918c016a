import { EvaluationError } from '../errors';
import type { Host } from '../runtime/contracts';
import type { EplEvent, Value } from '../types';
import type { Trail } from './trail';
import type { Archive } from '../state/archive';
import { SparseMap } from '../values/sparse-map';
import { EventQueue } from '../values/event-queue';
import { KeyMap } from '../values/key-map';

/** Trails can double with each row, even within one batch, where the engine's own limit is not checked. */
const MAX_TRAILS = 100_000;

export interface Partition {
  oldest: Trail | undefined;
  /** What it counts for against the engine's limit. */
  weight: number;
}

const isVacant = ({ oldest }: Partition): boolean => oldest === undefined;

/** The unfinished trails of each partition. */
export class Partitions {
  private readonly partitions = new SparseMap<unknown, Partition>(isVacant);
  private retained = 0;

  constructor(private readonly host: Pick<Host, 'retain'>) {}

  of(key: unknown): Partition {
    return this.partitions.entries.get(key) ?? this.partitions.add(key, { oldest: undefined, weight: 0 });
  }

  replace(partition: Partition, oldest: Trail | undefined): void {
    let count = 0;
    for (let trail = oldest; trail; trail = trail.next) count++;
    if (count > MAX_TRAILS) {
      this.replace(partition, undefined);
      const most = MAX_TRAILS.toLocaleString('en-US');
      throw new EvaluationError(`a partition had over ${most} partial matches, which were dropped`);
    }
    // The oldest trail stands for the rows that group variables hold, as the others share them.
    const growth = count + (oldest?.groupRows?.count ?? 0) - partition.weight;
    partition.oldest = oldest;
    if (growth === 0) return;
    partition.weight += growth;
    this.retained += growth;
    this.host.retain(growth);
  }

  keepOnly(key: unknown, keeps: (trail: Trail) => boolean): void {
    const partition = this.partitions.entries.get(key);
    if (!partition?.oldest) return;
    const firstKept = (from: Trail | undefined): Trail | undefined => {
      let trail = from;
      while (trail && !keeps(trail)) trail = trail.next;
      return trail;
    };
    const oldest = firstKept(partition.oldest);
    for (let trail = oldest; trail; trail = trail.next) trail.next = firstKept(trail.next);
    this.replace(partition, oldest);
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

/** The last rows of each partition, for `prev`. */
export class History {
  private readonly recent = new KeyMap<unknown, EventQueue>();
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
    const { distances } = this;
    const earlier = new Array<Value>(distances.length);
    for (let index = 0; index < distances.length; index++)
      earlier[index] = rows.at(distances[index] as number) ?? null;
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
