import type { Json } from '../../base/input/json';
import { entryBefore, lastOf, type Entry } from '../state/event-index';
import type { Instance } from '../state/instances';
import { NO_EDITS, type Chain, type Edit } from '../state/state';

/** One event's way through a chain: inwards past the instances that it concerns, and back out if it is refused. */
export class Walk {
  /** The instance that is being stepped, or undefined for the chain's body. */
  at: Instance | undefined = undefined;
  edits = NO_EDITS;
  private readonly ahead: (Entry | undefined)[];
  private behind: (Entry | undefined)[] | undefined = undefined;

  constructor(
    readonly chain: Chain,
    private readonly event: Json,
    private readonly loosely: boolean,
    /** The instance in which the whole chain stands. */
    readonly outer: Instance | undefined,
  ) {
    this.ahead = chain.instances.inward.listsFor(event, loosely);
  }

  inward(): Instance | undefined {
    const { ahead } = this;
    let nearest: Instance | undefined;
    for (const entry of ahead)
      if (entry && (!nearest || entry.instance.order < nearest.order)) nearest = entry.instance;
    for (let i = 0; nearest && i < ahead.length; i++)
      if (ahead[i]?.instance === nearest) ahead[i] = ahead[i]?.next;
    return (this.at = nearest);
  }

  note(edit: Edit): void {
    if (this.edits.length === 0) this.edits = [edit];
    else this.edits.push(edit);
  }

  /** The next instance that gets a refused event. What was stepped further in is forgotten. */
  outward(): Instance | undefined {
    const limit = this.at?.order ?? Infinity;
    const behind = (this.behind ??= this.chain.instances.outward
      .listsFor(this.event, this.loosely)
      .map(lastOf));
    let nearest: Instance | undefined;
    for (let i = 0; i < behind.length; i++) {
      let entry = behind[i];
      while (entry && entry.instance.order >= limit) entry = entryBefore(entry);
      behind[i] = entry;
      if (entry && (!nearest || entry.instance.order > nearest.order)) nearest = entry.instance;
    }
    const { edits } = this;
    while (nearest && (edits.at(-1)?.instance.order ?? -1) > nearest.order) edits.pop();
    return (this.at = nearest);
  }
}
