import type { Frame } from '../../expressions/scope';
import { Branch, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import type { Archive } from '../../state/archive';

/**
 * `timer:interval(…) and not filter`. `And` with a `Not` would do the same, but there is one of these for each device
 * that is watched, and with nothing to combine it takes half the memory.
 */
export class Absence extends Branch implements Parent {
  readonly repeats = false;
  private timer: Branch | undefined;
  private unwanted: Branch | undefined;

  constructor(
    run: Run,
    parent: Parent,
    private readonly plans: [timer: Plan, unwanted: Plan],
  ) {
    super(run, parent);
    this.timer = plans[0](run, this);
    this.unwanted = plans[1](run, this);
    this.unwanted.position = 1;
  }

  start(tags: Frame): void {
    this.unwanted?.start(tags);
    // It may ring at once.
    this.timer?.start(tags);
  }

  matched(from: Branch, tags: Frame): void {
    if (from !== this.timer) return this.failed();
    this.stop();
    this.parent.matched(this, tags, true);
  }

  failed(): void {
    this.stop();
    this.parent.failed(this);
  }

  stop(): void {
    this.timer?.stop();
    this.unwanted?.stop();
    this.timer = this.unwanted = undefined;
  }

  persist(_archive: Archive, link: Link): void {
    this.timer = link(this.timer);
    this.unwanted = link(this.unwanted);
  }

  override planAt(position: number): Plan {
    return this.plans[position] as Plan;
  }
}
