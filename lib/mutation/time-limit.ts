// Ends a campaign early enough for all that follows it to fit into its time.
import { InputError } from '../base/input/input-error';
import { Deadline } from '../base/time/deadline';

/** Of the time, as all that takes longer on a busy machine. */
const SPARE_SHARE = 0.015;
/** The mutants in hand get this share of the time to finish. Slow ones would else be missing from the sample. */
const GRACE_SHARE = 0.03;
const TOO_SHORT = 'no score: the time ran out while the scenarios still ran on the original; allow more time';

/** About how many milliseconds it takes to stop the workers, and to write a report of this many mutants. */
export const closingTime = (mutants: number): number => 250 + 0.08 * mutants;

export class TimeLimit {
  /** Fires when whatever still runs must be left behind: at the end, or with `interrupt`. */
  readonly signal: AbortSignal;
  private readonly began = performance.now();
  private readonly work = new Deadline(Infinity, new InputError(TOO_SHORT));
  private mutants = -1;

  /** `time` counts from now. */
  constructor(
    private readonly time: number,
    interrupt?: AbortSignal,
  ) {
    this.signal = AbortSignal.any([this.work.over, ...(interrupt ? [interrupt] : [])]);
    this.allowFor(0);
  }

  get left(): number {
    return Math.max(0, this.began + this.time - performance.now());
  }

  get leftToWork(): number {
    return this.work.left;
  }

  readonly isTimeUp = (): boolean => this.leftToWork <= GRACE_SHARE * this.time;

  /** Keeps time back for the reports of this many mutants. */
  allowFor(mutants: number): void {
    if (mutants <= this.mutants) return;
    this.mutants = mutants;
    this.work.cutTo(this.left - closingTime(mutants) - SPARE_SHARE * this.time);
  }

  release(): void {
    this.work.release();
  }
}
