import type { Frame } from '../expressions/scope';
import { propertyReader } from '../values/records';
import type { EplEvent, EventType, Value } from '../types';
import type { CompiledFilter, FilterKey, Listening } from './contracts';
import type { Instance } from './instance';

/** The subscriptions that ask for certain values, and below it those that ask for more. */
class Node {
  first: Subscription | undefined = undefined;
  last: Subscription | undefined = undefined;
  readonly branches: Branch[] = [];

  constructor(
    readonly branch?: Branch,
    readonly value?: Value,
  ) {}

  child(key: FilterKey, value: Value): Node {
    let branch = this.branches.find((candidate) => candidate.property === key.property);
    if (!branch) {
      branch = {
        property: key.property,
        read: key.read ?? propertyReader(key.property),
        nodes: new Map(),
        owner: this,
      };
      this.branches.push(branch);
    }
    let node = branch.nodes.get(value);
    if (!node) branch.nodes.set(value, (node = new Node(branch, value)));
    return node;
  }

  /** Leaves the index if nothing is at it or below it. */
  prune(): void {
    const { branch } = this;
    if (!branch || this.first || this.branches.some((below) => below.nodes.size > 0)) return;
    branch.nodes.delete(this.value);
    branch.owner.prune();
  }
}

interface Branch {
  property: string;
  read(event: EplEvent): Value;
  nodes: Map<Value | undefined, Node>;
  owner: Node;
}

export class Subscription implements Listening {
  live = true;
  node: Node | undefined = undefined;
  previous: Subscription | undefined = undefined;
  next: Subscription | undefined = undefined;

  constructor(
    public serial: number,
    readonly instance: Instance,
    readonly early: boolean,
    readonly filter: CompiledFilter,
    readonly frame: Frame,
    readonly callback: (event: EplEvent) => void,
  ) {}

  cancel(): void {
    const { node, previous, next } = this;
    this.live = false;
    if (!node) return;
    if (previous) previous.next = next;
    else node.first = next;
    if (next) next.previous = previous;
    else node.last = previous;
    this.node = this.previous = this.next = undefined;
    node.prune();
  }
}

/** Where the events of one type are looked up: under the type itself, and under each of its supertypes. */
export interface Channel {
  type: EventType;
  roots: Node[];
}

/** Finds the subscriptions whose keys an event has, at the cost of one look-up for each indexed property. */
export class FilterIndex {
  private readonly channels = new Map<EventType, Channel>();

  channel(type: EventType): Channel {
    let channel = this.channels.get(type);
    if (!channel) {
      channel = { type, roots: [new Node(), ...type.supertypes.map((supertype) => this.root(supertype))] };
      this.channels.set(type, channel);
    }
    return channel;
  }

  add(subscription: Subscription): void {
    const { filter, frame } = subscription;
    let node = this.root(filter.type);
    for (const key of filter.keys) {
      const value = key.value(frame);
      if (value === null && !key.matchesNull) {
        node.prune();
        return;
      }
      node = node.child(key, value);
    }
    subscription.node = node;
    subscription.previous = node.last;
    if (node.last) node.last.next = subscription;
    else node.first = subscription;
    node.last = subscription;
  }

  private root(type: EventType): Node {
    return this.channel(type).roots[0] as Node;
  }
}

/** Adds to `found` the subscriptions at and below `node` that take `event`. */
export function collect(node: Node, event: EplEvent, found: Subscription[]): void {
  for (const branch of node.branches) {
    const below = branch.nodes.get(branch.read(event));
    if (below) collect(below, event, found);
  }
  for (let subscription = node.first; subscription; subscription = subscription.next) {
    if (subscription.filter.rest === undefined || subscription.instance.passes(subscription, event)) {
      found.push(subscription);
    }
  }
}

export function allOf(tests: ((frame: Frame) => boolean)[]): CompiledFilter['rest'] {
  if (tests.length < 2) return tests[0];
  return (frame) => {
    for (const test of tests) if (!test(frame)) return false;
    return true;
  };
}
