import type { FlowNode } from './flow-node';

const LOOSE_TAB = 'shakedown-loose-nodes';

/** Supplies what the editor would when it imports a partial export: a tab for every node, and a position. */
export function completeFlow(nodes: FlowNode[]): FlowNode[] {
  const containers = new Set(nodes.filter(isContainer).map(({ id }) => id));
  const groups = new Map(nodes.filter(({ type }) => type === 'group').map((group) => [group.id, group]));
  const targets = new Set(nodes.flatMap(({ wires = [] }) => wires.flat()));
  const addedTabs: FlowNode[] = [];
  const completed = nodes.map((node): FlowNode => {
    if (isContainer(node)) return node;
    // Node-RED takes whatever has no position for a configuration node.
    const placed: FlowNode =
      node.wires || 'x' in node || targets.has(node.id)
        ? { x: 0, y: 0, ...node, z: node.z || LOOSE_TAB }
        : { ...node };
    if (placed.z && !containers.has(placed.z)) {
      containers.add(placed.z);
      addedTabs.push({ id: placed.z, type: 'tab', label: `Flow ${addedTabs.length + 1}` });
    }
    // Node-RED would wait for ever for such a group's parent.
    if (!hasSoundGroup(node, groups)) delete placed.g;
    return placed;
  });
  return [...addedTabs, ...completed];
}

export function isContainer({ type }: FlowNode): boolean {
  return type === 'tab' || type === 'subflow';
}

/** Whether the object is a node on a canvas that can send or receive. */
export function isWiredNode(node: FlowNode): boolean {
  return 'x' in node && !isContainer(node) && node.type !== 'group' && node.type !== 'comment';
}

function hasSoundGroup(node: FlowNode, groups: Map<string, FlowNode>): boolean {
  const seen = new Set<FlowNode>();
  for (let member = node; typeof member.g === 'string';) {
    const group = groups.get(member.g);
    if (!group || group.z !== node.z || seen.has(group)) return false;
    seen.add(group);
    member = group;
  }
  return true;
}
