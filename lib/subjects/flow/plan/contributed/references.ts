import { isContainer, isWiredNode } from '../../model/complete-flow';
import type { FlowNode } from '../../model/flow-node';

/** Gives a node with the configuration nodes that it refers to, and those that they refer to. */
export function configurationsIn(flow: FlowNode[]): (node: FlowNode) => FlowNode[] {
  const configs = flow.filter(
    (node) => !isWiredNode(node) && !isContainer(node) && !['group', 'comment'].includes(node.type),
  );
  return (first) => {
    const reached = new Set([first]);
    for (const node of reached) {
      const settings = JSON.stringify({ ...node, name: undefined, type: undefined });
      for (const config of configs) if (settings.includes(JSON.stringify(config.id))) reached.add(config);
    }
    return [...reached];
  };
}
