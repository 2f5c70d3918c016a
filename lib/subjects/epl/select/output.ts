import { CompileError } from '../errors';
import type { Input } from './layout';
import type { Compiler, Host, Update } from '../runtime/contracts';
import type { Output, Select } from '../syntax/statement-tree';
import { type Collector, createCollector, processAll } from './collectors';
import { compileAfter, compileOutputCondition, type Clock, type Condition, type Trigger } from './conditions';
import { firstPerGroup } from './first-per-group';
import type { Plan } from './plan';
import { type Inputs, noRows, Processor, Routines, type Rows } from './processors';
import { type Archive, persistNothing, type Stateful } from '../state/archive';

/** Stands between a statement's source and its listeners, in one partition. */
export interface Outlet extends Stateful {
  update: Update<Input>;
  /** Its partition ends. */
  terminate?(): void;
  cancel?(): void;
}

export interface Wiring {
  host: Host;
  clock: Clock;
  deliver(rows: Rows): void;
  contents(): readonly Input[];
}

interface Parts extends Wiring {
  plan: Plan;
  select: Select;
  processors: Processor[];
  condition: Condition;
  begun(inserted: number): boolean;
}

export function compileOutput(
  select: Select,
  output: Output,
  plan: Plan,
  compiler: Compiler,
): (wiring: Wiring) => Outlet {
  if (output.whenTerminated && compiler.context === undefined) {
    throw new CompileError('output when terminated needs a context', output);
  }
  const condition = compileOutputCondition(output, compiler);
  const after = compileAfter(output.after, compiler.scope);
  const open = outletFor(output, plan);
  const levels = plan.levels.map((level) => new Routines(plan, level));
  // No spreads, as they are slow, and a context may open a partition for every few events.
  return ({ host, clock, deliver, contents }) => {
    const processors = levels.map((routines) => new Processor(routines, host));
    const delay = after(host);
    const outlet = open({
      host,
      clock,
      deliver,
      contents,
      plan,
      select,
      processors,
      condition,
      begun: delay.isOver,
    });
    return {
      update: outlet.update,
      cancel: outlet.cancel,
      terminate: output.whenTerminated ? outlet.terminate : undefined,
      persist: (archive) => persistAll([...processors, delay, outlet])(archive),
    };
  };
}

function persistAll(parts: Stateful[]): Stateful['persist'] {
  return (archive) => parts.forEach((part) => part.persist(archive));
}

function outletFor(output: Output, plan: Plan): (parts: Parts) => Outlet {
  const { rows } = output;
  if (!output.when && !output.whenTerminated) return delayed;
  if (rows === 'snapshot') return snapshots;
  if (rows !== 'first') return (parts) => batched(parts, rows);
  return plan.shape === 'group' || plan.shape === 'grouped-event' ? firstOfGroups : first;
}

/** `output after`, with nothing more. */
function delayed({ processors, begun, deliver }: Parts): Outlet {
  return {
    persist: persistNothing,
    update(inserted, removed) {
      const rows = processAll(processors, inserted, removed);
      if (begun(rows.inserted.length)) deliver(rows);
    },
  };
}

function snapshots({ plan, clock, processors, condition, begun, deliver, contents }: Parts): Outlet {
  const output = (): void => {
    const rows = noRows();
    const counted = plan.recounts ? contents() : undefined;
    for (const processor of processors) {
      if (counted) processor.apply(counted, []);
      processor.snapshot(contents, rows.inserted);
      if (counted) processor.apply([], counted);
    }
    deliver(rows);
  };
  const trigger = condition.trigger(clock, output);
  return outletOf(trigger, output, [], (inserted, removed) => {
    for (const processor of processors) processor.apply(inserted, removed);
    if (begun(inserted.length)) trigger.count(inserted.length, removed.length);
  });
}

function first({ clock, select, processors, condition, begun, deliver }: Parts): Outlet {
  let silent = false;
  const trigger = condition.trigger(clock, () => (silent = false));
  const persist = (archive: Archive): void => {
    silent = archive.value(silent);
  };
  return outletOf(
    trigger,
    () => undefined,
    [{ persist }],
    (inserted, removed) => {
      if (!begun(inserted.length)) return;
      if (silent) for (const processor of processors) processor.apply(inserted, removed);
      else {
        const rows = processAll(processors, inserted, removed);
        const shown =
          (select.streams === 'rstream' ? 0 : rows.inserted.length) +
          (select.streams === 'istream' ? 0 : rows.removed.length);
        if (shown === 0) return;
        silent = true;
        deliver(rows);
      }
      trigger.count(inserted.length, removed.length);
    },
  );
}

function firstOfGroups(parts: Parts): Outlet {
  const { host, select, processors, condition, begun } = parts;
  const collectors = processors.map((processor) =>
    firstPerGroup(processor, host, select.having !== undefined, () => condition.gate(host)),
  );
  const batch = new Batch(parts, collectors, true);
  return {
    persist: persistAll([batch]),
    update(inserted, removed) {
      const hasBegun = begun(inserted.length);
      if (hasBegun && batch.isEmpty) {
        const rows = noRows();
        for (const collector of collectors) {
          collector.update(inserted, removed, rows);
          collector.flush(rows);
        }
        if (rows.inserted.length + rows.removed.length > 0) parts.deliver(rows);
        return;
      }
      batch.add(inserted, removed);
      if (hasBegun) batch.output();
    },
  };
}

function batched(parts: Parts, which: 'default' | 'all' | 'last'): Outlet {
  const { host, clock, plan, select, processors, condition, begun } = parts;
  const sorted = select.orderBy.length > 0 || plan.hints.buffersOutput;
  const plain = plan.shape === 'plain';
  const collectors = processors.map((processor) => createCollector(which, processor, { plan, host, sorted }));
  // Esper computes these rows when they are output, which shows in variables, subqueries and the time.
  const buffers = which === 'default' || (sorted && !(plain && which === 'last'));
  const lazy = buffers || (plain && which === 'all');
  const batch = new Batch(parts, collectors, lazy, which !== 'default');
  const output = (): void => batch.output();
  const trigger = condition.trigger(clock, output);
  const update: Update<Input> = (inserted, removed) => {
    const counts = begun(inserted.length);
    if (counts || !(plain && buffers)) batch.add(inserted, removed);
    if (counts) trigger.count(inserted.length, removed.length);
  };
  const collectOne = lazy || collectors.length > 1 ? undefined : collectors[0]?.updateOne;
  if (collectOne) {
    update.one = (entering, leaving) => {
      const counts = begun(1);
      collectOne(entering, leaving);
      if (counts) trigger.count(1, leaving === undefined ? 0 : 1);
    };
  }
  return outletOf(trigger, output, [batch], update);
}

function outletOf(
  trigger: Trigger,
  lastOutput: () => void,
  parts: Stateful[],
  update: Update<Input>,
): Outlet {
  const terminate = (): void => (trigger.end ? trigger.end(lastOutput) : lastOutput());
  return { update, terminate, persist: persistAll([trigger, ...parts]), cancel: () => trigger.cancel() };
}

/** What has come since the last output: updates if it is `lazy`, and otherwise what the collectors made of them. */
class Batch {
  private updates: [Inputs, Inputs][] = [];
  /** One for all the levels of a rollup, or one for each if they are kept `apart`. */
  private rows: Rows[];
  private retained = 0;

  constructor(
    private readonly wiring: Wiring,
    private readonly collectors: Collector[],
    private readonly lazy: boolean,
    private readonly apart = false,
  ) {
    this.rows = this.freshRows();
  }

  get isEmpty(): boolean {
    return this.updates.length === 0;
  }

  add(inserted: Inputs, removed: Inputs): void {
    if (this.lazy) {
      this.updates.push([inserted, removed]);
      this.keep(this.retained + (inserted.length + removed.length || 1));
      return;
    }
    this.collect(inserted, removed, this.rows);
    let count = 0;
    for (const rows of this.rows) count += rows.inserted.length + rows.removed.length;
    this.keep(count);
  }

  output(): void {
    const { updates, rows, collectors } = this;
    this.updates = [];
    this.rows = this.freshRows();
    this.keep(0);
    for (const [inserted, removed] of updates) this.collect(inserted, removed, rows);
    collectors.forEach((collector, level) => collector.flush(rows[level] ?? (rows[0] as Rows)));
    this.wiring.deliver(
      rows.reduce((all, more) => ({
        inserted: all.inserted.concat(more.inserted),
        removed: all.removed.concat(more.removed),
      })),
    );
  }

  private freshRows(): Rows[] {
    return this.apart ? this.collectors.map(noRows) : [noRows()];
  }

  private collect(inserted: Inputs, removed: Inputs, rows: Rows[]): void {
    const { collectors, apart } = this;
    for (let level = 0; level < collectors.length; level++)
      collectors[level]?.update(inserted, removed, rows[apart ? level : 0] as Rows);
  }

  persist(archive: Archive): void {
    this.updates = archive.value(this.updates);
    this.rows = archive.value(this.rows);
    this.retained = archive.value(this.retained);
    for (const collector of this.collectors) collector.persist(archive);
  }

  private keep(count: number): void {
    if (count === this.retained) return;
    this.wiring.host.retain(count - this.retained);
    this.retained = count;
  }
}
