import { covers, rowAt, rowOfMark } from '../../../lib/kernel/replay/model';
import type { Excerpt, Mark, Moment, Row } from '../../../lib/kernel/replay/model';

/** Which row of a replay is shown. It fetches another excerpt when it moves out of the one in hand. */
export class Playhead {
  index = 0;
  /** Counts moves, so that a fetch does not undo a later one. */
  private moves = 0;

  constructor(
    public excerpt: Excerpt,
    private readonly fetch: (around: Moment) => Promise<Excerpt>,
    private readonly onMove: () => void,
  ) {}

  get row(): Row | undefined {
    return this.excerpt.rows[this.index];
  }

  get isAtStart(): boolean {
    return this.index === 0 && !this.excerpt.hasEarlier;
  }

  get isAtEnd(): boolean {
    return this.index >= this.excerpt.rows.length - 1 && !this.excerpt.next;
  }

  toRow(index: number): void {
    this.moves += 1;
    this.index = Math.max(0, Math.min(index, this.excerpt.rows.length - 1));
    this.onMove();
  }

  async forward(): Promise<void> {
    const { rows, next } = this.excerpt;
    if (next && this.index >= rows.length - 1) await this.load(next, (loaded) => rowAt(loaded, next));
    else this.toRow(this.index + 1);
  }

  async back(): Promise<void> {
    const at = this.row?.at;
    if (at && this.index === 0 && this.excerpt.hasEarlier)
      await this.load(at, (loaded) => rowAt(loaded, at) - 1);
    else this.toRow(this.index - 1);
  }

  toMark(mark: Mark): Promise<void> {
    return this.seek(mark.at, (rows) => rowOfMark(rows, mark));
  }

  /** To the start of the nearest instant at which something happened. */
  toTime(time: number): Promise<void> {
    const distance = (row: Row): number => Math.abs(row.at[0] - time);
    return this.seek([time, 0], (rows) =>
      rows.reduce((best, row, index) => (distance(row) < distance(rows[best] as Row) ? index : best), 0),
    );
  }

  toEnd(): Promise<void> {
    return this.seek([Number.MAX_SAFE_INTEGER, 0], (rows) => rows.length - 1);
  }

  private async seek(at: Moment, pick: (rows: Row[]) => number): Promise<void> {
    if (covers(this.excerpt, at)) this.toRow(pick(this.excerpt.rows));
    else await this.load(at, pick);
  }

  private async load(at: Moment, pick: (rows: Row[]) => number): Promise<void> {
    const move = ++this.moves;
    const excerpt = await this.fetch(at);
    if (move !== this.moves) return;
    this.excerpt = excerpt;
    this.toRow(pick(excerpt.rows));
  }
}
