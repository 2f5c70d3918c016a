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

/** Undefined for a select with no aggregates. */
export function openGroups(plan: Plan, level: Level, host: Host): Groups | undefined {
  if (plan.shape === 'plain') return undefined;
  return new Groups(host, level, plan.layout, isGrouped(plan), plan.hints);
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
  applyNoting?: (groups: Groups | undefined, inserted: Inputs, removed: Inputs) => void;
  applyNotingOne?: (groups: Groups | undefined, entering: Input, leaving: Input | undefined) => void;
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
      this.applyNotingOne =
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

  /** As `apply` for groups, but notes each group that has an input. It is not for groups that are reset or reclaimed. */
  applyNoting(inserted: Inputs, removed: Inputs): void {
    const { routines } = this;
    routines.applyNoting ??= routines.ofUpdate<Needed<'applyNoting'>>(routines.steps.applyNoting());
    routines.applyNoting(this.groups, inserted, removed);
  }

  applyNotingOne(entering: Input, leaving: Input | undefined): void {
    const { routines } = this;
    routines.applyNotingOne ??= generate<Needed<'applyNotingOne'>>(
      js`groups, entering, leaving`,
      new Steps(this.plan, routines.level, 'one').applyNoting(),
    );
    routines.applyNotingOne(this.groups, entering, leaving);
  }

  /** Adds a row for each group that has been noted. Unless it `keeps` them, they are noted anew from now on. */
  produceNoted(rows: EplEvent[], keeps: boolean): void {
    const groups = this.groups as Groups;
    for (const group of keeps ? groups.noted : groups.takeNoted())
      this.produceIn(group, rows, group.input as Input, true);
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

  lastPassing(inputs: Inputs, inserted: boolean): Input | undefined {
    for (let index = inputs.length - 1; index >= 0; index--)
      if (this.passes(inputs[index] as Input, inserted)) return inputs[index];
    return undefined;
  }

  /** Adds the input's row, with the aggregates as they stand, if it passes `having`. */
  produce(rows: EplEvent[], input: Input, inserted: boolean, key?: unknown): void {
    this.produceIn(this.groupOf(input, key), rows, input, inserted);
  }

  /** The row of a select of nothing but aggregates. */
  current(rows: EplEvent[], inserted: boolean): void {
    this.produce(rows, NO_INPUT, inserted);
  }

  snapshot(contents: () => Inputs, rows: EplEvent[]): void {
    const { shape, unbounded } = this.plan;
    if (shape === 'total') this.current(rows, true);
    else if (shape !== 'group') for (const input of contents()) this.produce(rows, input, true);
    else if (unbounded)
      for (const group of this.groups?.byKey.values() ?? [])
        this.produceIn(group, rows, group.input as Input, true);
    else {
      const groups = this.groups as Groups;
      const stamp = ++groups.stamp;
      // The keys of groups that have been reclaimed or reset.
      const lost = new Set<unknown>();
      for (const input of contents()) {
        const key = this.keyOf(input);
        const group = groups.byKey.get(key);
        if (group ? group.stamp === stamp : lost.size === lost.add(key).size) continue;
        if (group) group.stamp = stamp;
        this.produceIn(group ?? groups.peek(key, input), rows, input, true);
      }
    }
  }

  persist(archive: Archive): void {
    this.groups?.persist(archive);
  }

  private produceIn(group: Group | undefined, rows: EplEvent[], input: Input, inserted: boolean): void {
    const { routines, plan } = this;
    routines.rowOf ??= routines.ofInput<Needed<'rowOf'>>(js`${plan.having} ? ${plan.row} : undefined`);
    const row = routines.rowOf(input, group, inserted);
    if (row !== undefined) rows.push(row);
  }

  private groupOf(input: Input, key: unknown): Group | undefined {
    const { groups } = this;
    return groups && (groups.total ?? groups.peek(key === undefined ? this.keyOf(input) : key, input));
  }
}

type Needed<Name extends keyof Routines> = NonNullable<Routines[Name]>;
