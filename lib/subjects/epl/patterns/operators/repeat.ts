import { EvaluationError } from '../../errors';
import type { Frame } from '../../expressions/scope';
import type { Span } from '../../../../base/text/splice';
import type { Value } from '../../types';
import { Branch, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import type { Archive } from '../../state/archive';

/** A body that matches as it starts is repeated by recursion, and without a bound would never end. */
const MAX_INSTANT_REPEATS = 200;

const UNTIL = 1;

export interface Repetition {
  body: Plan;
  until: Plan | undefined;
  /** The least and the most matches of the body, each null if there is no such bound. */
  bounds(tags: Frame): [number | null, number | null];
  /** The slots of the body's tags, which become arrays. */
  slots: number[];
  at: Span;
}

/** `[3] a`, and `[1:3] a until b`. */
export class Repeat extends Branch implements Parent {
  readonly repeats = true;
  private body: Branch | undefined = undefined;
  private until: Branch | undefined = undefined;
  private tags: Frame = [];
  private low: number | null = null;
  private high: number | null = null;
  private count = 0;
  private depth = 0;
  private kept = 0;
  private collected: (Value[] | undefined)[] = [];

  constructor(
    run: Run,
    parent: Parent,
    private readonly repetition: Repetition,
  ) {
    super(run, parent);
    this.body = repetition.body(run, this);
    this.until = repetition.until?.(run, this);
    if (this.until) this.until.position = UNTIL;
  }

  start(tags: Frame): void {
    this.tags = tags;
    this.until?.start(tags);
    [this.low, this.high] = this.repetition.bounds(tags);
    this.body?.start(tags);
  }

  matched(from: Branch, tags: Frame, finished: boolean): void {
    if (from !== this.body) {
      this.conclude(tags);
      return;
    }
    this.count++;
    this.collect(tags);
    if (this.count === this.low && this.count === this.high) {
      this.conclude(tags);
    } else if (this.high !== null && this.count >= this.high) {
      from.stop();
      this.body = undefined;
    } else if (finished) {
      this.restart();
    }
  }

  failed(): void {
    this.stop();
    this.parent.failed(this);
  }

  stop(): void {
    this.body?.stop();
    this.until?.stop();
    this.body = this.until = undefined;
    this.run.host.retain(-this.kept);
    this.kept = 0;
  }

  persist(archive: Archive, link: Link): void {
    this.tags = archive.value(this.tags);
    this.low = archive.value(this.low);
    this.high = archive.value(this.high);
    this.count = archive.value(this.count);
    this.kept = archive.value(this.kept);
    this.collected = archive.value(this.collected);
    this.body = link(this.body);
    this.until = link(this.until);
  }

  override planAt(position: number): Plan {
    return (position === UNTIL && this.repetition.until) || this.repetition.body;
  }

  private restart(): void {
    if (this.depth === MAX_INSTANT_REPEATS) {
      this.stop();
      throw new EvaluationError(
        `the pattern repeated ${MAX_INSTANT_REPEATS} times without waiting for anything`,
        this.repetition.at,
      );
    }
    this.body = this.repetition.body(this.run, this);
    this.depth++;
    this.body.start(this.tags);
    this.depth--;
  }

  private collect(tags: Frame): void {
    let added = 0;
    const { slots } = this.repetition;
    if (this.collected.length === 0) this.collected = new Array<Value[] | undefined>(slots.length);
    for (let index = 0; index < slots.length; index++) {
      const value = tags[slots[index] as number] ?? null;
      if (value === null) continue;
      const more = Array.isArray(value) ? value.slice() : [value];
      const events = this.collected[index];
      if (events) for (const event of more) events.push(event);
      else this.collected[index] = more;
      added += more.length;
    }
    this.kept += added;
    this.run.host.retain(added);
  }

  /**
   * The arrays go into the frame that was reported. A timer reports the frame that it started with, so in
   * `every (a=A until timer:interval(…))` a round with no event shows the last round's, as it does in Esper.
   */
  private conclude(tags: Frame): void {
    this.stop();
    this.repetition.slots.forEach((slot, index) => {
      const events = this.collected[index];
      if (events) tags[slot] = events;
    });
    if (this.low !== null && this.count < this.low) this.parent.failed(this);
    else this.parent.matched(this, tags, true);
  }
}
