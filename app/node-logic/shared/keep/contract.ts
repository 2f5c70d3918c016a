import type { Clock } from '../../../../lib/base/time/steady-clock';
import type { Work } from '../work-queue';

/** What a node had when it stopped. Read each list once, `parts` first. Reading lets other nodes run. */
export interface Saved<Part, Change> {
  /** Of the last snapshot. */
  parts: AsyncIterable<Part>;
  /** Since then, oldest first. There are none after a deploy or a clean stop. */
  changes: AsyncIterable<Change>;
}

/** A node's state, as plain JSON. */
export interface NodeState<Part, Change> {
  /** Whether the node goes on from its earlier state. If not, that is deleted. */
  keep: boolean;
  /** What messages call it, such as "objects". */
  plural: string;
  /** For a node whose settings choose between kinds of state. Stored state of another kind is deleted. */
  kind?: string;
  /**
   * Called once, before any work, with nothing if nothing was saved. If it throws, it is called again with nothing, so
   * it should change the node only at its end.
   */
  restore(saved: Saved<Part, Change> | undefined): void | Promise<void>;
  /** The whole state, in small parts. Other nodes run between parts, but no work of this one. */
  snapshot(): Iterable<Part>;
  /** What has changed since it or `snapshot` was last read. For a node that calls `changed`, and not `record`. */
  changes?(): Iterable<Change>;
  /** Whether state that `restore` refuses is left alone until `reset`, as undoing an edit would bring it back. */
  waitsForReset?: boolean;
  /** Whether the node needs `lastSaved`. Its state is then also kept in memory, even without `keep`. */
  rewinds?: boolean;
  /** The node's last work, before its last snapshot. */
  closing?(isDeleted: boolean): void | Promise<void>;
}

/** Keeps a node's state over deploys, restarts and crashes. */
export interface Keeper<Change> {
  /** Goes on over a deploy or a restart, and ignores steps of the system's clock. Read it only from `restore` on. */
  readonly clock: Clock;
  /** Whether the state outlasts a restart. */
  readonly isLasting: boolean;
  /** Whether `restore` refused the stored state, which is then not written over until `reset`. */
  readonly isHeld: boolean;
  /** All that changes the state goes through this, in order. Work for a `message` is refused if too many wait. */
  run<Result>(work: Work<Result>, message?: unknown): Result | Promise<Result>;
  /** The same, ahead of all that waits. */
  runFirst(work: () => Promise<void>): Promise<void>;
  /** Notes one change. `describe` is called at once, or never if a snapshot is due anyway. */
  record(describe: () => Change): void;
  /** Says that `changes` has something. For a state without that, asks for a snapshot. */
  changed(): void;
  /** What `restore` would get after a crash, but with every change that has been read. Throws if a save has spoilt that. */
  lastSaved(): Saved<unknown, Change> | undefined;
  /** Says that the state was replaced as a whole. */
  reset(): void;
}
