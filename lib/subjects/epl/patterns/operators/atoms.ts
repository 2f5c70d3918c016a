// The leaves of a pattern: an awaited event, and an awaited time.
import type { Frame } from '../../expressions/scope';
import type { Handle } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import { Branch, type Parent } from '../branch';
import type { PatternFilter, Run } from '../run';

abstract class Atom extends Branch {
  private handle: Handle | undefined = undefined;

  protected hold(handle: Handle): void {
    this.handle = handle;
    this.run.host.retain(1);
  }

  stop(): void {
    if (!this.handle) return;
    this.handle.cancel();
    this.handle = undefined;
    this.run.host.retain(-1);
  }
}

export class AwaitEvent extends Atom {
  constructor(
    run: Run,
    parent: Parent,
    private readonly filter: PatternFilter,
    private readonly tagSlot: number | undefined,
  ) {
    super(run, parent);
  }

  start(tags: Frame): void {
    this.hold(this.run.subscribe(this.filter, tags, (event) => this.heard(tags, event)));
  }

  private heard(earlier: Frame, event: EplEvent): void {
    const tags = earlier.slice();
    if (this.tagSlot !== undefined) tags[this.tagSlot] = event;
    const finished = !this.parent.repeats;
    if (finished) this.stop();
    this.parent.matched(this, tags, finished);
  }
}

export class AwaitTime extends Atom {
  constructor(
    run: Run,
    parent: Parent,
    private readonly dueAt: (now: number, tags: Frame) => number,
  ) {
    super(run, parent);
  }

  start(tags: Frame): void {
    const { host } = this.run;
    const now = host.now();
    const due = this.dueAt(now, tags);
    if (due <= now) this.ring(tags);
    else this.hold(host.schedule(due, () => this.ring(tags)));
  }

  private ring(tags: Frame): void {
    this.stop();
    this.parent.matched(this, tags, true);
  }
}
