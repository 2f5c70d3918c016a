import type { Clock } from '../../lib/base/time/steady-clock';

/** Short, so that a stall is noticed, and far below the most that setTimeout can wait. */
const LONGEST_SLEEP_MS = 1000;
/** Each waking looks at every alarm, so those that are close together share one. */
const SHORTEST_SLEEP_MS = 5;
const STALL_MS = 3000;

export interface AlarmListener<Key> {
  /** The alarms that have passed. They are no longer set. */
  ring(keys: Key[]): void;
  /** The process was suspended, or very busy. */
  stalled(): void;
}

/** One timer for the next deadlines of any number of sessions. */
export class Alarms<Key> {
  private readonly times = new Map<Key, number>();
  private timer?: NodeJS.Timeout;
  private wakeAt = Infinity;

  constructor(
    private readonly clock: Clock,
    private readonly listener: AlarmListener<Key>,
  ) {}

  /** Rings once the clock is past `time`: a deadline itself is still in time. */
  set(key: Key, time: number | undefined): void {
    if (time === undefined) return void this.times.delete(key);
    this.times.set(key, time);
    if (time + SHORTEST_SLEEP_MS < this.wakeAt) this.sleepUntil(time);
  }

  stop(): void {
    clearTimeout(this.timer);
    this.times.clear();
    this.wakeAt = -Infinity;
  }

  private sleepUntil(time: number): void {
    const now = this.clock.now();
    const sleep = Math.min(Math.max(Math.floor(time) + 1 - now, SHORTEST_SLEEP_MS), LONGEST_SLEEP_MS);
    if (now + sleep >= this.wakeAt) return;
    clearTimeout(this.timer);
    this.wakeAt = now + sleep;
    this.timer = setTimeout(() => this.wake(), sleep).unref();
  }

  private wake(): void {
    const now = this.clock.now();
    if (now - this.wakeAt > STALL_MS) this.listener.stalled();
    this.wakeAt = Infinity;
    const passed: Key[] = [];
    let next = Infinity;
    for (const [key, time] of this.times) {
      if (time < now) passed.push(key);
      else next = Math.min(next, time);
    }
    for (const key of passed) this.times.delete(key);
    if (next < Infinity) this.sleepUntil(next);
    if (passed.length > 0) this.listener.ring(passed);
  }
}
