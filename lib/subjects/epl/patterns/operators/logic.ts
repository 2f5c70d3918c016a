// `and`, `or` and `not`.
import { EvaluationError } from '../../errors';
import type { Frame } from '../../expressions/scope';
import { Branch, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import type { Archive } from '../../state/archive';

const MAX_COMBINATIONS = 1_000_000;
const NO_MATCHES: undefined[] = [];

/** Runs one branch of each operand, side by side. */
abstract class Junction extends Branch implements Parent {
  readonly repeats = false;
  /** By position; unset once finished. */
  protected readonly live: (Branch | undefined)[];

  constructor(
    run: Run,
    parent: Parent,
    private readonly operands: Plan[],
  ) {
    super(run, parent);
    this.live = new Array<Branch | undefined>(operands.length);
    for (let position = 0; position < operands.length; position++) {
      const child = (operands[position] as Plan)(run, this);
      child.position = position;
      this.live[position] = child;
    }
  }

  abstract matched(from: Branch, tags: Frame, finished: boolean): void;
  abstract failed(from: Branch): void;

  start(tags: Frame): void {
    for (const child of this.live) child?.start(tags);
  }

  stop(): void {
    const { live } = this;
    for (let position = 0; position < live.length; position++) {
      live[position]?.stop();
      live[position] = undefined;
    }
  }

  persist(archive: Archive, link: Link): void {
    this.live.forEach((child, position) => (this.live[position] = link(child)));
  }

  override planAt(position: number): Plan {
    return this.operands[position] as Plan;
  }
}

export class Or extends Junction {
  matched(_from: Branch, tags: Frame, finished: boolean): void {
    if (finished) this.stop();
    this.parent.matched(this, tags, finished);
  }

  failed(from: Branch): void {
    this.live[from.position] = undefined;
    if (!this.live.some(Boolean)) this.parent.failed(this);
  }
}

/** Once all its operands have matched, each match of one is combined with all the matches of the others. */
export class And extends Junction {
  /** By position; unset until it has one. */
  private matches = new Array<Frame[] | undefined>(this.live.length);
  private kept = 0;

  matched(from: Branch, tags: Frame, finished: boolean): void {
    const { live, matches } = this;
    const { position } = from;
    if (!live[position]) return;
    if (finished) live[position] = undefined;
    let combinations = 1;
    // A `not` has had its one match, so only the other operands can come back for this one.
    let othersCanMatch = false;
    for (let other = 0; other < live.length; other++) {
      if (other === position) continue;
      combinations *= matches[other]?.length ?? 0;
      othersCanMatch ||= canMatch(live[other]);
    }
    const complete = combinations > 0;
    if (!complete || othersCanMatch) this.keep(position, tags);
    if (!complete) return;
    if (combinations > MAX_COMBINATIONS)
      throw new EvaluationError(
        `"and" would give over ${MAX_COMBINATIONS.toLocaleString('en-US')} matches at once`,
      );
    const combined = this.combine(position, tags);
    const done = !othersCanMatch && !canMatch(live[position]);
    if (done) this.stop();
    for (const match of combined) this.parent.matched(this, match, done);
  }

  failed(): void {
    this.stop();
    this.parent.failed(this);
  }

  override stop(): void {
    super.stop();
    this.run.host.retain(-this.kept);
    this.kept = 0;
    this.matches = NO_MATCHES;
  }

  override persist(archive: Archive, link: Link): void {
    super.persist(archive, link);
    this.matches = archive.value(this.matches);
    this.kept = archive.value(this.kept);
  }

  private keep(position: number, tags: Frame): void {
    const earlier = this.matches[position];
    if (earlier) earlier.push(tags);
    else this.matches[position] = [tags];
    this.kept++;
    this.run.host.retain(1);
  }

  private combine(position: number, tags: Frame): Frame[] {
    let combined = [tags];
    for (let other = 0; other < this.matches.length; other++) {
      if (other === position) continue;
      const list = this.matches[other] as Frame[];
      if (combined.length === 1 && list.length === 1)
        combined[0] = overlay(combined[0] as Frame, list[0] as Frame);
      else combined = combined.flatMap((base) => list.map((match) => overlay(base, match)));
    }
    return combined;
  }
}

function canMatch(branch: Branch | undefined): boolean {
  return branch !== undefined && !(branch instanceof Not);
}

function overlay(base: Frame, top: Frame): Frame {
  const frame = base.slice();
  for (let slot = 0; slot < frame.length; slot++) frame[slot] = top[slot] ?? frame[slot] ?? null;
  return frame;
}

/** Matches as it starts, and fails when its body has matched for good. */
export class Not extends Branch implements Parent {
  readonly repeats = false;
  private body: Branch;

  constructor(
    run: Run,
    parent: Parent,
    private readonly plan: Plan,
  ) {
    super(run, parent);
    this.body = plan(run, this);
  }

  start(tags: Frame): void {
    this.body.start(tags);
    this.parent.matched(this, tags, false);
  }

  matched(_from: Branch, _tags: Frame, finished: boolean): void {
    if (finished) this.parent.failed(this);
  }

  failed(): void {
    // What must not happen now cannot.
  }

  stop(): void {
    this.body.stop();
  }

  persist(_archive: Archive, link: Link): void {
    this.body = link(this.body) as Branch;
  }

  override planAt(): Plan {
    return this.plan;
  }
}
