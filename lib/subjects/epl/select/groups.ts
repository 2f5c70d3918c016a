import { type Accumulator, type Aggregate, createAccumulators, dropAccumulators } from '../aggregates';
import type { Frame } from '../expressions/scope';
import { Ages } from '../runtime/ages';
import type { Hints, Host } from '../runtime/contracts';
import { persistTotals } from '../windows/aggregation';
import type { Archive } from '../state/archive';

/** One way of grouping. `rollup` and `cube` have several. */
export interface Level {
  key(frame: Frame): unknown;
  /** For each expression of `group by`, whether this level groups by it. */
  uses: boolean[];
}

export class Group {
  size = 0;
  /** The last update that touched it. */
  stamp = 0;

  constructor(
    readonly key: unknown,
    readonly level: Level,
    readonly accumulators: Accumulator[],
    /** One of its rows, from which its key's columns are read. */
    public frame: Frame,
  ) {}

  persist(archive: Archive): void {
    this.size = archive.value(this.size);
    this.frame = archive.value(this.frame);
    persistTotals(this.accumulators, archive);
  }
}

/** The groups of one level in one partition, with their aggregates. */
export class Groups {
  private readonly groups = new Map<unknown, Group>();
  /** As in Esper, a group that loses its last row is kept, to be reported, until a row next enters any group. */
  private readonly emptied: Group[] = [];
  /** The one group of a rollup's top level is never let go. */
  private readonly overall: boolean;
  private readonly ages: Ages | undefined;

  constructor(
    private readonly host: Host,
    readonly level: Level,
    private readonly aggregates: Aggregate[],
    hints?: Hints,
  ) {
    this.overall = !level.uses.includes(true) || hints?.keepsGroups === true;
    this.ages = hints?.reclaim && new Ages(host, hints.reclaim);
  }

  of(frame: Frame): Group {
    const key = this.level.key(frame);
    let group = this.groups.get(key);
    if (!group) this.groups.set(key, (group = this.fresh(key, frame)));
    return group;
  }

  /** A group to read from: one that has been let go counts as empty. */
  peek(key: unknown, frame: Frame): Group {
    return this.groups.get(key) ?? this.fresh(key, frame);
  }

  enter(group: Group, frame: Frame): void {
    this.ages?.touch(group.key);
    if (++group.size === 1) this.host.retain(1);
    for (const accumulator of group.accumulators) accumulator.enter(frame);
  }

  leave(group: Group, frame: Frame): void {
    this.ages?.touch(group.key);
    if (--group.size === 0) this.host.retain(-1);
    if (group.size <= 0 && !this.overall) this.emptied.push(group);
    for (const accumulator of group.accumulators) accumulator.leave(frame);
  }

  /** To be called before rows enter. */
  release(): void {
    if (this.ages) this.forget(this.ages.takeExpired());
    while (this.emptied.length > 0) {
      const group = this.emptied.pop() as Group;
      if (group.size <= 0 && this.groups.delete(group.key)) this.drop(group);
    }
  }

  apply(inserted: readonly Frame[], removed: readonly Frame[]): void {
    if (inserted.length > 0) this.release();
    for (const frame of inserted) this.enter(this.of(frame), frame);
    for (const frame of removed) this.leave(this.of(frame), frame);
  }

  clear(): void {
    for (const group of this.groups.values()) this.drop(group);
    this.groups.clear();
    this.emptied.length = 0;
  }

  all(): Iterable<Group> {
    return this.groups.values();
  }

  fresh(key: unknown, frame: Frame): Group {
    return new Group(key, this.level, createAccumulators(this.aggregates, this.host), frame);
  }

  drop({ size, accumulators }: Group): void {
    if (size > 0) this.host.retain(-1);
    dropAccumulators(accumulators, this.host);
  }

  private forget(keys: readonly unknown[]): void {
    for (const key of keys) {
      const group = this.groups.get(key);
      if (group && this.groups.delete(key)) this.drop(group);
    }
  }

  persist(archive: Archive): void {
    this.ages?.persist(archive);
    archive.map(this.groups, (known, key) => {
      const group = known ?? this.fresh(key, []);
      group.persist(archive);
      return group;
    });
    const emptied = archive.value(this.emptied.map(({ key }) => key));
    if (archive.loading) for (const key of emptied) this.emptied.push(this.groups.get(key) as Group);
  }
}
