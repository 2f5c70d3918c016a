import type { Frame } from '../../expressions/scope';
import type { Alarm } from '../../runtime/contracts';
import { Branch, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import { persistTimer } from '../../runtime/persist-timer';
import type { Archive } from '../../state/archive';

export interface Conditions {
  /** `timer:within`, in milliseconds. */
  period: ((tags: Frame) => number) | undefined;
  /** `timer:withinmax`: the match after this many ends it. */
  maximum: ((tags: Frame) => number) | undefined;
  /** `while`: false ends it, and null only drops the match. */
  holds: ((tags: Frame) => unknown) | undefined;
}

/** Passes on its body's matches until a condition ends it. */
export class Guard extends Branch implements Parent {
  readonly repeats = false;
  private body: Branch | undefined;
  private timer: Alarm | undefined = undefined;
  private allowed = -1;

  constructor(
    run: Run,
    parent: Parent,
    private readonly plan: Plan,
    private readonly conditions: Conditions,
  ) {
    super(run, parent);
    this.body = plan(run, this);
  }

  start(tags: Frame): void {
    const { host } = this.run;
    const { period, maximum } = this.conditions;
    if (maximum) this.allowed = maximum(tags);
    if (period) {
      // Made first, so that it wins over a timer of its body that is due at the same instant.
      this.timer = host.schedule(host.now() + period(tags), this.end.bind(this));
      host.retain(1);
    }
    this.body?.start(tags);
  }

  matched(_from: Branch, tags: Frame, finished: boolean): void {
    if (!this.body) return;
    if (finished) this.stop();
    const { maximum, holds } = this.conditions;
    const verdict = holds ? holds(tags) : !maximum || this.allowed-- > 0;
    if (verdict === true) this.parent.matched(this, tags, finished);
    else if (verdict !== null) this.end();
  }

  /** As in Esper, the timer runs on and reports a second failure, at which an `every` above starts once more. */
  failed(): void {
    this.body = undefined;
    if (this.timer) this.run.lingering.add(this);
    this.parent.failed(this);
  }

  stop(): void {
    if (!this.body) return;
    this.body.stop();
    this.body = undefined;
    this.cancel();
  }

  /** Ends the timer, even after the body has failed. */
  cancel(): void {
    if (!this.timer) return;
    this.timer.cancel();
    this.timer = undefined;
    this.run.host.retain(-1);
  }

  persist(archive: Archive, link: Link): void {
    this.allowed = archive.value(this.allowed);
    this.timer = persistTimer(archive, this.run.host, this.timer, () => this.end());
    this.body = link(this.body);
  }

  override planAt(): Plan {
    return this.plan;
  }

  private end(): void {
    if (!this.body) this.run.lingering.delete(this);
    this.stop();
    this.cancel();
    this.parent.failed(this);
  }
}
