import { Heap, type HeapItem } from '../../base/structures/heap';
import type { Witness } from '../contract';
import { EventIndex, type Entry } from './event-index';
import type { KeptWitness } from './footprint';
import { interestsOf, type Interest } from './interests';
import { EMPTY, NEVER, type State, type Term } from './state';
import type { Terms } from './terms';

/**
 * How an instance stands to the rest of its chain, R:
 * `before` is `i | R`, `after` is `R | i`, `both` is `i /\ R`, and `filter` is `selector >> i : R`.
 */
export type Role = 'before' | 'after' | 'both' | 'filter';

export interface Instance extends HeapItem {
  readonly role: Role;
  readonly selector: Term | undefined;
  /** Grows inwards. */
  readonly order: number;
  state: State;
  /** The event that began it, and the last few that it took since. */
  opening: KeptWitness | undefined;
  latest: KeptWitness[] | undefined;
  /** What the large ones among them add to the size. */
  trailParts: number;
  /** The first of its places in the index, while it is alive. */
  entry: Entry | undefined;
}

const LATEST_KEPT = 5;
const NO_INTERESTS: Interest[] = [];

export function trailOf({ opening, latest = [] }: Instance): Witness[] {
  return opening ? [opening, ...latest] : [...latest];
}

export function isOver(role: Role, state: State): boolean {
  return role !== 'filter' && state.kind === (role === 'both' ? 'all' : 'empty');
}

/** The live instances of one chain. An event or a deadline finds those that it concerns, and meets no other. */
export class Instances {
  count = 0;
  /** How many do not let the trace end. */
  unfinished = 0;
  size = 0;
  /** An event meets these on its way in, outermost first. */
  readonly inward = new EventIndex();
  /** An event that was refused further in meets these, innermost first. */
  readonly outward = new EventIndex();
  /** Those that have a timer running. */
  private readonly deadlines = new Heap(isDueBefore);
  private created = 0;

  get due(): number {
    return this.deadlines.first?.state.due ?? NEVER;
  }

  dueBy(time: number): Instance[] {
    return this.deadlines.leading(({ state }) => state.due <= time).sort(byOrder);
  }

  /** A new innermost instance, which counts once `update` has given it a state. */
  create(role: Role, selector: Term | undefined, opening?: Witness, latest?: Witness[]): Instance {
    return {
      role,
      selector,
      order: this.created++,
      state: EMPTY,
      opening,
      latest,
      trailParts: 0,
      entry: undefined,
      heapIndex: -1,
    };
  }

  update(terms: Terms, instance: Instance, state: State): void {
    const { role, selector, entry, state: before } = instance;
    if (isOver(role, state)) return this.remove(instance);
    this.count += Number(entry === undefined);
    this.setState(instance, state);
    if (!entry || (!selector && state !== before))
      this.indexOf(instance).file(instance, interestsOf(terms, instance));
    const { witness, weighs } = terms.attempt;
    if (witness) {
      if (!entry) instance.opening = witness;
      else if (!instance.latest) instance.latest = [witness];
      else if (instance.latest.push(witness) > LATEST_KEPT) instance.latest.shift();
    }
    if (!weighs) return;
    let parts = instance.opening?.parts ?? 0;
    if (instance.latest) for (const kept of instance.latest) parts += kept.parts ?? 0;
    this.setTrailParts(instance, parts);
  }

  remove(instance: Instance): void {
    this.count -= Number(instance.entry !== undefined);
    this.setState(instance, EMPTY);
    this.setTrailParts(instance, 0);
    this.indexOf(instance).file(instance, NO_INTERESTS);
  }

  /** Outermost first. With a limit, it is any few of them. */
  list(limit = Infinity, wanted: (instance: Instance) => boolean = () => true): Instance[] {
    return [...this.inward.instances(limit, wanted), ...this.outward.instances(limit, wanted)]
      .sort(byOrder)
      .slice(0, limit);
  }

  private setState(instance: Instance, state: State): void {
    this.unfinished += Number(instance.state.halts) - Number(state.halts);
    this.size += state.size - instance.state.size;
    instance.state = state;
    if (state.due === NEVER) this.deadlines.remove(instance);
    else this.deadlines.update(instance);
  }

  private setTrailParts(instance: Instance, parts: number): void {
    this.size += parts - instance.trailParts;
    instance.trailParts = parts;
  }

  private indexOf({ role }: Instance): EventIndex {
    return role === 'after' ? this.outward : this.inward;
  }
}

function byOrder(a: Instance, b: Instance): number {
  return a.order - b.order;
}

function isDueBefore(a: Instance, b: Instance): boolean {
  return a.state.due < b.state.due;
}
