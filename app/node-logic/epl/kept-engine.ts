import v8 from 'node:v8';
import { fromTagged } from '../../../lib/base/events/tagged';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import { atOnce, inTurns, paced } from '../../../lib/base/time/pace';
import type { Engine, EngineOptions, EngineState, StatePiece } from '../../../lib/subjects/epl/engine';
import type { NodeParts } from '../shared/define-node';
import { eplEngine } from '../shared/engines';
import type { Keeper, Saved } from '../shared/keep';
import { Checkpoint } from './checkpoint';
import type { Pace } from './far-ahead';
import type { EplSettings } from './settings';
import { StepLog, type PlainStep, type Step } from './step-log';

/** The bytes of the steps that may wait for a save. Within these bounds, it depends on what a snapshot would cost. */
const UNSAVED_BYTES = { least: 2e6, most: Math.min(v8.getHeapStatistics().heap_size_limit / 16, 64e6) };
const STEPS_PER_RETAINED = 4;
/** Fewer steps than this are written as they are, which is easier on a disk than replacing the file. */
const FEW_STEPS = 1000;

/** The first part of a snapshot. The engine's pieces follow, if it has started. */
interface Heading {
  query: string;
  clock: string;
  calendarOffset: number;
  pace: Pace;
}

type Part = Heading | StatePiece;

interface Snapshot {
  heading: Heading;
  pieces: Iterable<StatePiece>;
}

export type Listeners = Pick<EngineOptions, 'onRows' | 'onError' | 'onWarning'>;

export interface KeptEngineOptions {
  create(query: string, options: EngineOptions): Generator<void, Engine>;
  listeners: Listeners;
  /** Is kept too, and is filled in place. */
  pace: Pace;
  /** Whether its work can be cut off midway. Only then is `rewind` paid for. */
  rewinds: boolean;
  restored(): void;
  closing(): void | Promise<void>;
}

/** A node's engine, which is kept as a snapshot and the steps since then. From those it can also be made again. */
export class KeptEngine {
  /** Undefined until it is started. */
  engine?: Engine;
  readonly keeper: Keeper<Step>;
  /** Undefined while nothing would read it: the engine does not rewind, and a snapshot is the next thing saved. */
  private unsaved?: StepLog;
  /** If there is one, the steps go on from it, and not from the last save. */
  private checkpoint?: Snapshot;
  private isCheckpointDue = false;
  private hasChanged = false;
  /** Rows and errors of steps that are done again have gone out before. */
  private isRepeating = false;

  constructor(
    private readonly parts: NodeParts<EplSettings>,
    private readonly options: KeptEngineOptions,
  ) {
    this.unsaved = this.newLog();
    this.keeper = parts.keepState<Part, Step>({
      keep: parts.settings.keep,
      plural: 'events',
      rewinds: options.rewinds,
      restore: (saved) => this.restore(saved),
      snapshot: () => this.snapshot(),
      changes: () => this.takeUnsaved(),
      closing: () => options.closing(),
    });
  }

  /** For `rewind`. It holds until the next save. */
  get mark(): number {
    return this.unsaved?.size ?? 0;
  }

  /** Call `noteChanges` after some of these. */
  take(step: PlainStep): void {
    this.apply(step, this.parts.settings.query);
    this.unsaved?.add(step);
    this.hasChanged = true;
  }

  send(type: string, data: object): void {
    const engine = this.engine as Engine;
    const { mark } = this;
    this.unsaved?.addEvent(engine.time, type, data);
    try {
      engine.send(type, data);
    } catch (error) {
      this.unsaved?.cutTo(mark);
      throw error;
    }
    this.hasChanged = true;
  }

  noteChanges(): void {
    const { keeper, unsaved } = this;
    if (!this.hasChanged) return;
    this.hasChanged = false;
    if (!unsaved) return keeper.reset();
    const retained = this.engine?.retained ?? 0;
    const areMany = unsaved.size > Math.max(FEW_STEPS, retained);
    const areLarge =
      unsaved.bytes > UNSAVED_BYTES[unsaved.size > STEPS_PER_RETAINED * retained ? 'least' : 'most'];
    if (!areMany && !areLarge) return keeper.changed();
    keeper.reset();
    if (!this.options.rewinds) this.unsaved = undefined;
    else if (areLarge) this.checkpointSoon();
  }

  /** Makes the engine again as it was at `mark`, after work was cut off midway. Throws if that cannot be done. */
  async rewind(mark: number): Promise<void> {
    const { unsaved } = this;
    this.engine = undefined;
    if (!unsaved || !this.options.rewinds) throw new Error('its steps were not noted');
    unsaved.cutTo(mark);
    const { checkpoint } = this;
    const saved = checkpoint
      ? { parts: paced(partsOf(checkpoint)), changes: paced<Step>([]) }
      : (this.keeper.lastSaved() as Saved<Part, Step> | undefined);
    if (saved) await this.load(saved);
    await this.repeat(paced(unsaved), this.parts.settings.query);
  }

  /** Frees the steps, which have grown too large to wait for a save. */
  private checkpointSoon(): void {
    if (this.isCheckpointDue) return;
    this.isCheckpointDue = true;
    const take = async (): Promise<void> => {
      this.isCheckpointDue = false;
      this.checkpoint = this.unsaved = undefined;
      // The steps that the file lacks are gone.
      this.keeper.reset();
      const pieces = new Checkpoint();
      await inTurns(pieces.fill(this.engine?.savePieces() ?? []));
      [this.checkpoint, this.unsaved] = [{ heading: this.heading(), pieces }, this.newLog()];
    };
    this.keeper.runFirst(take).catch((error: unknown) => this.parts.node.error(messageOf(error), {}));
  }

  private takeUnsaved(): Iterable<Step> {
    const { unsaved = [] } = this;
    this.unsaved = this.newLog();
    return unsaved;
  }

  private newLog(): StepLog | undefined {
    const { isHeadless, settings } = this.parts;
    return !isHeadless && (settings.keep || this.options.rewinds) ? new StepLog() : undefined;
  }

  private *snapshot(): Generator<Part> {
    this.takeUnsaved();
    this.checkpoint = undefined;
    yield* partsOf({ heading: this.heading(), pieces: this.engine?.savePieces() ?? [] });
  }

  private heading(): Heading {
    const { query, clock } = this.parts.settings;
    return { query, clock, calendarOffset: this.engine?.calendarOffset ?? 0, pace: this.options.pace };
  }

  private async restore(saved: Saved<Part, Step> | undefined): Promise<void> {
    const { node, settings } = this.parts;
    this.engine = undefined;
    const heading = saved && (await this.load(saved));
    if (heading?.clock === settings.clock) Object.assign(this.options.pace, heading.pace);
    else if (heading) node.warn('the query starts afresh, as its clock has changed');
    const { startedAfresh = [], stopped = [] } = (this.engine as Engine | undefined) ?? {};
    if (startedAfresh.length > 0)
      node.warn(`starting afresh, after an edit or a stop at a limit: ${startedAfresh.join(', ')}`);
    if (stopped.length > 0) node.error(`still stopped at a limit: ${stopped.join(', ')}; send msg.reset`, {});
    this.options.restored();
  }

  private async load({ parts, changes }: Saved<Part, Step>): Promise<Heading | undefined> {
    const { addPiece, emptyState } = eplEngine();
    const { query, clock } = this.parts.settings;
    let heading: Heading | undefined;
    let state: EngineState | undefined;
    for await (const part of parts) {
      if (heading) state = addPiece(state ?? emptyState(), part as StatePiece);
      else heading = part as Heading;
    }
    if (typeof heading?.query !== 'string') throw new InputError('the file is not that of a query');
    if (heading.clock !== clock) return heading;
    const { calendarOffset } = heading;
    const steps = changes[Symbol.asyncIterator]();
    const first = await steps.next();
    // Steps go through the query that first took them, which may have been edited after a crash.
    const taker = first.done ? query : heading.query;
    this.engine = state && (await this.resume(taker, state, calendarOffset));
    if (first.done) return heading;
    await this.repeat([first.value], taker);
    await this.repeat({ [Symbol.asyncIterator]: () => steps }, taker);
    if (this.engine && taker !== query) await this.moveTo(query, this.engine);
    return heading;
  }

  private async moveTo(query: string, engine: Engine): Promise<void> {
    const { addPiece, emptyState } = eplEngine();
    const state = emptyState();
    for await (const piece of paced(engine.savePieces())) addPiece(state, piece);
    this.engine = await this.resume(query, state, engine.calendarOffset);
  }

  private async resume(query: string, state: EngineState, calendarOffset: number): Promise<Engine> {
    const steps = this.create(query, { state, calendarOffset });
    const engine = this.parts.isHeadless ? atOnce(steps) : await inTurns(steps);
    // The engine holds on to its options, and would keep the state twice.
    Object.assign(state, eplEngine().emptyState());
    return engine;
  }

  private async repeat(steps: AsyncIterable<Step> | Step[], query: string): Promise<void> {
    this.isRepeating = true;
    try {
      for await (const step of steps) this.apply(step, query);
    } finally {
      this.isRepeating = false;
    }
  }

  private apply(step: Step, query: string): void {
    const engine = this.engine as Engine;
    switch (step[0]) {
      case 'reset':
        return void (this.engine = undefined);
      case 'start':
        return void (this.engine = atOnce(this.create(query, { start: step[1] })));
      case 'calendar':
        return void (engine.calendarOffset = step[1]);
      case 'advance':
      case 'jump':
        return engine[step[0]](step[1]);
      case 'event':
        engine.advance(step[1]);
        return engine.send(step[2], fromTagged(step[3]));
    }
  }

  private create(query: string, from: Partial<EngineOptions>): Generator<void, Engine> {
    const { onRows, onError, onWarning } = this.options.listeners;
    return this.options.create(query, {
      ...from,
      onRows: (statement, inserted, removed) => this.isRepeating || onRows(statement, inserted, removed),
      onError: (...error) => this.isRepeating || onError?.(...error),
      onWarning: (...warning) => this.isRepeating || onWarning?.(...warning),
    });
  }
}

function* partsOf({ heading, pieces }: Snapshot): Generator<Part> {
  yield heading;
  yield* pieces;
}
