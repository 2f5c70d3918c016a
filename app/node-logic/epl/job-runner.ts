import { InputError, messageOf, placed } from '../../../lib/base/input/input-error';
import { formatDuration } from '../../../lib/base/time/duration';
import { TURN_MS } from '../../../lib/base/time/pace';
import type { Engine, StatementInfo } from '../../../lib/subjects/epl/engine';
import type { EplEvent } from '../../../lib/subjects/epl/types';
import type { Message } from '../shared/define-node';
import type { Job } from './job-queue';
import type { KeptEngine, Listeners } from './kept-engine';
import { STEPS_PER_TURN, type Outbox } from './outbox';
import type { EplSettings } from './settings';

/** An event that is years ahead must not make up for every second. */
const MAX_INSTANTS_PER_GAP = 100_000;
/** So many late events in a row are a stream that has gone back, as a replay does. */
const LATE_TO_WARN = 100;

export interface Rows {
  statement: string;
  rows: readonly EplEvent[];
  removed: boolean;
  time: number;
  /** The message of the event that gave them, unless a timer did. */
  cause?: Message;
}

export interface RunnerOptions {
  wants(statement: StatementInfo): boolean;
  send(rows: Rows): void;
  /** An error that belongs to no message. */
  error: (text: string) => void;
  warn(text: string): void;
}

/** Does jobs on the engine. All that it has to tell goes to the outbox. */
export class JobRunner {
  late = 0;
  /** How many of the jobs of the last `work` it has finished. */
  done = 0;
  private lateInRow = 0;
  private cause?: Message;
  private errors: string[] = [];
  private instants = 0;
  /** The engine's time while it starts. */
  private startTime = 0;
  private readonly wallClock: boolean;

  constructor(
    private readonly settings: EplSettings,
    private readonly kept: () => KeptEngine,
    private readonly outbox: Outbox,
    private readonly options: RunnerOptions,
  ) {
    this.wallClock = settings.clock !== 'event';
  }

  readonly listeners: Listeners = {
    onRows: (statement, inserted, removed) => {
      if (!this.options.wants(statement)) return;
      const { engine } = this.kept();
      const time = engine ? engine.time + engine.calendarOffset : this.startTime;
      if (inserted.length > 0)
        this.queue({ statement: statement.name, rows: inserted, removed: false, time, cause: this.cause });
      if (removed.length > 0)
        this.queue({ statement: statement.name, rows: removed, removed: true, time, cause: this.cause });
    },
    onError: (message, place, { name }) => {
      const text = placed(`${name}: ${message}`, place);
      if (this.cause) this.errors.push(text);
      else this.outbox.add(() => this.options.error(text));
    },
    onWarning: (message, place) => this.warn(placed(message, place)),
  };

  /** Whether the engine is at an event, and not at its timers. */
  get isSending(): boolean {
    return this.cause !== undefined;
  }

  /** For one turn. */
  work(jobs: Job[]): void {
    const end = performance.now() + TURN_MS;
    this.done = 0;
    for (let steps = 0; steps < STEPS_PER_TURN && (steps === 0 || performance.now() < end); steps++) {
      const job = jobs[this.done];
      if (!job) return;
      if (!this.step(job)) continue;
      const { errors } = this;
      this.takeBack();
      this.outbox.add(() => job.settle(errors));
      this.done += 1;
    }
  }

  /** Forgets the job in hand. */
  takeBack(): void {
    this.errors = [];
    this.cause = undefined;
    this.instants = 0;
  }

  /** Fires one instant's timers, or does the job itself and says so. */
  private step({ time, event, reset, failure }: Job): boolean {
    const kept = this.kept();
    if (reset) this.reset();
    if (failure && failure.remedy !== 'leave out') {
      const text = `the query ${failure.cause}, so it starts again with nothing kept`;
      this.outbox.add(() => this.options.error(text));
      this.reset();
      if (failure.remedy === 'start again' && this.wallClock) this.engineAt(time);
      return true;
    }
    if (reset && !this.wallClock) return true;
    const engine = this.engineAt(time);
    // A timer that is set for the present fires only when the clock moves.
    const due = Math.max(engine.nextTimer() ?? Infinity, engine.time + 1);
    if (due <= time) {
      if (++this.instants <= MAX_INSTANTS_PER_GAP) kept.take(['advance', due]);
      else this.leap(engine, time);
      return false;
    }
    const lateness = engine.time - time;
    // The wall clock will be read again, and an event is kept with its time.
    if (event || this.wallClock) engine.advance(time);
    else kept.take(['advance', time]);
    if (!event) return true;
    const refusal = failure && `the query ${failure.cause}, so this event is left out`;
    const problem = refusal ?? (this.wallClock ? undefined : this.checkLate(lateness));
    if (problem) this.errors.push(problem);
    else this.send(event);
    return true;
  }

  private reset(): void {
    this.kept().take(['reset']);
    this.late = this.lateInRow = 0;
  }

  private engineAt(time: number): Engine {
    const kept = this.kept();
    const offset = this.wallClock ? kept.keeper.clock.offset() : 0;
    this.startTime = time + offset;
    if (!kept.engine) kept.take(['start', time]);
    const engine = kept.engine as Engine;
    if (engine.calendarOffset !== offset) kept.take(['calendar', offset]);
    return engine;
  }

  /** Gives the reason to drop the event, if there is one. */
  private checkLate(lateness: number): string | undefined {
    this.lateInRow = lateness > 0 ? this.lateInRow + 1 : 0;
    if (lateness <= 0) return undefined;
    this.late += 1;
    if (this.settings.late === 'drop')
      return `this event is ${formatDuration(lateness)} late, so it is dropped`;
    if (this.lateInRow === LATE_TO_WARN)
      this.warn(
        `${LATE_TO_WARN} events in a row are late, the last by ${formatDuration(lateness)}; to go back in time, send msg.reset`,
      );
    return undefined;
  }

  private send({ type, data, msg }: NonNullable<Job['event']>): void {
    this.cause = msg;
    try {
      this.kept().send(type, data);
    } catch (error) {
      if (error instanceof InputError) this.errors.push(error.reason);
      // The engine reports a statement's errors itself, so this one came from reading the event.
      else this.errors.push(`this event cannot be read (${messageOf(error)}), so it is left out`);
    }
  }

  private leap(engine: Engine, time: number): void {
    this.warn(
      `the clock leapt ${formatDuration(time - engine.time)}, so the timers of that time fired only once`,
    );
    this.kept().take(['jump', time]);
  }

  private warn(text: string): void {
    this.outbox.add(() => this.options.warn(text));
  }

  private queue(delivery: Rows): void {
    if (this.settings.rows === 'batch' || delivery.rows.length === 1)
      this.outbox.add(() => this.options.send(delivery));
    else this.outbox.addSteps(this.oneByOne(delivery));
  }

  private *oneByOne({ statement, rows, removed, time, cause }: Rows): Generator<void> {
    for (const row of rows) yield this.options.send({ statement, rows: [row], removed, time, cause });
  }
}
