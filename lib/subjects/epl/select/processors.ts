// One level of a select, for an `output` clause to call.
import type { Host } from '../runtime/contracts';
import type { Archive, Stateful } from '../state/archive';
import type { EplEvent } from '../types';
import { type Code, generate, js } from '../values/code';
import { Groups, type Level } from './groups';
import type { Group, Input } from './layout';
import type { Plan } from './plan';
import { isGrouped, Steps } from './steps';

export type Inputs = readonly Input[];

export interface Rows {
  inserted: EplEvent[];
  removed: EplEvent[];
}

export function noRows(): Rows {
  return { inserted: [], removed: [] };
}

export type Before = (key: unknown, input: Input, entering: boolean, rows: Rows) => void;

/** `latest` goes on holding the group's latest input. */
export type Note = (key: unknown, latest: { input: Input | null }) => void;

/** Undefined for a select with no aggregates. */
export function openGroups(plan: Plan, level: Level, host: Host): Groups | undefined {
  if (plan.shape === 'plain') return undefined;
  const groups = new Groups(host, level, plan.layout, plan.hints);
  return isGrouped(plan) ? groups : groups.resetTotal();
}

/** What `Processor` does, for all partitions. Each function is generated when it is first needed. */
export class Routines {
  process?: (groups: Groups | undefined, inserted: Inputs, removed: Inputs, rows: Rows) => void;
  apply?: (groups: Groups | undefined, inserted: Inputs, removed: Inputs) => void;
  applyInTurn?: (
    groups: Groups | undefined,
    inserted: Inputs,
    removed: Inputs,
    rows: Rows,
    before: Before,
  ) => void;
  applyNoting?: (
    groups: Groups | undefined,
    inserted: Inputs,
    removed: Inputs,
    rows: undefined,
    note: Note,
  ) => void;
  keyOf?: (input: Input) => unknown;
  passes?: (input: Input, group: Group | undefined, isInserted: boolean) => boolean;
  rowOf?: (input: Input, group: Group | undefined, isInserted: boolean) => EplEvent | undefined;
  readonly steps: Steps;

  constructor(
    readonly plan: Plan,
    readonly level: Level,
  ) {
    this.steps = new Steps(plan, level);
    this.process =
      this.apply =
      this.applyInTurn =
      this.applyNoting =
      this.keyOf =
      this.passes =
      this.rowOf =
        undefined;
  }

  ofUpdate<Made>(body: Code): Made {
    return generate(js`groups, inserted, removed, rows, before`, body);
  }

  ofInput<Made>(result: Code): Made {
    const { plan, steps } = this;
    return generate(
      js`input, group, isInserted`,
      js`${steps.frame} ${plan.focus(js`isInserted`)} return ${result};`,
    );
  }
}

/** What a row of nothing but aggregates is made of. */
const NO_INPUT: Input = [];

/** A rollup has one for each level. */
export class Processor implements Stateful {
  readonly plan: Plan;
  private readonly groups: Groups | undefined;

  constructor(
    private readonly routines: Routines,
    host: Host,
  ) {
    this.plan = routines.plan;
    this.groups = openGroups(routines.plan, routines.level, host);
  }

  /** Updates the aggregates, and adds the rows that result to `rows`. */
  process(inserted: Inputs, removed: Inputs, rows: Rows): void {
    const { routines } = this;
    const process = (routines.process ??= routines.ofUpdate<Needed<'process'>>(routines.steps.process()));
    process(this.groups, inserted, removed, rows);
  }

  /** Only updates the aggregates. */
  apply(inserted: Inputs, removed: Inputs): void {
    const { routines } = this;
    (routines.apply ??= routines.ofUpdate<Needed<'apply'>>(routines.steps.apply()))(
      this.groups,
      inserted,
      removed,
    );
  }

  /** As `apply` for groups, but calls `before` just ahead of each input. */
  applyInTurn(inserted: Inputs, removed: Inputs, rows: Rows, before: Before): void {
    const { routines } = this;
    const apply = (routines.applyInTurn ??= routines.ofUpdate<Needed<'applyInTurn'>>(
      routines.steps.applyInTurn(),
    ));
    apply(this.groups, inserted, removed, rows, before);
  }

  /** As `apply` for groups, but calls `note` for each group that it has not yet been called for. */
  applyNoting(inserted: Inputs, removed: Inputs, note: Note): void {
    const { routines } = this;
    routines.applyNoting ??= routines.ofUpdate<Needed<'applyNoting'>>(routines.steps.applyNoting());
    routines.applyNoting(this.groups, inserted, removed, undefined, note);
  }

  /** Has `applyNoting` note each group once more. */
  noteAnew(): void {
    if (this.groups) this.groups.stamp += 1;
  }

  keyOf(input: Input): unknown {
    const { routines } = this;
    return (routines.keyOf ??= routines.ofInput<Needed<'keyOf'>>(routines.steps.key))(input);
  }

  /** Whether the input's row passes `having`. */
  passes(input: Input, inserted: boolean, key?: unknown): boolean {
    const { routines } = this;
    const passes = (routines.passes ??= routines.ofInput<Needed<'passes'>>(this.plan.having));
    return passes(input, this.groupOf(input, key), inserted);
  }

  /** Adds the input's row, with the aggregates as they stand, if it passes `having`. */
  produce(rows: EplEvent[], input: Input, inserted: boolean, key?: unknown): void {
    const { routines, plan } = this;
    routines.rowOf ??= routines.ofInput<Needed<'rowOf'>>(js`${plan.having} ? ${plan.row} : undefined`);
    const row = routines.rowOf(input, this.groupOf(input, key), inserted);
    if (row !== undefined) rows.push(row);
  }

  /** The row of a select of nothing but aggregates. */
  current(rows: EplEvent[], inserted: boolean): void {
    this.produce(rows, NO_INPUT, inserted);
  }

  snapshot(contents: () => Iterable<Input>, rows: EplEvent[]): void {
    const { shape, unbounded } = this.plan;
    if (shape === 'total') this.current(rows, true);
    else if (shape !== 'group') for (const input of contents()) this.produce(rows, input, true);
    else if (unbounded)
      for (const { input, key } of this.groups?.byKey.values() ?? [])
        this.produce(rows, input as Input, true, key);
    else {
      const seen = new Set<unknown>();
      for (const input of contents()) {
        const key = this.keyOf(input);
        if (seen.size < seen.add(key).size) this.produce(rows, input, true, key);
      }
    }
  }

  persist(archive: Archive): void {
    this.groups?.persist(archive);
  }

  private groupOf(input: Input, key: unknown): Group | undefined {
    const { groups } = this;
    return groups && (groups.total ?? groups.peek(key === undefined ? this.keyOf(input) : key, input));
  }
}

type Needed<Name extends keyof Routines> = NonNullable<Routines[Name]>;
