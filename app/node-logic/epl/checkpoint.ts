import type { StatePiece } from '../../../lib/subjects/epl/engine';

/** A piece with fewer values than this is small, or else mostly long texts. */
const FEW_VALUES = 1000;

/** An engine's state in memory, to go back to. */
export class Checkpoint {
  private readonly pieces: (StatePiece | Buffer)[] = [];

  /** Long texts are shared with the engine, as writing them is slow. All else is kept outside the heap. */
  *fill(pieces: Iterable<StatePiece>): Generator<void> {
    for (const piece of pieces) {
      const values = piece.objects?.reduce((sum, { length }) => sum + length, 0) ?? Infinity;
      yield void this.pieces.push(values < FEW_VALUES ? piece : Buffer.from(JSON.stringify(piece)));
    }
  }

  *[Symbol.iterator](): Generator<StatePiece> {
    for (const piece of this.pieces)
      yield Buffer.isBuffer(piece) ? (JSON.parse(piece.toString()) as StatePiece) : piece;
  }
}
