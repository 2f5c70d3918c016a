import type { Way } from '../aggregates';
import type { Frame } from '../expressions/scope';
import { Ages } from '../runtime/ages';
import type { Hints, Host } from '../runtime/contracts';
import type { Archive } from '../state/archive';
import { type Code, js, NOTHING } from '../values/code';
import { SparseMap } from '../values/sparse-map';
import type { Group, Input, Layout } from './layout';

/** One way of grouping. `rollup` and `cube` have several. */
export interface Level {
  key(frame: Frame): unknown;
  /** For each expression of `group by`, whether this level groups by it. */
  uses: boolean[];
}

/** A statement that declares `group`, that of `key` and `input` among `groups`. */
export const FIND_GROUP = js`const group = groups.byKey.get(key) ?? groups.add(key, input);`;

/** To be run before rows enter. */
export function releaseCode(hints?: Hints): Code {
  return hints?.reclaim ? js`groups.release();` : js`if (groups.emptied.length > 0) groups.release();`;
}

/** Statements that count a row into `group`, or out of it. Its aggregates are the caller's to change. */
export function countCode(way: Way, hints?: Hints): Code {
  const touch = hints?.reclaim ? js`groups.ages.touch(key);` : NOTHING;
  return way === 'enter'
    ? js`${touch} if (++group.size === 1) { group.vacant = false; groups.host.retain(1); }`
    : js`${touch} if (--group.size <= 0) groups.noteEmptied(group, group.size);`;
}

const NO_GROUPS = new SparseMap<unknown, Group>(() => false);

/** The groups of one level in one partition, with their aggregates. The code above works on it. */
export class Groups {
  /** Numbers the updates. */
  stamp = 1;
  /** All the rows of a select with no `group by`. */
  total: Group | undefined = undefined;
  readonly byKey: Map<unknown, Group>;
  /** As in Esper, a group that loses its last row is kept, to be reported, until a row next enters any group. */
  readonly emptied: Group[] = [];
  readonly ages: Ages | undefined;
  /** Those that have had an input since `takeNoted`, for an `output` clause. Even a vacant one has a row to give. */
  noted: Group[] = [];
  private readonly groups: SparseMap<unknown, Group>;
  /** The one group of a rollup's top level is never let go. */
  private readonly overall: boolean;

  constructor(
    readonly host: Host,
    private readonly level: Level,
    private readonly layout: Layout,
    isGrouped: boolean,
    hints?: Hints,
  ) {
    this.groups = isGrouped
      ? new SparseMap(({ vacant, stamp }) => vacant && (stamp !== this.stamp || this.noted.length === 0))
      : NO_GROUPS;
    if (!isGrouped) this.resetTotal();
    this.byKey = this.groups.entries;
    this.overall = !level.uses.includes(true) || hints?.keepsGroups === true;
    this.ages = hints?.reclaim && new Ages(host, hints.reclaim);
  }

  add(key: unknown, input: Input): Group {
    return this.groups.add(key, this.fresh(key, input));
  }

  /** A group to read from: one that has been let go counts as empty. */
  peek(key: unknown, input: Input): Group {
    return this.byKey.get(key) ?? this.fresh(key, input);
  }

  noteEmptied(group: Group, size: number): void {
    if (size === 0) this.host.retain(-1);
    if (!this.overall) this.emptied.push(group);
  }

  note(group: Group): void {
    group.stamp = this.stamp;
    this.noted.push(group);
    this.host.retain(1);
  }

  takeNoted(): Group[] {
    const { noted } = this;
    this.noted = [];
    this.stamp += 1;
    this.host.retain(-noted.length);
    return noted;
  }

  /** Starts `total`, or starts it afresh. */
  resetTotal(): void {
    if (this.total) this.layout.drop(this.total, this.host);
    this.total = this.fresh(null, []);
  }

  release(): void {
    if (this.ages) this.forget(this.ages.takeExpired());
    const { renew } = this.layout.generated;
    while (this.emptied.length > 0) renew(this.emptied.pop() as Group, this.host);
  }

  clear(): void {
    if (this.byKey.size === 0) return;
    for (const group of this.byKey.values()) this.layout.drop(group, this.host);
    this.byKey.clear();
    this.emptied.length = 0;
  }

  persist(archive: Archive): void {
    if (this.total) return this.layout.persist(this.total, archive);
    this.ages?.persist(archive);
    this.groups.sweep();
    archive.map(this.byKey, (known, key) => {
      const group = known ?? this.fresh(key, []);
      this.layout.persist(group, archive);
      return group;
    });
    const emptied = archive.value(this.emptied.map(({ key }) => key));
    const noted = archive.value(this.noted.map(({ key }) => key));
    if (!archive.loading) return;
    for (const key of emptied) this.emptied.push(this.peek(key, []));
    this.noted = noted.map((key) => this.peek(key, []));
    for (const group of this.noted) group.stamp = this.stamp;
  }

  private fresh(key: unknown, input: Input): Group {
    return this.layout.generated.create(key, input, this.level.uses, this.host);
  }

  private forget(keys: readonly unknown[]): void {
    for (const key of keys) {
      const group = this.byKey.get(key);
      if (!group) continue;
      this.byKey.delete(key);
      if (group.size > 0) this.host.retain(-1);
      group.size = 0;
      this.layout.generated.renew(group, this.host);
    }
  }
}
