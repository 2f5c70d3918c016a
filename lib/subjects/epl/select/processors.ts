// The rows that each shape of select gives for an update, and for a snapshot.
import type { Frame } from '../expressions/scope';
import type { Host } from '../runtime/contracts';
import type { EplEvent } from '../types';
import { joined } from '../windows/window';
import { type Group, Groups, type Level } from './groups';
import type { Plan } from './plan';
import type { Archive, Stateful } from '../state/archive';

export type Frames = readonly Frame[];

export interface Rows {
  inserted: EplEvent[];
  removed: EplEvent[];
}

export function noRows(): Rows {
  return { inserted: [], removed: [] };
}

export interface Processor extends Stateful {
  /** Updates the aggregates, and adds the rows that result to `rows`. */
  process(inserted: Frames, removed: Frames, rows: Rows): void;
  /** The commonest case of `process`: one row enters, nothing resets, and the remove stream is not wanted. */
  take(frame: Frame): EplEvent | undefined;
  /** Only updates the aggregates. */
  apply(inserted: Frames, removed: Frames): void;
  snapshot(contents: () => Iterable<Frame>, rows: EplEvent[]): void;
}

/** A rollup has one for each level. */
export function createProcessors(plan: Plan, host: Host): Processor[] {
  if (plan.shape === 'plain') return [new PlainRows(plan)];
  const Kind = { total: TotalRow, event: EventRows, group: GroupRows, 'grouped-event': GroupedEventRows }[
    plan.shape
  ];
  return plan.levels.map((level) => new Kind(plan, host, level));
}

/** No aggregates: a row for each event. */
class PlainRows implements Processor {
  constructor(private readonly plan: Plan) {}

  process(inserted: Frames, removed: Frames, rows: Rows): void {
    const { plan } = this;
    if (plan.wantsRemoved) for (const frame of removed) plan.produce(rows.removed, frame, undefined, false);
    for (const frame of inserted) plan.produce(rows.inserted, frame, undefined, true);
  }

  take(frame: Frame): EplEvent | undefined {
    return this.plan.rowOf(frame, undefined);
  }

  apply(): void {}

  persist(): void {}

  snapshot(contents: () => Iterable<Frame>, rows: EplEvent[]): void {
    for (const frame of contents()) this.plan.produce(rows, frame, undefined, true);
  }
}

abstract class Aggregating {
  readonly groups: Groups;

  constructor(
    readonly plan: Plan,
    host: Host,
    level: Level,
  ) {
    this.groups = new Groups(host, level, plan.aggregates, plan.hints);
  }
}

abstract class Ungrouped extends Aggregating {
  protected group = this.groups.fresh(null, []);

  apply(inserted: Frames, removed: Frames): void {
    this.reset();
    const { accumulators } = this.group;
    for (const frame of inserted) this.enter(frame);
    for (const frame of removed) for (const accumulator of accumulators) accumulator.leave(frame);
  }

  persist(archive: Archive): void {
    this.group.persist(archive);
  }

  protected enter(frame: Frame): void {
    for (const accumulator of this.group.accumulators) accumulator.enter(frame);
  }

  protected reset(): void {
    if (!this.plan.resets) return;
    this.groups.drop(this.group);
    this.group = this.groups.fresh(null, []);
  }
}

/** Only aggregates: one row for each update. The removed row has the values from before it. */
export class TotalRow extends Ungrouped implements Processor {
  process(inserted: Frames, removed: Frames, rows: Rows): void {
    this.reset();
    if (this.plan.wantsRemoved) this.current(rows.removed, false);
    this.apply(inserted, removed);
    this.current(rows.inserted, true);
  }

  take(frame: Frame): EplEvent | undefined {
    this.enter(frame);
    return this.plan.rowOf([], this.group);
  }

  current(rows: EplEvent[], inserted: boolean): void {
    this.plan.produce(rows, [], this.group, inserted);
  }

  snapshot(_: unknown, rows: EplEvent[]): void {
    this.current(rows, true);
  }
}

/** Aggregates beside properties: a row for each event, with the values from after the update. */
class EventRows extends Ungrouped implements Processor {
  process(inserted: Frames, removed: Frames, rows: Rows): void {
    this.apply(inserted, removed);
    const { plan, group } = this;
    if (plan.wantsRemoved) for (const frame of removed) plan.produce(rows.removed, frame, group, false);
    for (const frame of inserted) plan.produce(rows.inserted, frame, group, true);
  }

  take(frame: Frame): EplEvent | undefined {
    this.enter(frame);
    return this.plan.rowOf(frame, this.group);
  }

  snapshot(contents: () => Iterable<Frame>, rows: EplEvent[]): void {
    for (const frame of contents()) this.plan.produce(rows, frame, this.group, true);
  }
}

export abstract class Grouped extends Aggregating {
  apply(inserted: Frames, removed: Frames): void {
    if (this.plan.resets) this.groups.clear();
    this.groups.apply(inserted, removed);
  }

  take(frame: Frame): EplEvent | undefined {
    const { groups } = this;
    groups.release();
    const group = groups.of(frame);
    groups.enter(group, frame);
    return this.plan.rowOf(frame, group);
  }

  /** As `apply`, but calls `before` just ahead of each row. */
  applyInTurn(inserted: Frames, removed: Frames, before: (frame: Frame, entering: boolean) => void): void {
    const { groups } = this;
    if (this.plan.resets) groups.clear();
    for (const frame of inserted) {
      before(frame, true);
      groups.release();
      groups.enter(groups.of(frame), frame);
    }
    for (const frame of removed) {
      before(frame, false);
      groups.leave(groups.of(frame), frame);
    }
  }

  keyOf(frame: Frame): unknown {
    return this.groups.level.key(frame);
  }

  /** The row of `frame`, with its group's aggregates as they stand. */
  produce(rows: EplEvent[], frame: Frame, inserted: boolean, key = this.keyOf(frame)): void {
    this.plan.produce(rows, frame, this.groups.peek(key, frame), inserted);
  }

  persist(archive: Archive): void {
    this.groups.persist(archive);
  }
}

/** Only aggregates and keys: a row for each group that an update touches. */
export class GroupRows extends Grouped implements Processor {
  private stamp = 0;

  process(inserted: Frames, removed: Frames, rows: Rows): void {
    const { plan, groups } = this;
    const touched: Group[] = [];
    this.stamp += 1;
    if (plan.resets) groups.clear();
    if (plan.wantsRemoved) this.before(joined(inserted, removed), rows.removed);
    if (inserted.length > 0) groups.release();
    for (const frame of inserted) groups.enter(this.touch(frame, touched), frame);
    for (const frame of removed) groups.leave(this.touch(frame, touched), frame);
    for (const group of touched) plan.produce(rows.inserted, group.frame, group, true);
  }

  snapshot(contents: () => Iterable<Frame>, rows: EplEvent[]): void {
    if (this.plan.unbounded) {
      for (const group of this.groups.all()) this.plan.produce(rows, group.frame, group, true);
      return;
    }
    const seen = new Set<unknown>();
    for (const frame of contents()) {
      const key = this.keyOf(frame);
      if (!seen.has(key)) this.produce(rows, frame, true, key);
      seen.add(key);
    }
  }

  private before(frames: Frames, rows: EplEvent[]): void {
    const latest = new Map(frames.map((frame) => [this.keyOf(frame), frame]));
    for (const [key, frame] of latest) this.produce(rows, frame, false, key);
  }

  private touch(frame: Frame, touched: Group[]): Group {
    const group = this.groups.of(frame);
    group.frame = frame;
    if (group.stamp !== this.stamp) {
      group.stamp = this.stamp;
      touched.push(group);
    }
    return group;
  }
}

/** Grouped, with other properties too: a row for each event. */
export class GroupedEventRows extends Grouped implements Processor {
  process(inserted: Frames, removed: Frames, rows: Rows): void {
    this.apply(inserted, removed);
    if (this.plan.wantsRemoved) for (const frame of removed) this.produce(rows.removed, frame, false);
    for (const frame of inserted) this.produce(rows.inserted, frame, true);
  }

  snapshot(contents: () => Iterable<Frame>, rows: EplEvent[]): void {
    for (const frame of contents()) this.produce(rows, frame, true);
  }
}
