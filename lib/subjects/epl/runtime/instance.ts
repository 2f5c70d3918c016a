import type { StatementInfo } from '../engine';
import type { Frame } from '../expressions/scope';
import type { Span } from '../../../base/text/splice';
import type { EplEvent } from '../types';
import type {
  Alarm,
  CompiledFilter,
  CompiledStatement,
  Compiler,
  Host,
  Listening,
  Part,
  Update,
} from './contracts';
import type { Dispatcher } from './dispatcher';
import { Subscription } from './filter-index';
import type { Archive } from '../state/archive';

/** Of the instances that take the same event, or whose timers are due together, the lowest goes first. */
export interface Ranks {
  eventRank: number;
  timerRank: number;
}

/** A statement, with what all its partitions share. */
export class Deployed {
  compiled: CompiledStatement | undefined = undefined;
  readonly locals: ((host: Host) => Part)[] = [];
  /** Those that are open, by the id of their partition. */
  readonly instances = new Map<number, Instance>();
  joinsLate = false;
  /** At a limit. */
  stopped = false;
  /** By priority, and then as written. */
  place = 0;
  ranksIn: (partition: number) => Ranks = () => ({ eventRank: 0, timerRank: 0 });
  /** `@Drop`: an event that it takes goes to no later statement. */
  drops = false;
  retained = 0;
  emit: Update<EplEvent> | undefined = undefined;
  /** Its rows since the listener was last called. */
  inserted: readonly EplEvent[] | undefined = undefined;
  removed: readonly EplEvent[] = [];
  /** Whether those lists are copies, to which more can be added. */
  merged = false;
  /** The next statement that has such rows. */
  nextWaiting: Deployed | undefined = undefined;

  constructor(
    readonly info: StatementInfo,
    readonly at: Span,
  ) {}

  /** Lets go of everything, for good, and gives no last rows. */
  halt(): void {
    this.stopped = true;
    this.compiled = undefined;
    for (const instance of this.instances.values()) instance.discard();
  }

  /** These three are where variant-runner.ts steps in. */
  adapt?(compiler: Compiler): void;
  reports?(error: string): boolean;
  instanceIn(dispatcher: Dispatcher, partition: Partition): Instance {
    return new Instance(dispatcher, this, partition);
  }
}

/** The id of the partition that holds the statements of no context. */
export const NO_PARTITION = -1;

export interface Partition {
  id: number;
  /** What `context.x` reads. */
  properties: EplEvent;
  /** Narrows a filter to this partition's events. */
  narrow?(filter: CompiledFilter): CompiledFilter;
}

/** A statement in one partition. */
export class Instance implements Host {
  readonly states: Part[] = [];
  serial: number;
  readonly eventRank: number;
  readonly timerRank: number;
  alive = true;
  /** What `afterBatch` has been given. */
  closing: (() => void) | undefined = undefined;
  closingAfter: (() => void)[] | undefined = undefined;
  private retained = 0;
  private turns = 0;
  private subscriptions = 0;
  private running: ReturnType<CompiledStatement['open']> | undefined = undefined;
  private earlyHost: Host | undefined = undefined;

  constructor(
    readonly dispatcher: Dispatcher,
    readonly statement: Deployed,
    readonly partition: Partition,
  ) {
    this.serial = dispatcher.serial++;
    ({ eventRank: this.eventRank, timerRank: this.timerRank } = statement.ranksIn(partition.id));
  }

  open(): void {
    const { dispatcher, statement } = this;
    if (statement.stopped) return;
    statement.instances.set(this.partition.id, this);
    dispatcher.within(this, () => {
      this.openLocals();
      // Subqueries have to be open first, but their timers come after those of the statement's own streams.
      const { turns } = this;
      this.turns = Number.MIN_SAFE_INTEGER;
      this.running = statement.compiled?.open(this, (statement.emit ??= emitterOf(statement, dispatcher)));
      this.turns = turns;
    });
  }

  openLocals(): void {
    for (const local of this.statement.locals) this.states.push(local(this));
  }

  /** Its partition ends. */
  close(): void {
    this.dispatcher.within(this, () => this.running?.terminate?.());
    this.discard();
  }

  discard(): void {
    this.dispatcher.within(this, () => {
      this.running?.cancel();
      for (const state of this.states) state.cancel();
    });
    this.retain(-this.retained);
    this.alive = false;
    if (this.statement.instances.get(this.partition.id) === this)
      this.statement.instances.delete(this.partition.id);
  }

  /** `more` is a part that was opened on it from outside. */
  persist(archive: Archive, more: Part | undefined = this.running): void {
    const { dispatcher } = this;
    const { current } = dispatcher;
    dispatcher.current = this;
    // One that failed as it opened has nothing to keep.
    if (archive.value(more !== undefined)) {
      for (const state of this.states) state.persist(archive);
      more?.persist(archive);
    } else if (archive.loading) more?.cancel();
    this.serial = archive.value(this.serial);
    this.turns = archive.value(this.turns);
    this.subscriptions = archive.value(this.subscriptions);
    const retained = archive.value(this.retained);
    if (archive.loading) {
      this.retain(retained - this.retained);
      dispatcher.serial = Math.max(dispatcher.serial, this.serial + 1);
    }
    dispatcher.current = current;
  }

  get joinsLate(): boolean {
    return this.statement.joinsLate;
  }

  now(): number {
    return this.dispatcher.time;
  }

  subscribe(
    filter: CompiledFilter,
    frame: Frame,
    listener: (event: EplEvent) => void,
    early = false,
  ): Listening {
    const narrowed = this.partition.narrow ? this.partition.narrow(filter) : filter;
    // A pattern may yet change its frame.
    const own = narrowed.rest ? frame.slice() : frame;
    const subscription = new Subscription(this.subscriptions++, this, early, narrowed, own, listener);
    this.dispatcher.index.add(subscription);
    return subscription;
  }

  schedule(time: number, callback: () => void, turn = this.takeTurn()): Alarm {
    return this.dispatcher.scheduler.add(time, turn, this, callback);
  }

  takeTurn(): number {
    return this.turns++;
  }

  afterBatch(callback: () => void): void {
    if (this.closing === undefined) this.closing = callback;
    else (this.closingAfter ??= []).push(callback);
  }

  retain(count: number): void {
    if (!this.alive) return;
    this.retained += count;
    this.statement.retained += count;
    this.dispatcher.capacity.retained += count;
  }

  defer(callback: () => void): void {
    this.dispatcher.defer(this, callback);
  }

  get maxRows(): number {
    return this.dispatcher.capacity.maxRows;
  }

  get early(): Host {
    this.earlyHost ??= new EarlyHost(this);
    return this.earlyHost;
  }
}

function emitterOf(statement: Deployed, dispatcher: Dispatcher): Update<EplEvent> {
  const { outbox } = dispatcher;
  return (inserted, removed) => {
    if (!dispatcher.restoring) outbox.add(statement, inserted, removed);
  };
}

class EarlyHost implements Host {
  readonly partition: Partition;
  readonly early = this;

  constructor(private readonly instance: Instance) {
    this.partition = instance.partition;
  }

  get maxRows(): number {
    return this.instance.maxRows;
  }

  get joinsLate(): boolean {
    return this.instance.joinsLate;
  }

  now(): number {
    return this.instance.now();
  }

  subscribe(filter: CompiledFilter, frame: Frame, listener: (event: EplEvent) => void): Listening {
    return this.instance.subscribe(filter, frame, listener, true);
  }

  schedule(time: number, callback: () => void, turn?: number): Alarm {
    return this.instance.schedule(time, callback, turn);
  }

  takeTurn(): number {
    return this.instance.takeTurn();
  }

  afterBatch(callback: () => void): void {
    this.instance.afterBatch(callback);
  }

  retain(count: number): void {
    this.instance.retain(count);
  }

  defer(callback: () => void): void {
    this.instance.dispatcher.defer(this.instance, callback, true);
  }
}
