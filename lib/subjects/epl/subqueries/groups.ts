import { dropAccumulators, type Retainer } from '../aggregates';
import type { Frame } from '../expressions/scope';
import type { Value } from '../types';
import { type Aggregation, enter, leave, persistTotals, type Totals } from '../windows/aggregation';
import type { Archive } from '../state/archive';

interface Group {
  totals: Totals;
  /** Any event of the group, for the properties that it is grouped by. */
  sample: Value;
  members: number;
}

/** A subquery's aggregates, for each key. With no `keyOf` there is one group, even if it is empty. */
export class Groups {
  private readonly groups = new Map<unknown, Group>();

  constructor(
    private readonly aggregation: Aggregation,
    private readonly slot: number,
    private readonly keyOf: ((frame: Frame) => unknown) | undefined,
    /** For groups that outlast one search. */
    private readonly host?: Retainer,
  ) {
    if (!keyOf) this.groups.set(undefined, { totals: aggregation.create(host), sample: null, members: 1 });
  }

  enter(frame: Frame): void {
    const key = this.keyOf?.(frame);
    let group = this.groups.get(key);
    if (!group) {
      group = { totals: this.aggregation.create(this.host), sample: frame[this.slot] ?? null, members: 0 };
      this.groups.set(key, group);
      this.host?.retain(1);
    }
    group.members++;
    enter(group.totals, frame);
  }

  leave(frame: Frame): void {
    const key = this.keyOf?.(frame);
    const group = this.groups.get(key);
    if (!group) return;
    leave(group.totals, frame);
    if (!this.keyOf || --group.members > 0) return;
    this.groups.delete(key);
    if (!this.host) return;
    this.host.retain(-1);
    dropAccumulators(group.totals, this.host);
  }

  search(frame: Frame, visit: (frame: Frame) => boolean): boolean {
    for (const { totals, sample } of this.groups.values()) {
      this.aggregation.current = totals;
      frame[this.slot] = sample;
      if (visit(frame)) return true;
    }
    return false;
  }

  persist(archive: Archive): void {
    archive.map(
      this.groups,
      (group = { totals: this.aggregation.create(this.host), sample: null, members: 0 }) => {
        group.sample = archive.value(group.sample);
        group.members = archive.value(group.members);
        persistTotals(group.totals, archive);
        return group;
      },
    );
  }
}
