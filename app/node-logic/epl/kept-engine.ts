import v8 from 'node:v8';
import { fromTagged, toExactTagged } from '../../../lib/base/events/tagged';
import { InputError } from '../../../lib/base/input/input-error';
import type { Json } from '../../../lib/base/input/json';
import { weightOf } from '../../../lib/base/structures/weight';
import { paced } from '../../../lib/base/time/pace';
import type { Engine, EngineOptions, EngineState, StatePiece } from '../../../lib/subjects/epl/engine';
import type { NodeParts } from '../shared/define-node';
import { eplEngine } from '../shared/engines';
import type { Keeper, Saved } from '../shared/keep';
import type { Pace } from './far-ahead';
import type { EplSettings } from './settings';

/** The bytes of the steps that may wait for a save. Within these bounds, it depends on what a snapshot would cost. */
const UNSAVED_BYTES = { least: 2e6, most: Math.min(v8.getHeapStatistics().heap_size_limit / 16, 64e6) };
const STEPS_PER_RETAINED = 4;
/** Fewer steps than this are written as they are, which is easier on a disk than replacing the file. */
const FEW_STEPS = 1000;
const STEP_BYTES = 64;
const VALUE_BYTES = 16;

/** The first part of a snapshot. The engine's pieces follow, if it has started. */
interface Heading {
  query: string;
  clock: string;
  calendarOffset: number;
  pace: Pace;
}

/** What was done to the engine. Doing it again gives the same state. */
type Step =
  | [kind: 'start' | 'advance' | 'jump', time: number]
  | [kind: 'calendar', offset: number]
  | [kind: 'event', time: number, type: string, data: Json]
  | [kind: 'reset'];

type Part = Heading | StatePiece;
export type Listeners = Pick<EngineOptions, 'onRows' | 'onError' | 'onWarning'>;

export interface KeptEngineOptions {
  create(query: string, options: EngineOptions): Engine;
  listeners: Listeners;
  /** Is kept too, and is filled in place. */
  pace: Pace;
  restored(): void;
  closing(): void | Promise<void>;
}

/** A node's engine, which is kept as a snapshot and the steps since then. From those it can also be made again. */
export class KeptEngine {
  /** Undefined until it is started. */
  engine?: Engine;
  readonly keeper: Keeper<Step>;
  private unsaved: Step[] = [];
  private unsavedBytes = 0;
  /** Rows and errors of steps that are done again have gone out before. */
  private isRepeating = false;

  constructor(
    private readonly parts: NodeParts<EplSettings>,
    private readonly options: KeptEngineOptions,
  ) {
    this.keeper = parts.keepState<Part, Step>({
      keep: parts.settings.keep,
      plural: 'events',
      rewinds: true,
      restore: (saved) => this.restore(saved),
      snapshot: () => this.snapshot(),
      changes: () => this.takeUnsaved(),
      closing: () => options.closing(),
    });
  }

  /** For `rewind`. It holds until the next save. */
  get mark(): number {
    return this.unsaved.length;
  }

  /** Call `noteChanges` after some of these. */
  take(step: Exclude<Step, ['event', ...unknown[]]>): void {
    this.apply(step, this.parts.settings.query);
    this.note(step, 0);
  }

  send(type: string, data: object): void {
    const engine = this.engine as Engine;
    engine.send(type, data);
    if (this.parts.isHeadless) return;
    // A copy, as its sender may change it. Most events hold only texts and numbers, and those are quick to copy.
    const flatBytes = weightIfFlat(data);
    const copy = flatBytes ? { ...data } : toExactTagged(data);
    this.note(['event', engine.time, type, copy], flatBytes ?? weightOf(copy));
  }

  noteChanges(mark: number): void {
    const { keeper, unsavedBytes, mark: steps } = this;
    if (steps === mark) return;
    const retained = this.engine?.retained ?? 0;
    if (steps > Math.max(FEW_STEPS, retained)) keeper.reset();
    else keeper.changed();
    if (unsavedBytes > UNSAVED_BYTES[steps > STEPS_PER_RETAINED * retained ? 'least' : 'most'])
      keeper.checkpoint();
  }

  /** Makes the engine again as it was at `mark`, after work was cut off midway. Throws if that cannot be done. */
  async rewind(mark: number): Promise<void> {
    this.unsaved.length = mark;
    this.engine = undefined;
    const saved = this.keeper.lastSaved() as Saved<Part, Step> | undefined;
    if (saved) await this.load(saved);
    await this.repeat(paced(this.unsaved), this.parts.settings.query);
  }

  private note(step: Step, bytes: number): void {
    if (this.parts.isHeadless) return;
    this.unsaved.push(step);
    this.unsavedBytes += STEP_BYTES + bytes;
  }

  private takeUnsaved(): Step[] {
    const { unsaved } = this;
    [this.unsaved, this.unsavedBytes] = [[], 0];
    return unsaved;
  }

  private *snapshot(): Generator<Part> {
    const { query, clock } = this.parts.settings;
    this.takeUnsaved();
    yield { query, clock, calendarOffset: this.engine?.calendarOffset ?? 0, pace: this.options.pace };
    yield* this.engine?.savePieces() ?? [];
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
    this.engine = state && this.create(taker, { state, calendarOffset });
    if (first.done) return heading;
    await this.repeat([first.value], taker);
    await this.repeat({ [Symbol.asyncIterator]: () => steps }, taker);
    if (this.engine && taker !== query)
      this.engine = this.create(query, {
        state: this.engine.save(),
        calendarOffset: this.engine.calendarOffset,
      });
    return heading;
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
        return void (this.engine = this.create(query, { start: step[1] }));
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

  private create(query: string, from: Partial<EngineOptions>): Engine {
    const { onRows, onError, onWarning } = this.options.listeners;
    const engine = this.options.create(query, {
      ...from,
      onRows: (statement, inserted, removed) => this.isRepeating || onRows(statement, inserted, removed),
      onError: (...error) => this.isRepeating || onError?.(...error),
      onWarning: (...warning) => this.isRepeating || onWarning?.(...warning),
    });
    // The engine holds on to its options, and would keep the state twice.
    if (from.state) Object.assign(from.state, eplEngine().emptyState());
    return engine;
  }
}

function weightIfFlat(data: object): number | undefined {
  if (Symbol.iterator in data) return undefined;
  let bytes = STEP_BYTES;
  for (const name in data) {
    const value: unknown = Reflect.get(data, name);
    if (typeof value === 'string') bytes += value.length;
    else if (!Number.isFinite(value) && typeof value !== 'boolean' && value !== null) return undefined;
    bytes += VALUE_BYTES;
  }
  return bytes;
}
