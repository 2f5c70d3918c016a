import type { Verdict } from '../verdict';

export interface Point extends Verdict {
  time: number;
}

const urgency = ({ fault, passed, adapted }: Point): number => (fault ? 3 : adapted ? 2 : passed ? 0 : 1);

/** A history of any length in at most `limit` points. Of the readings that share a point, the most urgent shows. */
export class Series {
  private kept: Point[] = [];
  private stride = 1;
  private count = 0;

  constructor(private readonly limit = 1000) {}

  get points(): readonly Point[] {
    return this.kept;
  }

  add(point: Point): void {
    if (this.count === this.limit * this.stride) {
      const { kept } = this;
      this.kept = kept.flatMap((first, at) => (at % 2 === 0 ? moreUrgent(first, kept[at + 1]) : []));
      this.stride *= 2;
    }
    const at = Math.floor(this.count++ / this.stride);
    this.kept[at] = moreUrgent(point, this.kept[at]);
  }
}

const moreUrgent = (point: Point, other?: Point): Point =>
  other && urgency(other) > urgency(point) ? other : point;
