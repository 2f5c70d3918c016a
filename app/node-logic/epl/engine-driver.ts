import { formatDuration } from '../../../lib/base/time/duration';
import type { Engine, EngineOptions, StatementInfo } from '../../../lib/subjects/epl/engine';
import type { EplEvent } from '../../../lib/subjects/epl/types';
import { InputError, messageOf, placed } from '../../../lib/base/input/input-error';
import type { Message } from '../shared/define-node';
import { Queue } from '../../../lib/base/structures/queue';
import { TookTooLong, withinTime } from './time-limit';

/** Work for the engine: move the clock to `time`, and then take the event, if there is one. */
export interface Job {
  time: number;
  event?: { type: string; data: unknown; msg: Message };
  /** Forgets everything instead. */
  reset?: boolean;
  /** Called once its rows have gone out. */
  settle(errors: string[]): void;
}

export interface Rows {
  statement: string;
  rows: readonly EplEvent[];
  removed: boolean;
  time: number;
  /** The message of the event that gave them, unless a timer did. */
  cause?: Message;
}

export interface DriverOptions {
  createEngine(options: EngineOptions): Engine;
  /** Whether the clock follows the system's. If not, the first job starts it, and only jobs move it. */
  wallClock: boolean;
  dropsLate: boolean;
  batches: boolean;
  /** For one job. Absent where the worker's watchdog sees to it. */
  timeLimit?: number;
  wants(statement: StatementInfo): boolean;
  send(rows: Rows): void;
  /** An error that belongs to no message. */
  error(text: string): void;
  warn(text: string): void;
  changed(): void;
}

const STEPS_PER_TURN = 1000;
const TURN_MS = 10;
const MAX_WAITING = 100_000;
/** A clock that is set years ahead must not make up for every second. */
const MAX_INSTANTS_PER_GAP = 100_000;
/** Also how soon a change of the system's clock is noticed. */
const MAX_SLEEP_MS = 60_000;

/** Feeds the engine and sends its rows in short turns, between which Node-RED goes on with other work. */
export class EngineDriver {
  late = 0;
  private engine?: Engine;
  private readonly jobs = new Queue<Job>();
  private readonly outbox = new Queue<Iterator<void>>();
  private cause?: Message;
  private errors: string[] = [];
  private instants = 0;
  private turn?: NodeJS.Immediate;
  private timer?: NodeJS.Timeout;
  private timerAt?: number;
  private closed = false;

  constructor(private readonly options: DriverOptions) {
    if (options.wallClock) this.tick();
  }

  get retained(): number {
    return this.engine?.retained ?? 0;
  }

  add(job: Job): void {
    if (this.closed) return job.settle([]);
    if (job.event && this.jobs.size >= MAX_WAITING) {
      return job.settle([`${MAX_WAITING} events are waiting for the query already, so this one is dropped`]);
    }
    this.jobs.push(job);
    this.turn ??= setImmediate(() => this.takeTurn());
  }

  close(): void {
    this.closed = true;
    clearImmediate(this.turn);
    clearTimeout(this.timer);
    for (let job; (job = this.jobs.shift());) job.settle([]);
  }

  private tick(): void {
    this.add({ time: Date.now(), settle: () => undefined });
  }

  private takeTurn(): void {
    try {
      // Rows go out before more are made.
      if (this.outbox.size === 0) withinTime(this.options.timeLimit, () => this.work());
    } catch (error) {
      this.restart(error);
    }
    this.deliver();
    const busy = this.jobs.size + this.outbox.size > 0;
    this.turn = busy && !this.closed ? setImmediate(() => this.takeTurn()) : undefined;
    if (!busy && !this.closed && this.options.wallClock) this.sleep();
    this.options.changed();
  }

  private work(): void {
    const end = performance.now() + TURN_MS;
    for (let steps = 0; steps < STEPS_PER_TURN && performance.now() < end; steps++) {
      const job = this.jobs.first;
      if (!job) return;
      if (this.step(job)) this.finish();
    }
  }

  /** Fires one instant's timers, or does the job itself and says so. */
  private step({ time, event, reset }: Job): boolean {
    if (reset) this.engine = undefined;
    if (reset && !this.options.wallClock) return true;
    const engine = (this.engine ??= this.start(time));
    // A timer that is set for the present fires only when the clock moves.
    const due = Math.max(engine.nextTimer() ?? Infinity, engine.time + 1);
    if (due <= time) {
      if (++this.instants <= MAX_INSTANTS_PER_GAP) engine.advance(due);
      else this.leap(engine, time);
      return false;
    }
    if (time > engine.time) engine.advance(time);
    if (!event) return true;
    if (time < engine.time && !this.options.wallClock) {
      this.late += 1;
      if (this.options.dropsLate) {
        this.errors.push(`this event is ${formatDuration(engine.time - time)} late, so it is dropped`);
        return true;
      }
    }
    this.cause = event.msg;
    try {
      engine.send(event.type, event.data);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.errors.push(error.reason);
    }
    return true;
  }

  private leap(engine: Engine, time: number): void {
    const gap = formatDuration(time - engine.time);
    this.later(() => this.options.warn(`the clock leapt ${gap}, so the timers of that time fired only once`));
    engine.jump(time);
  }

  private finish(): void {
    const { errors } = this;
    const job = this.jobs.shift();
    this.errors = [];
    this.cause = undefined;
    this.instants = 0;
    this.later(() => job?.settle(errors));
  }

  private restart(error: unknown): void {
    const limit = formatDuration(this.options.timeLimit ?? 0);
    const cause =
      error instanceof TookTooLong ? `took more than ${limit} at one stroke` : `failed (${messageOf(error)})`;
    const wasRunning = this.engine !== undefined;
    this.engine = undefined;
    this.report(
      `the query ${cause}, so it starts again with nothing kept`,
      this.jobs.first?.event !== undefined,
    );
    this.finish();
    if (wasRunning && this.options.wallClock) this.tick();
  }

  private report(text: string, toMessage: boolean): void {
    if (toMessage) this.errors.push(text);
    else this.later(() => this.options.error(text));
  }

  private start(start: number): Engine {
    return this.options.createEngine({
      start,
      onRows: (statement, inserted, removed) => {
        if (!this.options.wants(statement)) return;
        const origin = { statement: statement.name, time: this.engine?.time ?? start, cause: this.cause };
        if (inserted.length > 0)
          this.outbox.push(this.sending({ ...origin, rows: inserted, removed: false }));
        if (removed.length > 0) this.outbox.push(this.sending({ ...origin, rows: removed, removed: true }));
      },
      onError: (message, place, { name }) =>
        this.report(placed(`${name}: ${message}`, place), this.cause !== undefined),
      onWarning: (message, place) => this.later(() => this.options.warn(placed(message, place))),
    });
  }

  // Node-RED is called only from `deliver`, where the time limit cannot cut it off midway.

  private *sending(delivery: Rows): Generator<void> {
    if (this.options.batches) return this.options.send(delivery);
    for (const row of delivery.rows) yield this.options.send({ ...delivery, rows: [row] });
  }

  private later(action: () => void): void {
    this.outbox.push({ next: () => ({ done: true, value: action() }) });
  }

  private deliver(): void {
    const end = performance.now() + TURN_MS;
    for (let steps = 0; steps < STEPS_PER_TURN && this.outbox.first && performance.now() < end; steps++) {
      try {
        if (this.outbox.first.next().done) this.outbox.shift();
      } catch (error) {
        this.outbox.shift();
        this.options.error(messageOf(error));
      }
    }
  }

  private sleep(): void {
    const due = this.engine?.nextTimer();
    if (due === this.timerAt) return;
    clearTimeout(this.timer);
    this.timerAt = due;
    if (due === undefined) return;
    const wake = (): void => {
      this.timerAt = undefined;
      this.tick();
    };
    this.timer = setTimeout(wake, Math.min(Math.max(0, Math.ceil(due - Date.now())), MAX_SLEEP_MS));
  }
}
