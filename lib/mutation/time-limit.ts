// Ends a campaign early enough for all that follows it to fit into its time.
import { InputError } from '../base/input/input-error';
import { MAX_DELAY_MS } from '../base/time/timers';

/** For stopping the workers, and for the reports, which grow with the mutants. */
const CLOSING_MS = 250;
const CLOSING_MS_PER_MUTANT = 0.08;
/** Of the time, as all that takes longer on a busy machine. */
const SPARE_SHARE = 0.015;
/** The mutants in hand get this share of the time to finish. Slow ones would else be missing from the sample. */
const GRACE_SHARE = 0.03;

export class TimeLimit {
  private readonly controller = new AbortController();
  private readonly began = performance.now();
  private timer?: NodeJS.Timeout;
  private closing = CLOSING_MS;

  /** `time` counts from now. */
  constructor(
    private readonly time: number,
    private readonly interrupt?: AbortSignal,
  ) {
    if (interrupt?.aborted) this.passOn();
    interrupt?.addEventListener('abort', this.passOn);
    this.arm();
  }

  /** Fires when whatever still runs must be left behind: at the end, or with `interrupt`. */
  get signal(): AbortSignal {
    return this.controller.signal;
  }

  get left(): number {
    return Math.max(0, this.began + this.time - performance.now());
  }

  get leftToWork(): number {
    return Math.max(0, this.left - this.closing - SPARE_SHARE * this.time);
  }

  readonly isTimeUp = (): boolean => this.leftToWork <= GRACE_SHARE * this.time;

  /** Keeps time back for the reports of this many mutants. */
  allowFor(mutants: number): void {
    const closing = CLOSING_MS + CLOSING_MS_PER_MUTANT * mutants;
    if (closing <= this.closing) return;
    this.closing = closing;
    this.arm();
  }

  release(): void {
    clearTimeout(this.timer);
    this.interrupt?.removeEventListener('abort', this.passOn);
  }

  private readonly passOn = (): void => this.controller.abort(this.interrupt?.reason);

  private arm(): void {
    const reason =
      'no score: the time ran out while the scenarios still ran on the original; allow more time';
    clearTimeout(this.timer);
    if (this.leftToWork < MAX_DELAY_MS)
      this.timer = setTimeout(() => this.controller.abort(new InputError(reason)), this.leftToWork);
  }
}
