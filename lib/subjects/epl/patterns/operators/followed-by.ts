import type { Frame } from '../../expressions/scope';
import { type Branch, Fork, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import type { Archive } from '../../state/archive';

export interface Step {
  plan: Plan;
  /** For `-[3]>`: how many branches may wait at this step. */
  limit: (() => number) | undefined;
}

/** `a -> b -> c`: each match of a step starts a branch of the next. */
export class FollowedBy extends Fork implements Parent {
  readonly repeats = false;
  private waiting: number[];

  constructor(
    run: Run,
    parent: Parent,
    private readonly steps: Step[],
  ) {
    super(run, parent);
    this.waiting = steps.map(() => 0);
  }

  start(tags: Frame): void {
    this.begin(0, tags);
  }

  matched(from: Branch, tags: Frame, finished: boolean): void {
    if (!from.listed) return;
    if (finished) this.remove(from);
    const next = from.position + 1;
    if (next < this.steps.length) this.begin(next, tags);
    else this.parent.matched(this, tags, !this.newest);
  }

  failed(from: Branch): void {
    from.stop();
    this.remove(from);
    if (!this.newest) this.parent.failed(this);
  }

  override persist(archive: Archive, link: Link): void {
    super.persist(archive, link);
    this.waiting = archive.value(this.waiting);
  }

  override planAt(position: number): Plan {
    return (this.steps[position] as Step).plan;
  }

  protected override remove(child: Branch): void {
    if (child.listed) (this.waiting[child.position] as number)--;
    super.remove(child);
  }

  private begin(position: number, tags: Frame): void {
    const { plan, limit } = this.steps[position] as Step;
    const waiting = this.waiting[position] ?? 0;
    if (limit && waiting >= limit()) return;
    const child = plan(this.run, this);
    child.position = position;
    this.waiting[position] = waiting + 1;
    this.add(child);
    try {
      child.start(tags);
    } catch (error) {
      // Half started, it would wait for ever.
      child.stop();
      this.remove(child);
      throw error;
    }
  }
}
