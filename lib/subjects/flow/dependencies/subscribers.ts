// Who hears whom on the broker, as far as the nodes' settings tell.
import { memoized } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import type { Ties } from './parts';
import { TopicIndex, withoutShare } from '../../../base/mqtt/topic-index';

const ANY_TOPIC = '#';

/** A topic that comes from a message or from the environment may be any. */
export function filterOf({ topic, inputs, type }: FlowNode): string {
  const isSet = typeof topic === 'string' && topic !== '' && !/\$[{(]/.test(topic);
  return isSet && !(type === 'mqtt in' && inputs === 1) ? withoutShare(topic) : ANY_TOPIC;
}

/** Whether some topic may match both. */
export function overlap(oneFilter: string, otherFilter: string): boolean {
  const [one, other] = [oneFilter.split('/'), otherFilter.split('/')];
  for (let at = 0; at < Math.max(one.length, other.length); at += 1) {
    if (one[at] === '#' || other[at] === '#') return true;
    if (one[at] !== other[at] && one[at] !== '+' && other[at] !== '+') return false;
  }
  return true;
}

export class Subscribers {
  /** The `mqtt in` nodes that a slice may leave out. */
  readonly known: FlowNode[] = [];
  /** Those that subscribe as they run, or once for each instance of a subflow. */
  readonly unknown: FlowNode[] = [];
  private readonly index: TopicIndex<string>;
  private readonly overlaps = new Map<string, FlowNode[]>();

  constructor(ties: Ties) {
    for (const node of ties.nodes.values()) {
      if (node.type !== 'mqtt in') continue;
      const isKnown = !ties.isInSubflow(node) && node.inputs !== 1 && !/\$[{(]/.test(String(node.topic));
      (isKnown ? this.known : this.unknown).push(node);
    }
    this.index = new TopicIndex(this.known.map((node) => [filterOf(node), node.id]));
  }

  /** The ids of the known ones. */
  readonly hearing = memoized((topic: string): string[] => this.index.matching(topic), 10_000);

  /** Subscriptions that match one topic share its quality of service and its retained message. */
  overlapping(filter: string): FlowNode[] {
    const found = this.overlaps.get(filter) ?? this.known.filter((node) => overlap(filter, filterOf(node)));
    this.overlaps.set(filter, found);
    return found;
  }
}
