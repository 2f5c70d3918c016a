import { MAX_DELAY_MS } from './timers';

/** A moment by which some work is to be over. It can only be brought forward. */
export class Deadline {
  private end: number;
  private timer?: NodeJS.Timeout;
  private readonly controller = new AbortController();

  /** `time` counts from now. `reason` is what its signal fires with. */
  constructor(
    time = Infinity,
    private readonly reason?: Error,
  ) {
    this.end = performance.now() + time;
    this.arm();
  }

  /** Fires at the end. A run that is still going then is left behind. */
  get over(): AbortSignal {
    return this.controller.signal;
  }

  get left(): number {
    return Math.max(0, this.end - performance.now());
  }

  get isLimited(): boolean {
    return this.end !== Infinity;
  }

  /** Leaves at most this long. */
  cutTo(time: number): void {
    this.end = Math.min(this.end, performance.now() + time);
    this.arm();
  }

  release(): void {
    clearTimeout(this.timer);
  }

  private arm(): void {
    this.release();
    if (this.left < MAX_DELAY_MS)
      this.timer = setTimeout(() => this.controller.abort(this.reason), this.left);
  }
}
