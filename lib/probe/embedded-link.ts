import type { Json } from '../base/input/json';
import { MAX_DELAY_MS } from '../base/time/timers';
import type { Monitor, Views, Violation } from '../spec/contract';
import type { MonitorLink } from './link';

/** Keeps a monitor's clock at the virtual `Date.now()` of a headless run, and wakes it for its deadlines. */
export class EmbeddedLink implements MonitorLink {
  private onMissed?: (violation: Violation) => void;
  private timer?: NodeJS.Timeout;
  private wakesAt = Infinity;

  constructor(private readonly monitor: Monitor) {}

  listen(onMissed: (violation: Violation) => void): void {
    this.onMissed = onMissed;
    this.setTimer();
  }

  check(event: Json, _probe?: string, views?: Views): Violation | undefined {
    this.catchUp();
    const violation = this.monitor.check(event, views);
    this.setTimer();
    return violation;
  }

  /** Reports the deadlines missed by now, whether or not the timer has fired. */
  catchUp(): void {
    if (!this.onMissed) return;
    for (const violation of this.monitor.advance(Date.now())) this.onMissed(violation);
  }

  close(): void {
    this.catchUp();
    this.onMissed = undefined;
    clearTimeout(this.timer);
  }

  // A timer that is too early is left alone: a heartbeat moves its deadline with every event.
  private setTimer(): void {
    const deadline = this.monitor.nextDeadline() ?? Infinity;
    if (!this.onMissed || deadline >= this.wakesAt) return;
    clearTimeout(this.timer);
    this.wakesAt = deadline;
    const wake = (): void => {
      this.wakesAt = Infinity;
      this.catchUp();
      this.setTimer();
    };
    this.timer = setTimeout(wake, Math.min(Math.max(Math.ceil(deadline - Date.now()), 1), MAX_DELAY_MS));
  }
}
