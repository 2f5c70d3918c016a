// A watched variant of a select runs beside it on the same events. Its rows go nowhere: they are only compared.
// A select acts on its module through its rows alone, so while they agree, the variant's own run would be this one.
import type { WatchedVariant } from '../engine';
import { CompileError } from '../errors';
import type { Frame } from '../expressions/scope';
import { sameType } from '../expressions/typing';
import { isSameRow } from '../values/records';
import type { EventTypes } from '../schemas';
import type { Statement } from '../syntax/statement-tree';
import type { EplEvent, EventType } from '../types';
import type { Alarm, CompiledFilter, Compiler, Listening } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import { Deployed, Instance, type Partition } from '../runtime/instance';

/** A watched variant that has differed this often is stopped. */
const MAX_CHANGES = 3;
// So is one that works or keeps this much more than its statement: it counts as changed, and might run away.
const EFFORT_FACTOR = 2;
const EFFORT_ALLOWANCE = 2000;

interface Effect {
  way: 'inserted' | 'removed' | 'routed' | 'error';
  row: EplEvent;
  partition: Partition | undefined;
}

/** A statement whose effects in the current step are noted. With a `watchedVariant`, it has no others. */
class Observed extends Deployed {
  readonly effects: Effect[] = [];
  readonly read = new Set<EventType>();
  /** The steps in which a timer of its own fired. */
  ticks = 0;
  lastTick = -1;

  constructor(
    { info, at }: Deployed,
    readonly group: VariantGroup,
    readonly watchedVariant?: WatchedVariant,
  ) {
    super(info, at);
  }

  override instanceIn(dispatcher: Dispatcher, partition: Partition): Instance {
    return new ObservedInstance(dispatcher, this, partition);
  }

  override adapt(compiler: Compiler): void {
    const { watchedVariant } = this;
    const { scope, eventType, router } = compiler;
    if (watchedVariant)
      scope.environment = { ...scope.environment, warn() {}, instrument: watchedVariant.instrument };
    compiler.eventType = (name) => {
      const type = eventType(name);
      this.read.add(type);
      return type;
    };
    compiler.router = (type) => {
      const route = watchedVariant ? undefined : router(type);
      return (row) => {
        this.note('routed', row);
        route?.(row);
      };
    };
  }

  override reports(message: string): boolean {
    this.note('error', { message });
    return !this.watchedVariant;
  }

  /** To be called once it is compiled. */
  tap(): void {
    const { compiled, watchedVariant } = this;
    this.compiled = compiled && {
      open: (host, emit) =>
        compiled.open(host, (inserted, removed) => {
          for (const row of inserted) this.note('inserted', row);
          for (const row of removed) this.note('removed', row);
          if (!watchedVariant) emit(inserted, removed);
        }),
    };
  }

  stop(): void {
    this.halt();
    this.locals.length = this.effects.length = 0;
  }

  private note(way: Effect['way'], row: EplEvent): void {
    const { watchedVariants } = this.group;
    this.effects.push({ way, row, partition: watchedVariants.dispatcher.current?.partition });
    watchedVariants.stirred.add(this.group);
  }
}

class ObservedInstance extends Instance {
  constructor(
    dispatcher: Dispatcher,
    override readonly statement: Observed,
    partition: Partition,
  ) {
    super(dispatcher, statement, partition);
  }

  override subscribe(
    filter: CompiledFilter,
    frame: Frame,
    listener: (event: EplEvent) => void,
    early?: boolean,
  ): Listening {
    const { watchedVariant, group } = this.statement;
    if (!watchedVariant) return super.subscribe(filter, frame, listener, early);
    const counted = (event: EplEvent): void => {
      watchedVariant.woken += 1;
      if (watchedVariant.done) group.watchedVariants.stirred.add(group);
      listener(event);
    };
    return super.subscribe(filter, frame, counted, early);
  }

  override schedule(time: number, callback: () => void, turn?: number): Alarm {
    const { statement } = this;
    const { group, watchedVariant } = statement;
    const counted = (): void => {
      if (statement.lastTick !== group.watchedVariants.step) statement.ticks += 1;
      statement.lastTick = group.watchedVariants.step;
      if (watchedVariant) watchedVariant.woken += 1;
      group.checkEffort(statement, statement.ticks, group.lead.ticks);
      callback();
    };
    return super.schedule(time, counted, turn);
  }

  override retain(count: number): void {
    super.retain(count);
    const { statement } = this;
    const { group, watchedVariant, retained } = statement;
    if (!watchedVariant || !this.alive) return;
    this.dispatcher.capacity.retained -= count;
    if (count <= 0) return;
    group.watchedVariants.mostRetained = Math.max(group.watchedVariants.mostRetained, retained);
    group.checkEffort(statement, retained, group.lead.retained);
  }
}

/** A statement and its watched variants. */
class VariantGroup {
  readonly lead: Observed;
  running: Observed[] = [];

  constructor(
    readonly watchedVariants: VariantRunner,
    original: Deployed,
    readonly wanted: readonly WatchedVariant[],
  ) {
    this.lead = new Observed(original, this);
  }

  checkEffort({ watchedVariant }: Observed, own: number, leads: number): void {
    if (watchedVariant && own > EFFORT_FACTOR * leads + EFFORT_ALLOWANCE) this.giveUp(watchedVariant);
  }

  giveUp(watchedVariant: WatchedVariant): void {
    watchedVariant.changed ||= 1;
    watchedVariant.done = true;
    this.watchedVariants.stirred.add(this);
  }

  compare(): void {
    const expected = this.lead.effects;
    let stopped = false;
    for (const observed of this.running) {
      const { effects } = observed;
      const watchedVariant = observed.watchedVariant as WatchedVariant;
      if (!areSame(expected, effects) && ++watchedVariant.changed >= MAX_CHANGES) watchedVariant.done = true;
      if (effects.length > 0) effects.length = 0;
      if (watchedVariant.done) observed.stop();
      stopped ||= watchedVariant.done;
    }
    expected.length = 0;
    if (stopped) this.running = this.running.filter(({ watchedVariant }) => !watchedVariant?.done);
  }
}

function areSame(expected: Effect[], actual: Effect[]): boolean {
  if (expected.length !== actual.length) return false;
  return expected.every(({ way, row, partition }, index) => {
    const other = actual[index] as Effect;
    return way === other.way && partition === other.partition && isSameRow(row, other.row);
  });
}

/** The watched variants of one engine. A step ends each time that rows are delivered. */
export class VariantRunner {
  readonly stirred = new Set<VariantGroup>();
  step = 0;
  mostRetained = 0;
  private readonly groups = new Map<Deployed, VariantGroup>();

  constructor(
    readonly dispatcher: Dispatcher,
    private readonly wanted: ReadonlyMap<number, readonly WatchedVariant[]>,
    private readonly maxRetained: number,
  ) {}

  /** What stands for the statement at `index`. */
  cast(index: number, original: Deployed): Deployed {
    const wanted = this.wanted.get(index);
    if (!wanted) return original;
    const group = new VariantGroup(this, original, wanted);
    this.groups.set(group.lead, group);
    return group.lead;
  }

  /** Compiles the watched variants of a statement that has just been compiled. `defined` is the stream that it gave a type. */
  compile(
    deployed: Deployed,
    defined: EventType | undefined,
    types: EventTypes,
    compile: (statement: Statement, deployed: Deployed) => void,
  ): void {
    const group = this.groups.get(deployed);
    group?.lead.tap();
    for (const [index, watchedVariant] of group?.wanted.entries() ?? []) {
      const observed = new Observed(deployed, group as VariantGroup, watchedVariant);
      const scratch = `\`${defined?.name} ${index}`;
      try {
        compile(
          defined ? insertingInto(scratch, watchedVariant.statement) : watchedVariant.statement,
          observed,
        );
        watchedVariant.runs = !defined || isSameShape(defined, types.get(scratch));
        // With no schema, it is the first reader that opens a type.
        watchedVariant.runs &&= [...(group as VariantGroup).lead.read].every(
          (type) => !type.open || observed.read.has(type),
        );
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
      }
      observed.tap();
      if (watchedVariant.runs) group?.running.push(observed);
      else observed.stop();
    }
  }

  /** A statement's watched variants, which get its turn. */
  following(deployed: Deployed): Deployed[] {
    const { place, ranksIn } = deployed;
    return (this.groups.get(deployed)?.running ?? []).map((watchedVariant) =>
      Object.assign(watchedVariant, { place, ranksIn }),
    );
  }

  endStep(): void {
    this.step += 1;
    // At the limit, what one statement keeps decides whether others get their events.
    if (this.dispatcher.capacity.retained + this.mostRetained >= this.maxRetained) {
      for (const group of this.groups.values())
        for (const { watchedVariant } of group.running) group.giveUp(watchedVariant as WatchedVariant);
    }
    if (this.stirred.size === 0) return;
    for (const group of this.stirred) group.compare();
    this.stirred.clear();
  }
}

function insertingInto(text: string, statement: Statement): Statement {
  if (statement.kind !== 'select' || !statement.select.insertInto) return statement;
  const { select } = statement;
  const { insertInto } = statement.select;
  return {
    ...statement,
    select: { ...select, insertInto: { ...insertInto, target: { ...insertInto.target, text } } },
  };
}

function isSameShape(one: EventType, other: EventType | undefined): boolean {
  if (one.open !== other?.open || one.properties.size !== other.properties.size) return false;
  const others = [...other.properties];
  return [...one.properties].every(([name, type], index) => {
    const [otherName, otherType] = others[index] ?? [];
    return name === otherName && otherType !== undefined && sameType(type, otherType);
  });
}
