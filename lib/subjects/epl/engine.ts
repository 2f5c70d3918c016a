import type { Statement } from './syntax/statement-tree';
import type { Environment } from './expressions/scope';
import type { Place } from '../../base/input/input-error';
import type { EplEvent } from './types';
import type { EngineState, StatePiece } from './state/format';

export type { EngineState, StatePiece };

export interface StatementInfo {
  /** Its `@name`, else `statement-N`, counting all statements from 1. */
  name: string;
  /** Whether it gives rows, as a schema does not. */
  hasOutput: boolean;
  /** The stream that it inserts into. */
  insertsInto?: string;
}

export interface EngineOptions {
  /** The clock at the start, in epoch milliseconds. The default is 0. */
  start?: number;
  /** Hears each delivery of each statement. The rows may be kept, but not changed. */
  onRows(statement: StatementInfo, inserted: readonly EplEvent[], removed: readonly EplEvent[]): void;
  /** A statement failed on an event, or passed a limit. The engine goes on. */
  onError?(message: string, place: Place | undefined, statement: StatementInfo): void;
  onWarning?(message: string, place: Place | undefined): void;
  /** How many events, groups and partial matches may be kept. There is a warning at 80%. */
  maxRetained?: number;
  /** The same in bytes, which are estimated. Past either limit, the statement that keeps the most is stopped. */
  maxBytes?: number;
  /** How far the calendar is ahead of the clock. `current_timestamp` and schedules go by the calendar. */
  calendarOffset?: number;
  /** What `save` gave. The clock starts at its time, and not at `start`. */
  state?: EngineState;
  /** Variants of selects to run beside them, by the index of their statement: mutation testing watches through this. */
  watchedVariants?: ReadonlyMap<number, readonly WatchedVariant[]>;
}

/** A running module. It reads no clock of its own. */
export interface Engine {
  readonly statements: readonly StatementInfo[];
  /** The event types that its statements read or declare. */
  readonly eventTypes: readonly string[];
  readonly time: number;
  readonly retained: number;
  /** An estimate, which takes a few milliseconds if much is kept. */
  readonly retainedBytes: number;
  /** The statements that a limit has stopped. */
  readonly stopped: readonly string[];
  /** The statements that found nothing of their own in the `state` that the engine was given. */
  readonly startedAfresh: readonly string[];
  /** Throws an InputError if the type is unknown or the data does not fit its schema. */
  send(type: string, data: unknown): void;
  /** Fires the timers up to and at `time`, each at its own instant. The clock never goes back. */
  advance(time: number): void;
  /** Sets the clock in one jump, as Esper's `advanceTime` does: due timers all see the new time. */
  jump(time: number): void;
  nextTimer(): number | undefined;
  /** The properties of its events that can matter to it, unless all can. */
  propertiesRead(): Set<string> | undefined;
  /** All that it keeps, as plain JSON. It cannot be called from a listener. */
  save(): EngineState;
  /** The same in small pieces, for `addPiece`. Nothing may change the engine until the last has been read. */
  savePieces(): Iterable<StatePiece>;
  /** It is not a part of the saved state. Setting it moves the timers of schedules, and no others. */
  calendarOffset: number;
}

/** What is asked for, and then what the run has shown so far. */
export class WatchedVariant {
  /** False if it does not compile, or gives its stream another type. Nothing is known of it then. */
  runs = false;
  /** The steps of the engine in which it did, or might have done, something else than its statement. */
  changed = 0;
  /** The events that its filters took, and its timers that fired. */
  woken = 0;
  /** Once set, it is stopped at the end of the step. */
  done = false;

  constructor(
    readonly statement: Statement,
    readonly instrument?: Environment['instrument'],
  ) {}
}
