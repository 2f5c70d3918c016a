import { MAX_DELAY_MS } from '../../base/time/timers';

/** The time that a whole job has. Without a limit, only counts end its stages, so that it repeats exactly. */
export class Budget {
  private end: number;
  private cuts = 0;
  private timer?: NodeJS.Timeout;
  private readonly controller = new AbortController();

  /** `time` counts from now. */
  constructor(time = Infinity) {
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

  /** Gives a test that holds for this share of the time that is left now. */
  portion(share: number): () => boolean {
    const [until, cuts] = [performance.now() + share * this.left, this.cuts];
    return () => cuts === this.cuts && performance.now() < until;
  }

  /** Ends every portion now, and leaves at most this long for all that follows. */
  cutTo(time: number): void {
    this.cuts += 1;
    this.end = Math.min(this.end, performance.now() + time);
    this.arm();
  }

  release(): void {
    clearTimeout(this.timer);
  }

  private arm(): void {
    this.release();
    if (this.left < MAX_DELAY_MS) this.timer = setTimeout(() => this.controller.abort(), this.left);
  }
}
