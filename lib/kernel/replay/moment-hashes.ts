import fs from 'node:fs';
import { compareMoments, type Moment } from './model';

const MOST_MOMENTS = 1_000_000;

/** A hash of each moment of the original's run, by which the first that a variant does otherwise is found. */
export class MomentHashes {
  /** Where the variant first differed. */
  departure?: Moment;
  private checked = 0;

  constructor(
    /** Three numbers for each moment: its two, and its hash. */
    private readonly numbers: number[] = [],
    private isWhole = true,
  ) {}

  static load(file: string): MomentHashes {
    return new MomentHashes(...(JSON.parse(fs.readFileSync(file, 'utf8')) as [number[], boolean]));
  }

  save(file: string): void {
    fs.writeFileSync(file, JSON.stringify([this.numbers, this.isWhole]));
  }

  add(at: Moment, hash: number): void {
    if (this.numbers.length < 3 * MOST_MOMENTS) this.numbers.push(...at, hash);
    else this.isWhole = false;
  }

  check(at: Moment, hash: number): void {
    if (this.departure) return;
    const expected = this.upcoming;
    if (!expected) return void (this.departure = this.isWhole ? at : undefined);
    const order = compareMoments(expected, at);
    if (order !== 0 || hash !== this.numbers[this.checked + 2]) this.departure = order < 0 ? expected : at;
    this.checked += 3;
  }

  /** At the end of the variant's run. Says whether it was seen to do just what the original did. */
  finish(): boolean {
    this.departure ??= this.upcoming;
    return this.isWhole && !this.departure;
  }

  private get upcoming(): Moment | undefined {
    const moment = this.numbers.slice(this.checked, this.checked + 2);
    return moment.length === 2 ? (moment as Moment) : undefined;
  }
}
