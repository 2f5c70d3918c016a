import type { Frame } from '../expressions/scope';
import { propertyReader } from '../values/records';
import type { EplEvent, EventType, Value } from '../types';
import type { CompiledFilter, FilterKey, FilterRange, Handle, Listening, Precedence } from './contracts';
import type { Instance } from './instance';
import { codeOf, inline, withEvent } from '../expressions/inline';
import { every } from '../values/code';
import { SparseMap } from '../values/sparse-map';
import { RangeIndex } from './range-index';
import { NONE } from '../values/lists';

/** So few subscriptions are tested sooner than their ranges are searched. */
const MOST_UNRANGED = 4;

/** The subscriptions that ask for certain values, and below it those that ask for more. */
class Node {
  first: Subscription | undefined = undefined;
  last: Subscription | undefined = undefined;
  size = 0;
  branches = NO_BRANCHES;
  ranges = NO_RANGES;
  /** Whether it has neither branches nor ranges. */
  isLeaf = true;

  rangeIndex(range: FilterRange): RangeIndex<Subscription> {
    for (const index of this.ranges) if (index.range.name === range.name) return index;
    const index = new RangeIndex<Subscription>(range);
    this.ranges = [...this.ranges, index];
    this.isLeaf = false;
    return index;
  }

  child(key: FilterKey, value: Value): Node {
    const { nodes } = this.branchFor(key);
    return nodes.entries.get(value) ?? nodes.add(value, new Node());
  }

  private branchFor({ property, read }: FilterKey): Branch {
    for (const branch of this.branches) if (branch.property === property) return branch;
    const branch: Branch = {
      property,
      read: read ?? propertyReader(property),
      nodes: new SparseMap(isVacant),
    };
    this.branches = [...this.branches, branch];
    this.isLeaf = false;
    return branch;
  }
}

function isVacant({ first, branches, ranges }: Node): boolean {
  if (first || ranges.some(({ isEmpty }) => !isEmpty)) return false;
  for (const { nodes } of branches)
    for (const node of nodes.entries.values()) if (!isVacant(node)) return false;
  return true;
}

interface Branch {
  property: string;
  read(event: EplEvent): Value;
  nodes: SparseMap<Value, Node>;
}

const NO_BRANCHES: readonly Branch[] = NONE;
const NO_RANGES: readonly RangeIndex<Subscription>[] = NONE;

/** `frame` has the slots before the event's. */
type Test = (event: EplEvent, frame: Frame) => boolean;

/** It is kept on `rest`. In a WeakMap it would keep its whole engine alive until a full collection. */
function testOf({ rest, slot }: CompiledFilter): Test | undefined {
  return rest && ((rest as { test?: Test }).test ??= withEvent(rest, slot, slot + 1));
}

export class Subscription implements Listening {
  live = true;
  precedence: Precedence | undefined = undefined;
  ignores: Listening['ignores'] = undefined;
  /** It is either in the list of a node, or in one of its ranges. */
  node: Node | undefined = undefined;
  ranged: Handle | undefined = undefined;
  previous: Subscription | undefined = undefined;
  next: Subscription | undefined = undefined;
  readonly test: Test | undefined;

  constructor(
    public serial: number,
    readonly instance: Instance,
    readonly early: boolean,
    readonly filter: CompiledFilter,
    readonly frame: Frame,
    readonly callback: (event: EplEvent) => void,
  ) {
    this.test = testOf(filter);
  }

  takes(event: EplEvent): boolean {
    const { test, instance } = this;
    if (test === undefined) return true;
    instance.dispatcher.current = instance;
    try {
      return test(event, this.frame);
    } catch (error) {
      instance.dispatcher.report(error, instance.statement);
      return false;
    }
  }

  cancel(): void {
    const { node, previous, next } = this;
    if (this.live) this.precedence?.leave();
    this.live = false;
    this.ranged?.cancel();
    if (!node) return;
    node.size--;
    if (previous) previous.next = next;
    else node.first = next;
    if (next) next.previous = previous;
    else node.last = previous;
    this.node = this.previous = this.next = undefined;
  }
}

/** Where the events of one type are looked up: under the type itself, and under each of its supertypes. */
export interface Channel {
  type: EventType;
  root: Node;
  inherited: Node[];
  /** What `update istream` makes of an event: null if it drops it. */
  rewrite: ((event: EplEvent) => EplEvent | null) | undefined;
}

/** Finds the subscriptions whose keys an event has, at the cost of one look-up for each indexed property. */
export class FilterIndex {
  private readonly channels = new Map<EventType, Channel>();

  channel(type: EventType): Channel {
    let channel = this.channels.get(type);
    if (!channel) {
      channel = {
        type,
        root: new Node(),
        rewrite: undefined,
        inherited: type.supertypes.map((supertype) => this.channel(supertype).root),
      };
      this.channels.set(type, channel);
    }
    return channel;
  }

  add(subscription: Subscription): void {
    const { filter, frame } = subscription;
    let node = this.channel(filter.type).root;
    for (const key of filter.keys) {
      const value = key.value(frame);
      if (value === null && !key.matchesNull) return;
      node = node.child(key, value);
    }
    if (node.size >= MOST_UNRANGED && filter.range) {
      subscription.ranged = node.rangeIndex(filter.range).add(subscription, filter.range, frame);
      if (subscription.ranged) return;
    }
    node.size++;
    subscription.node = node;
    subscription.previous = node.last;
    if (node.last) node.last.next = subscription;
    else node.first = subscription;
    node.last = subscription;
  }
}

/** The subscriptions that take an event. Its list is used again for the next. */
export class Takers {
  readonly found: Subscription[] = [];
  count = 0;

  find({ root, inherited }: Channel, event: EplEvent): void {
    this.count = 0;
    this.collect(root, event);
    for (let index = 0; index < inherited.length; index++) this.collect(inherited[index] as Node, event);
  }

  offer(subscription: Subscription, event: EplEvent): void {
    if (subscription.takes(event) && subscription.ignores?.(event) !== true)
      this.found[this.count++] = subscription;
  }

  private collect(node: Node, event: EplEvent): void {
    const { branches, ranges } = node;
    for (let index = 0; index < ranges.length; index++)
      (ranges[index] as RangeIndex<Subscription>).search(event, this);
    for (let index = 0; index < branches.length; index++) {
      const branch = branches[index] as Branch;
      const below = branch.nodes.entries.get(branch.read(event));
      if (below === undefined) continue;
      if (below.isLeaf) this.test(below, event);
      else this.collect(below, event);
    }
    this.test(node, event);
  }

  private test(node: Node, event: EplEvent): void {
    for (let subscription = node.first; subscription !== undefined; subscription = subscription.next)
      this.offer(subscription, event);
  }
}

export function allOf(conditions: ((frame: Frame) => boolean)[]): CompiledFilter['rest'] {
  return conditions.length < 2 ? conditions[0] : inline(every(conditions.map(codeOf)));
}
