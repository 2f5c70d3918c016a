import { type Accumulator, type Aggregate, createAccumulators, dropAccumulators } from '../aggregates';
import type { Frame } from '../expressions/scope';
import { Ages } from '../runtime/ages';
import type { Hints, Host } from '../runtime/contracts';
import { persistTotals } from '../windows/aggregation';
import type { Archive } from '../state/archive';
import type { EplEvent } from '../types';

/** What a row is made of: a frame, or the event itself where a frame would hold nothing else. */
export type Input = Frame | EplEvent;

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
  /** The group that this update touched next. */
  next: Group | undefined = undefined;

  constructor(
    readonly key: unknown,
    readonly level: Level,
    readonly accumulators: Accumulator[],
    /** One of its rows, from which its key's columns are read. */
    public input: Input,
  ) {}

  persist(archive: Archive): void {
    this.size = archive.value(this.size);
    this.input = archive.value(this.input);
    persistTotals(this.accumulators, archive);
  }
}

/** The groups of one level in one partition, with their aggregates. */
export class Groups {
  /** Numbers the updates. */
  stamp = 0;
  /** All the rows of a select with no `group by`. */
  total: Group | undefined = undefined;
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

  of(key: unknown, input: Input): Group {
    return this.groups.get(key) ?? this.add(key, input);
  }

  /** A group to read from: one that has been let go counts as empty. */
  peek(key: unknown, input: Input): Group {
    return this.groups.get(key) ?? this.fresh(key, input);
  }

  /** A row enters the group. Its accumulators are the caller's to change. */
  countIn(group: Group): void {
    this.ages?.touch(group.key);
    if (++group.size === 1) this.host.retain(1);
  }

  countOut(group: Group): void {
    this.ages?.touch(group.key);
    if (--group.size > 0) return;
    if (group.size === 0) this.host.retain(-1);
    if (!this.overall) this.emptied.push(group);
  }

  /** Starts `total`, or starts it afresh. */
  resetTotal(): this {
    if (this.total) this.drop(this.total);
    this.total = this.fresh(null, []);
    return this;
  }

  /** To be called before rows enter. */
  release(): void {
    if (this.ages !== undefined || this.emptied.length > 0) this.dropUnwanted();
  }

  clear(): void {
    for (const group of this.groups.values()) this.drop(group);
    this.groups.clear();
    this.emptied.length = 0;
  }

  all(): Iterable<Group> {
    return this.groups.values();
  }

  private add(key: unknown, input: Input): Group {
    const group = this.fresh(key, input);
    this.groups.set(key, group);
    return group;
  }

  private dropUnwanted(): void {
    if (this.ages) this.forget(this.ages.takeExpired());
    while (this.emptied.length > 0) {
      const group = this.emptied.pop() as Group;
      if (group.size <= 0 && this.groups.delete(group.key)) this.drop(group);
    }
  }

  private fresh(key: unknown, input: Input): Group {
    return new Group(key, this.level, createAccumulators(this.aggregates, this.host), input);
  }

  private drop({ size, accumulators }: Group): void {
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
    if (this.total) return this.total.persist(archive);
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
