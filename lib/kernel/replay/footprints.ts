import { compareMoments, type Moment } from './model';

const MOST_MOMENTS = 1_000_000;

/** A hash of each moment of the original's run, by which the first that a mutant does otherwise is found. */
export class Footprints {
  /** Where the mutant first left them. */
  departure?: Moment;
  /** Three numbers for each moment: its two, and its hash. */
  private readonly prints: number[] = [];
  private followed = 0;
  private isWhole = true;

  leave(at: Moment, hash: number): void {
    if (this.prints.length < 3 * MOST_MOMENTS) this.prints.push(...at, hash);
    else this.isWhole = false;
  }

  follow(at: Moment, hash: number): void {
    if (this.departure) return;
    const expected = this.upcoming;
    if (!expected) return void (this.departure = this.isWhole ? at : undefined);
    const order = compareMoments(expected, at);
    if (order !== 0 || hash !== this.prints[this.followed + 2]) this.departure = order < 0 ? expected : at;
    this.followed += 3;
  }

  /** At the end of the mutant's run. Says whether it was seen to do just what the original did. */
  finish(): boolean {
    this.departure ??= this.upcoming;
    return this.isWhole && !this.departure;
  }

  private get upcoming(): Moment | undefined {
    const moment = this.prints.slice(this.followed, this.followed + 2);
    return moment.length === 2 ? (moment as Moment) : undefined;
  }
}
