// A running pattern is a tree of branches, one for each subexpression that is being waited for.
import type { Frame } from '../expressions/scope';
import type { Run } from './run';
import type { Archive } from '../state/archive';

/** Whom a branch reports to. */
export interface Parent {
  /** Whether a filter directly below goes on listening after a match, which saves starting another. */
  readonly repeats: boolean;
  /** `finished` says that the branch has let go of everything and will report no more. */
  matched(from: Branch, tags: Frame, finished: boolean): void;
  /** The branch can never match again. */
  failed(from: Branch): void;
}

/** A compiled subexpression. Making a branch and starting it are two steps, as it may report while it starts. */
export type Plan = (run: Run, parent: Parent) => Branch;

/** Persists a branch, or the lack of one, and gives it back. */
export type Link = (branch: Branch | undefined) => Branch | undefined;

export abstract class Branch {
  /** Which of its parent's operands it is. */
  position = 0;
  older: Branch | undefined = undefined;
  newer: Branch | undefined = undefined;
  listed = false;

  constructor(
    protected readonly run: Run,
    public parent: Parent,
  ) {}

  /** `tags` holds the events matched so far. */
  abstract start(tags: Frame): void;
  /** Lets go of everything. It may be called at any time, and again. */
  abstract stop(): void;
  /** On loading, this takes the place of `start`. */
  abstract persist(archive: Archive, link: Link): void;
  /** What makes the branches below it that have this position. */
  planAt?(position: number): Plan;
}

/** A branch with any number of live branches below it. They are linked, so that one can leave at no cost. */
export abstract class Fork extends Branch {
  protected newest: Branch | undefined = undefined;

  persist(archive: Archive, link: Link): void {
    const children: Branch[] = [];
    for (let child = this.newest; child; child = child.older) children.push(child);
    const linked = archive.list(children.reverse(), (child) => link(child) as Branch);
    if (archive.loading) for (const child of linked) this.add(child);
  }

  protected add(child: Branch): void {
    child.listed = true;
    child.older = this.newest;
    if (this.newest) this.newest.newer = child;
    this.newest = child;
  }

  protected remove(child: Branch): void {
    if (!child.listed) return;
    const { older, newer } = child;
    if (older) older.newer = newer;
    if (newer) newer.older = older;
    else this.newest = older;
    child.listed = false;
    child.older = child.newer = undefined;
  }

  stop(): void {
    for (let child = this.newest; child; child = this.newest) {
      this.remove(child);
      child.stop();
    }
  }
}
