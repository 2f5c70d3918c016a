import { topicMatches } from '../../../base/mqtt/topic';
import type { Connections } from '../connections';
import { textIn, type FlowMap } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';

/** Tells whether what a node sends can come back to it in the same instant, by wires, links or the broker. */
export function loopFinder({ live }: FlowMap, connections: Connections): (node: FlowNode) => boolean {
  const subscribers = [...live.values()].filter((node) => nodeTypeOf(node).ties?.broker === 'subscribes');
  const after = (node: FlowNode): FlowNode[] => {
    const { ties, wait } = nodeTypeOf(node);
    const topic = textIn(node.topic);
    if (ties?.broker === 'publishes')
      return subscribers.filter((other) => topic === '' || topicMatches(textIn(other.topic), topic));
    if (wait?.(node) && node.type !== 'join') return [];
    const wired = [...(connections.get(node.id)?.values() ?? [])].flat();
    return wired.flatMap(({ target }) => (typeof target === 'number' ? [] : target));
  };
  const known = new Map<FlowNode, FlowNode[]>();
  return (start) => {
    const found = new Set([start]);
    for (const node of found) {
      const next = known.get(node) ?? after(node);
      known.set(node, next);
      if (next.includes(start)) return true;
      for (const other of next) found.add(other);
    }
    return false;
  };
}
