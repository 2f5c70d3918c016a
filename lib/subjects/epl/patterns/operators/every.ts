import type { Frame } from '../../expressions/scope';
import { AwaitEvent, AwaitSchedule } from './atoms';
import { type Branch, Fork, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import { SeenKeys } from '../seen-keys';
import type { Archive } from '../../state/archive';

/** Takes the reports of a branch while it starts. */
class Trial implements Parent {
  readonly repeats = true;
  reported = false;

  matched(): void {
    this.reported = true;
  }

  failed(): void {
    this.reported = true;
  }
}

/** `every a`: starts its body afresh whenever that matches or fails. */
export class Every extends Fork implements Parent {
  readonly repeats = true;
  /** Unset once it has stopped. */
  private tags: Frame | undefined = undefined;

  constructor(
    run: Run,
    parent: Parent,
    private readonly body: Plan,
  ) {
    super(run, parent);
  }

  start(tags: Frame): void {
    this.tags = tags.slice();
    this.spawn(tags);
  }

  matched(from: Branch, tags: Frame, finished: boolean): void {
    this.carryOn(from, finished);
    this.parent.matched(this, tags, false);
  }

  failed(from: Branch): void {
    from.stop();
    this.remove(from);
    this.spawn(this.tags);
  }

  override stop(): void {
    this.tags = undefined;
    super.stop();
  }

  override persist(archive: Archive, link: Link): void {
    super.persist(archive, link);
    this.tags = archive.value(this.tags);
  }

  override planAt(): Plan {
    return this.body;
  }

  /** Returns the branch that it started, if any. */
  protected carryOn(from: Branch, finished: boolean): Branch | undefined {
    if (finished) this.remove(from);
    return from instanceof AwaitEvent || from instanceof AwaitSchedule ? undefined : this.spawn(this.tags);
  }

  private spawn(tags: Frame | undefined): Branch | undefined {
    if (!tags) return undefined;
    const trial = new Trial();
    const child = this.body(this.run, trial);
    this.add(child);
    child.start(tags);
    if (!trial.reported) {
      child.parent = this;
      return child;
    }
    // A body that is decided at once, as in `every not A`, would restart without end.
    this.remove(child);
    child.stop();
    return undefined;
  }
}

export interface Distinctness {
  key(tags: Frame): unknown;
  /** How long a key is remembered, in milliseconds. */
  lifetime: ((tags: Frame) => number) | undefined;
}

/** `every-distinct(a.id) a`. Keys pass from a branch to the one that its match starts, and are lost if it fails. */
export class EveryDistinct extends Every {
  private readonly seen = new Map<Branch, SeenKeys>();

  constructor(
    run: Run,
    parent: Parent,
    body: Plan,
    private readonly distinctness: Distinctness,
  ) {
    super(run, parent, body);
  }

  override matched(from: Branch, tags: Frame, finished: boolean): void {
    const { host } = this.run;
    const { key, lifetime } = this.distinctness;
    const keys = this.seen.get(from) ?? new SeenKeys(host);
    const listed = from.listed;
    if (listed) this.seen.set(from, keys);
    const fresh = !listed || keys.add(key(tags), lifetime ? lifetime(tags) : Infinity);
    if (finished) this.seen.delete(from);
    const heir = this.carryOn(from, finished);
    if (heir) this.seen.set(heir, finished ? keys : keys.copy());
    else if (finished) keys.clear();
    if (fresh) this.parent.matched(this, tags, false);
  }

  override persist(archive: Archive, link: Link): void {
    super.persist(archive, link);
    archive.list([...this.seen], (known) => {
      const entry: [Branch, SeenKeys] = [
        link(known?.[0]) as Branch,
        known?.[1] ?? new SeenKeys(this.run.host),
      ];
      entry[1].persist(archive);
      this.seen.set(...entry);
      return entry;
    });
  }

  protected override remove(child: Branch): void {
    this.seen.get(child)?.clear();
    this.seen.delete(child);
    super.remove(child);
  }
}
