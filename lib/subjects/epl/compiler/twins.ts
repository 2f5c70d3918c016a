// A twin is a variant of a select that runs beside it on the same events. Its rows go nowhere: they are only compared.
// A select acts on its module through its rows alone, so while they agree, the variant's own run would be this one.
import type { Twin } from '../engine';
import { CompileError } from '../errors';
import type { Frame } from '../expressions/scope';
import { sameType } from '../expressions/typing';
import { isSameRow } from '../values/records';
import type { EventTypes } from '../schemas';
import type { Statement } from '../syntax/statement-tree';
import type { EplEvent, EventType } from '../types';
import type { CompiledFilter, Compiler, Handle } from '../runtime/contracts';
import type { Dispatcher } from '../runtime/dispatcher';
import { Deployed, Instance, type Partition } from '../runtime/instance';

/** A twin that has differed this often is stopped. */
const MAX_CHANGES = 3;
// So is one that works or keeps this much more than its statement: it counts as changed, and might run away.
const EFFORT_FACTOR = 2;
const EFFORT_ALLOWANCE = 2000;

interface Effect {
  way: 'inserted' | 'removed' | 'routed' | 'error';
  row: EplEvent;
  partition: Partition | undefined;
}

/** A statement whose effects in the current step are noted. With a `twin`, it has no others. */
class Observed extends Deployed {
  readonly effects: Effect[] = [];
  readonly instances = new Set<Instance>();
  readonly read = new Set<EventType>();
  /** The steps in which a timer of its own fired. */
  ticks = 0;
  lastTick = -1;

  constructor(
    { info, at }: Deployed,
    readonly group: VariantGroup,
    readonly twin?: Twin,
  ) {
    super(info, at);
  }

  override instanceIn(dispatcher: Dispatcher, partition: Partition): Instance {
    return new ObservedInstance(dispatcher, this, partition);
  }

  override adapt(compiler: Compiler): void {
    const { twin } = this;
    const { scope, eventType, router } = compiler;
    if (twin) scope.environment = { ...scope.environment, warn() {}, instrument: twin.instrument };
    compiler.eventType = (name) => {
      const type = eventType(name);
      this.read.add(type);
      return type;
    };
    compiler.router = (type) => {
      const route = twin ? undefined : router(type);
      return (row) => {
        this.note('routed', row);
        route?.(row);
      };
    };
  }

  override reports(message: string): boolean {
    this.note('error', { message });
    return !this.twin;
  }

  /** To be called once it is compiled. */
  tap(): void {
    const { compiled, twin } = this;
    this.compiled = compiled && {
      open: (host, emit) =>
        compiled.open(host, (inserted, removed) => {
          for (const row of inserted) this.note('inserted', row);
          for (const row of removed) this.note('removed', row);
          if (!twin) emit(inserted, removed);
        }),
    };
  }

  stop(): void {
    for (const instance of this.instances) instance.close();
    this.compiled = undefined;
    this.locals.length = this.effects.length = 0;
  }

  private note(way: Effect['way'], row: EplEvent): void {
    const { twins } = this.group;
    this.effects.push({ way, row, partition: twins.dispatcher.current?.partition });
    twins.stirred.add(this.group);
  }
}

class ObservedInstance extends Instance {
  constructor(
    dispatcher: Dispatcher,
    override readonly statement: Observed,
    partition: Partition,
  ) {
    super(dispatcher, statement, partition);
    if (statement.twin && statement.compiled) statement.instances.add(this);
  }

  override close(): void {
    super.close();
    this.statement.instances.delete(this);
  }

  override subscribe(
    filter: CompiledFilter,
    frame: Frame,
    listener: (event: EplEvent) => void,
    early?: boolean,
  ): Handle {
    const { twin, group } = this.statement;
    if (!twin) return super.subscribe(filter, frame, listener, early);
    const counted = (event: EplEvent): void => {
      twin.woken += 1;
      if (twin.done) group.twins.stirred.add(group);
      listener(event);
    };
    return super.subscribe(filter, frame, counted, early);
  }

  override schedule(time: number, callback: () => void, turn?: number): Handle {
    const { statement } = this;
    const { group, twin } = statement;
    const counted = (): void => {
      if (statement.lastTick !== group.twins.step) statement.ticks += 1;
      statement.lastTick = group.twins.step;
      if (twin) twin.woken += 1;
      group.checkEffort(statement, statement.ticks, group.lead.ticks);
      callback();
    };
    return super.schedule(time, counted, turn);
  }

  override retain(count: number): void {
    super.retain(count);
    const { statement } = this;
    const { group, twin, retained } = statement;
    if (!twin || !this.alive) return;
    this.dispatcher.retained -= count;
    if (count <= 0) return;
    group.twins.mostRetained = Math.max(group.twins.mostRetained, retained);
    group.checkEffort(statement, retained, group.lead.retained);
  }
}

/** A statement and its twins. */
class VariantGroup {
  readonly lead: Observed;
  running: Observed[] = [];

  constructor(
    readonly twins: Twins,
    original: Deployed,
    readonly wanted: readonly Twin[],
  ) {
    this.lead = new Observed(original, this);
  }

  checkEffort({ twin }: Observed, own: number, leads: number): void {
    if (twin && own > EFFORT_FACTOR * leads + EFFORT_ALLOWANCE) this.giveUp(twin);
  }

  giveUp(twin: Twin): void {
    twin.changed ||= 1;
    twin.done = true;
    this.twins.stirred.add(this);
  }

  compare(): void {
    const expected = this.lead.effects;
    let stopped = false;
    for (const observed of this.running) {
      const { effects } = observed;
      const twin = observed.twin as Twin;
      if (!areSame(expected, effects) && ++twin.changed >= MAX_CHANGES) twin.done = true;
      if (effects.length > 0) effects.length = 0;
      if (twin.done) observed.stop();
      stopped ||= twin.done;
    }
    expected.length = 0;
    if (stopped) this.running = this.running.filter(({ twin }) => !twin?.done);
  }
}

function areSame(expected: Effect[], actual: Effect[]): boolean {
  if (expected.length !== actual.length) return false;
  return expected.every(({ way, row, partition }, index) => {
    const other = actual[index] as Effect;
    return way === other.way && partition === other.partition && isSameRow(row, other.row);
  });
}

/** The twins of one engine. A step ends each time that rows are delivered. */
export class Twins {
  readonly stirred = new Set<VariantGroup>();
  step = 0;
  mostRetained = 0;
  private readonly groups = new Map<Deployed, VariantGroup>();

  constructor(
    readonly dispatcher: Dispatcher,
    private readonly wanted: ReadonlyMap<number, readonly Twin[]>,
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

  /** Compiles the twins of a statement that has just been compiled. `defined` is the stream that it gave a type. */
  compile(
    deployed: Deployed,
    defined: EventType | undefined,
    types: EventTypes,
    compile: (statement: Statement, deployed: Deployed) => void,
  ): void {
    const group = this.groups.get(deployed);
    group?.lead.tap();
    for (const [index, twin] of group?.wanted.entries() ?? []) {
      const observed = new Observed(deployed, group as VariantGroup, twin);
      const scratch = `\`${defined?.name} ${index}`;
      try {
        compile(defined ? insertingInto(scratch, twin.statement) : twin.statement, observed);
        twin.runs = !defined || isSameShape(defined, types.get(scratch));
        // With no schema, it is the first reader that opens a type.
        twin.runs &&= [...(group as VariantGroup).lead.read].every(
          (type) => !type.open || observed.read.has(type),
        );
      } catch (error) {
        if (!(error instanceof CompileError)) throw error;
      }
      observed.tap();
      if (twin.runs) group?.running.push(observed);
      else observed.stop();
    }
  }

  /** A statement's twins, which get its turn. */
  following(deployed: Deployed): Deployed[] {
    const { place, ranksIn } = deployed;
    return (this.groups.get(deployed)?.running ?? []).map((twin) => Object.assign(twin, { place, ranksIn }));
  }

  endStep(): void {
    this.step += 1;
    // At the limit, what one statement keeps decides whether others get their events.
    if (this.dispatcher.retained + this.mostRetained >= this.maxRetained) {
      for (const group of this.groups.values())
        for (const { twin } of group.running) group.giveUp(twin as Twin);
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
