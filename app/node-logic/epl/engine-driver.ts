import { messageOf } from '../../../lib/base/input/input-error';
import { formatDuration } from '../../../lib/base/time/duration';
import { nextTurn } from '../../../lib/base/time/pace';
import type { NodeParts } from '../shared/define-node';
import { CutOff, type TimeLimit } from '../shared/time-limit';
import { CLOSE_MS } from '../shared/work-queue';
import { describeAhead, FarAheadCheck, newPace } from './far-ahead';
import { JobQueue, type Job, type Remedy } from './job-queue';
import { JobRunner, type RunnerOptions } from './job-runner';
import { KeptEngine, type KeptEngineOptions } from './kept-engine';
import { Outbox, STEPS_PER_TURN } from './outbox';
import type { EplSettings } from './settings';

export interface DriverOptions extends RunnerOptions {
  createEngine: KeptEngineOptions['create'];
  /** For one event, or one instant's timers. */
  timeLimit: TimeLimit;
  changed(): void;
}

/** Also how soon a change of the system's clock is noticed. */
const MAX_SLEEP_MS = 60_000;
/** Each one holds Node-RED up. After so many, what the query keeps is taken for the cause. */
const MAX_FAILURES = 3;

/** Feeds the engine and sends its rows in short turns, between which Node-RED goes on with other work. */
export class EngineDriver {
  /** Events for which there was no room, since the last reset. */
  dropped = 0;
  private readonly kept: KeptEngine;
  private readonly runner: JobRunner;
  private readonly jobs: JobQueue;
  private readonly outbox: Outbox;
  private readonly wallClock: boolean;
  private readonly farAhead?: FarAheadCheck;
  /** Those that come before the state, and with it the clock, has been restored. */
  private early?: Job[] = [];
  private failures = 0;
  private hasWarnedAhead = false;
  private turn?: NodeJS.Immediate;
  private timer?: NodeJS.Timeout;
  private timerAt?: number;
  private isClosed = false;

  constructor(
    private readonly parts: NodeParts<EplSettings>,
    private readonly options: DriverOptions,
  ) {
    const pace = newPace();
    this.wallClock = parts.settings.clock !== 'event';
    this.jobs = new JobQueue(!parts.isHeadless);
    this.outbox = new Outbox(options.error);
    this.runner = new JobRunner(parts.settings, () => this.kept, this.outbox, options);
    this.kept = new KeptEngine(parts, {
      create: options.createEngine,
      listeners: this.runner.listeners,
      pace,
      rewinds: options.timeLimit.milliseconds !== undefined,
      restored: () => this.begin(),
      closing: () => this.close(),
    });
    if (this.wallClock || parts.isHeadless) return;
    this.farAhead = new FarAheadCheck({
      pace,
      now: () => this.kept.keeper.clock.now(),
      pass: (job) => this.enqueue(job),
      passWrong: (job, time) => this.enqueueWrong(job, time),
    });
  }

  get retained(): number {
    return this.kept.engine?.retained ?? 0;
  }

  get isStopped(): boolean {
    return Boolean(this.kept.engine?.stopped.length);
  }

  get late(): number {
    return this.runner.late;
  }

  /** On the wall clock, the job's time is set here. */
  add(job: Job): void {
    if (this.early) return void this.early.push(job);
    if (this.isClosed) return job.settle([]);
    if (this.wallClock) job.time = this.kept.keeper.clock.now();
    if (job.reset) [this.failures, this.dropped, this.hasWarnedAhead] = [0, 0, false];
    if (this.farAhead) this.farAhead.add(job);
    else this.enqueue(job);
  }

  private begin(): void {
    const { early = [] } = this;
    this.early = undefined;
    if (this.farAhead) this.farAhead.clock = this.kept.engine?.time;
    if (this.wallClock) this.tick();
    for (const job of early) this.add(job);
  }

  /** Events that wait still count, so that the kept state is whole. */
  private async close(): Promise<void> {
    this.farAhead?.close();
    this.isClosed = true;
    clearImmediate(this.turn);
    clearTimeout(this.timer);
    const end = performance.now() + (this.parts.isHeadless ? 0 : CLOSE_MS);
    while (this.isBusy && performance.now() < end) {
      await this.round();
      await nextTurn();
    }
    const left = this.parts.isHeadless ? [] : ['the node stopped before it came to this message'];
    for (const job of this.jobs.first(Infinity)) job.settle(left);
  }

  private get isBusy(): boolean {
    return this.jobs.size > 0 || !this.outbox.isEmpty;
  }

  private enqueue(job: Job): void {
    if (this.jobs.push(job)) return this.turnSoon();
    this.dropped += 1;
    job.settle([`${this.jobs.size} events are waiting for the query already, so this one is dropped`]);
  }

  private enqueueWrong(job: Job, time: number): void {
    const ahead = describeAhead(job, time);
    if (this.parts.settings.late === 'drop') return job.settle([`this event is ${ahead}, so it is dropped`]);
    if (!this.hasWarnedAhead)
      this.options.warn(`an event is ${ahead}; such events count as happening at the query's time`);
    this.hasWarnedAhead = true;
    this.enqueue({ ...job, time });
  }

  private tick(): void {
    this.add({ time: 0, settle: () => undefined });
  }

  private turnSoon(): void {
    this.turn ??= setImmediate(() => void this.kept.keeper.run(() => this.takeTurn()));
  }

  private takeTurn(): void | Promise<void> {
    if (this.isClosed) return;
    const start = performance.now();
    do {
      const recovering = this.round();
      if (recovering) return recovering.then(() => this.endTurn());
    } while (performance.now() - start < this.jobs.overtime);
    this.endTurn();
  }

  private endTurn(): void {
    this.turn = undefined;
    this.jobs.endTurn();
    if (this.isBusy) this.turnSoon();
    else if (this.wallClock) this.sleep();
    this.options.changed();
  }

  /** The jobs leave the queue only when the round has ended well. There is a promise if it has not. */
  private round(): void | Promise<void> {
    // Rows go out before more are made.
    if (!this.outbox.isEmpty) return this.outbox.deliver();
    const { kept, runner } = this;
    const [jobs, { mark }] = [this.jobs.first(STEPS_PER_TURN), kept];
    try {
      this.options.timeLimit.run(() => runner.work(jobs));
    } catch (error) {
      return this.recover(error, jobs[runner.done], mark);
    }
    this.jobs.remove(runner.done);
    kept.noteChanges();
    this.outbox.deliver();
  }

  /** Takes the whole round back. It is done again, without what was to blame. */
  private async recover(error: unknown, job: Job | undefined, mark: number): Promise<void> {
    const { kept, runner } = this;
    const limit = formatDuration(this.options.timeLimit.milliseconds ?? 0);
    const cause =
      error instanceof CutOff ? `took more than ${limit} at one stroke` : `failed (${messageOf(error)})`;
    const isBusyMachine = error instanceof CutOff && !error.tookTooLong;
    if (job && !isBusyMachine) job.failure = { cause, remedy: this.remedyFor(job) };
    this.outbox.clear();
    runner.takeBack();
    try {
      await kept.rewind(mark);
    } catch {
      kept.take(['reset']);
      kept.keeper.reset();
      this.options.error(`the query ${cause}, so it starts again with nothing kept`);
    }
  }

  private remedyFor({ failure }: Job): Remedy {
    if (failure && failure.remedy !== 'leave out') return 'skip';
    if (this.runner.isSending && ++this.failures < MAX_FAILURES) return 'leave out';
    this.failures = 0;
    return 'start again';
  }

  private sleep(): void {
    const due = this.kept.engine?.nextTimer();
    if (due === this.timerAt) return;
    clearTimeout(this.timer);
    this.timerAt = due;
    if (due === undefined) return;
    const wake = (): void => {
      this.timerAt = undefined;
      this.tick();
    };
    const delay = Math.ceil(due - this.kept.keeper.clock.now());
    this.timer = setTimeout(wake, Math.min(Math.max(0, delay), MAX_SLEEP_MS));
  }
}
