import { Deadline } from '../../base/time/deadline';

/** The time that a whole job has. Without a limit, only counts end its stages, so that it repeats exactly. */
export class Budget extends Deadline {
  private cuts = 0;

  /** Gives a test that holds for this share of the time that is left now. */
  portion(share: number): () => boolean {
    const [until, cuts] = [performance.now() + share * this.left, this.cuts];
    return () => cuts === this.cuts && performance.now() < until;
  }

  /** Ends every portion now, and leaves at most this long for all that follows. */
  override cutTo(time: number): void {
    this.cuts += 1;
    super.cutTo(time);
  }
}
