// `and`, `or` and `not`.
import { EvaluationError } from '../../errors';
import type { Frame } from '../../expressions/scope';
import { Branch, type Link, type Parent, type Plan } from '../branch';
import type { Run } from '../run';
import type { Archive } from '../../state/archive';

const MAX_COMBINATIONS = 1_000_000;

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
    this.live = operands.map((plan, position) => {
      const child = plan(run, this);
      child.position = position;
      return child;
    });
  }

  abstract matched(from: Branch, tags: Frame, finished: boolean): void;
  abstract failed(from: Branch): void;

  start(tags: Frame): void {
    for (const child of this.live) child?.start(tags);
  }

  stop(): void {
    for (const child of this.live) child?.stop();
    this.live.fill(undefined);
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
  private matches: Frame[][] = this.live.map(() => []);
  private kept = 0;

  matched(from: Branch, tags: Frame, finished: boolean): void {
    const { live, matches } = this;
    const { position } = from;
    if (!live[position]) return;
    if (finished) live[position] = undefined;
    const complete = matches.every((list, other) => other === position || list.length > 0);
    // A `not` has had its one match, so only the other operands can come back for this one.
    if (!complete || live.some((child) => child !== from && canMatch(child))) this.keep(position, tags);
    if (!complete) return;
    const combined = this.combine(position, tags);
    const done = !live.some(canMatch);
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
    this.matches = [];
  }

  override persist(archive: Archive, link: Link): void {
    super.persist(archive, link);
    this.matches = archive.value(this.matches);
    this.kept = archive.value(this.kept);
  }

  private keep(position: number, tags: Frame): void {
    this.matches[position]?.push(tags);
    this.kept++;
    this.run.host.retain(1);
  }

  private combine(position: number, tags: Frame): Frame[] {
    const others = this.matches.filter((_, other) => other !== position);
    if (others.reduce((product, list) => product * list.length, 1) > MAX_COMBINATIONS) {
      throw new EvaluationError(
        `"and" would give over ${MAX_COMBINATIONS.toLocaleString('en-US')} matches at once`,
      );
    }
    let combined = [tags];
    for (const list of others)
      combined = combined.flatMap((base) => list.map((match) => overlay(base, match)));
    return combined;
  }
}

function canMatch(branch: Branch | undefined): boolean {
  return branch !== undefined && !(branch instanceof Not);
}

function overlay(base: Frame, top: Frame): Frame {
  return base.map((value, slot) => top[slot] ?? value);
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
