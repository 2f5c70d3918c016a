import { addTo } from '../../../base/structures/groups';
import { isWiredNode } from './complete-flow';
import type { FlowNode } from './flow-node';

/** A dashboard widget often has a label and no name. */
export const labelOf = ({ type, label }: FlowNode): string | undefined =>
  /^ui[_-]/.test(type) && typeof label === 'string' && label !== '' ? label : undefined;

/** What scenarios and traces call a flow's nodes. */
export class Channels {
  private readonly byId: Map<string, FlowNode>;
  private readonly byName = new Map<string, FlowNode[]>();
  private readonly byLabel = new Map<string, FlowNode[]>();

  constructor(flow: FlowNode[]) {
    this.byId = new Map(flow.map((node) => [node.id, node]));
    for (const node of flow.filter(isWiredNode)) {
      const label = labelOf(node);
      if (node.name) addTo(this.byName, node.name, node);
      if (label) addTo(this.byLabel, label, node);
    }
  }

  /** A node's name if that is unique, else its id. */
  of(nodeId: string): string {
    const name = this.byId.get(nodeId)?.name;
    if (!name || this.byId.has(name)) return nodeId;
    const namesakes = this.byName.get(name);
    return namesakes?.length === 1 && namesakes[0]?.id === nodeId ? name : nodeId;
  }

  /** The nodes that a channel could mean. */
  candidates(channel: string): FlowNode[] {
    const node = this.byId.get(channel);
    return node && isWiredNode(node) ? [node] : (this.byName.get(channel) ?? this.byLabel.get(channel) ?? []);
  }
}
