import { formatDuration } from '../../../lib/base/time/duration';
import type { Job } from './job-queue';

/** Nothing that follows makes a time this far ahead believable. */
const MAX_AHEAD_MS = 86_400_000;
/** A step of the clock is in doubt if it is this much longer than the real time that has passed. */
const LEAST_DOUBT_MS = { known: 60_000, unknown: 900_000 };
const STEPS_TO_KNOW = 10;
const STEP_FACTOR = 10;
const LEAST_WAIT_MS = 200;
const WAIT_FOR_FIRST_MS = 60_000;
const MAX_HELD = 1000;

/** How a stream's times have moved so far. */
export interface Pace {
  steps: number;
  longestStep: number;
  /** The longest step that took as long in real time, as those of a live stream do. */
  longestPause: number;
  /** When the clock last moved, by the steady clock. */
  movedAt: number;
}

export const newPace = (): Pace => ({ steps: 0, longestStep: 0, longestPause: 0, movedAt: 0 });

export interface FarAheadOptions {
  pace: Pace;
  /** The steady clock. */
  now(): number;
  pass(job: Job): void;
  /** For a job whose time was wrong. `time` is the stream's. */
  passWrong(job: Job, time: number): void;
}

/**
 * The query's clock never goes back, so one time far ahead would make every later event late. Such an event waits for
 * those after it. If they go on from the old time, its time was wrong.
 */
export class FarAheadCheck {
  /** The latest time that has been passed on. */
  clock?: number;
  private held: Job[] = [];
  /** How many more events must speak against the first that is held. */
  private doubts = 0;
  private timer?: NodeJS.Timeout;
  private isLive = false;

  constructor(private readonly options: FarAheadOptions) {}

  add(job: Job): void {
    if (job.reset) return this.reset(job);
    if (job.time > Math.max(Date.now(), this.expected ?? 0) + MAX_AHEAD_MS) {
      const date = new Date(job.time).toISOString();
      return job.settle([`the time is ${date}, more than a day ahead of this computer`]);
    }
    // A tick is sent to move the clock.
    if (!job.event) return this.release(job);
    const [first] = this.held;
    if (!first) return this.isInDoubt(job.time) ? this.hold(job) : this.pass(job);
    this.held.push(job);
    if (this.speaksAgainst(job.time, first.time)) {
      if (--this.doubts === 0) this.refute(job.time);
    } else if (this.held.length >= MAX_HELD || (this.clock === undefined && !this.isLive)) this.believe();
  }

  /** Nothing more will come. In a live stream, believing a wrong time would cost more than doubting a right one. */
  close(): void {
    if (this.held.length > 0 && this.isLive && this.clock !== undefined) this.refute(this.clock);
    this.release();
  }

  private get expected(): number | undefined {
    const { pace, now } = this.options;
    return this.clock === undefined ? undefined : this.clock + now() - pace.movedAt;
  }

  private get margin(): number {
    const { steps, longestStep } = this.options.pace;
    return Math.max(LEAST_DOUBT_MS[steps < STEPS_TO_KNOW ? 'unknown' : 'known'], STEP_FACTOR * longestStep);
  }

  /** The first time has nothing to be compared with, and so waits for the second. */
  private isInDoubt(time: number): boolean {
    return time > (this.expected ?? -Infinity) + this.margin;
  }

  private speaksAgainst(time: number, doubted: number): boolean {
    if (this.clock === undefined) return time < doubted - this.margin;
    return time >= this.clock && !this.isInDoubt(time);
  }

  private hold(job: Job): void {
    const isFirst = this.clock === undefined;
    const isFuture = job.time > Date.now() + this.margin;
    const pause = isFirst && isFuture ? WAIT_FOR_FIRST_MS : 2 * this.options.pace.longestPause;
    this.held = [job];
    this.isLive = pause > LEAST_WAIT_MS;
    // Of two times in the past, the second may as well be the wrong one.
    this.doubts = isFirst && !isFuture ? 2 : 1;
    this.timer = setTimeout(() => this.believe(), Math.min(Math.max(pause, LEAST_WAIT_MS), MAX_AHEAD_MS));
  }

  private takeHeld(): Job[] {
    clearTimeout(this.timer);
    return this.held.splice(0);
  }

  private believe(): void {
    const [first, ...others] = this.takeHeld();
    this.pass(first as Job);
    for (const job of others) this.add(job);
  }

  private refute(time: number): void {
    const held = this.takeHeld();
    const limit = time + this.margin;
    const right = held.find((job) => job.time <= limit)?.time ?? time;
    for (const job of held) {
      if (job.time <= limit) this.pass(job);
      else this.options.passWrong(job, this.clock ?? right);
    }
  }

  private release(next?: Job): void {
    while (this.held.length > 0) this.believe();
    if (next) this.pass(next);
  }

  private reset(job: Job): void {
    this.release();
    this.clock = undefined;
    Object.assign(this.options.pace, newPace());
    this.options.pass(job);
  }

  private pass(job: Job): void {
    const { pace, now, pass } = this.options;
    const step = job.time - (this.clock ?? job.time);
    if (step > 0) {
      const pause = now() - pace.movedAt;
      pace.steps += 1;
      pace.longestStep = Math.max(pace.longestStep, step - pause);
      if (pause > step / 2) pace.longestPause = Math.max(pace.longestPause, Math.min(pause, step));
    }
    if (step > 0 || this.clock === undefined) [this.clock, pace.movedAt] = [job.time, now()];
    pass(job);
  }
}

export const describeAhead = (job: Job, time: number): string =>
  `${formatDuration(job.time - time)} ahead of the events around it`;
