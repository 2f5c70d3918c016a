// The editor's nodes, tabs and subflows.
import { RED } from '../../shared/editor/editor-kit.browser';

export interface DrawnNode {
  id: string;
  type: string;
  z: string;
  name?: string;
  /** A configuration node has none. */
  x?: number;
}

// The published types lack these.
const editor = RED as unknown as {
  nodes: {
    node(id: string): DrawnNode | undefined;
    filterNodes(filter: object): DrawnNode[];
    workspace(id?: string): { label?: string } | undefined;
    subflow(id?: string): { name?: string } | undefined;
    getWorkspaceOrder(): string[];
  };
  workspaces: { active(): string };
  utils: { getNodeLabel(node: DrawnNode, fallback: string): string };
};

export function drawnNode(id: string): DrawnNode | undefined {
  const node = editor.nodes.node(id);
  return node?.x === undefined ? undefined : node;
}

export const nodesOn = (canvas: string): DrawnNode[] => editor.nodes.filterNodes({ z: canvas });

/** The id of the tab or subflow that is on the canvas. */
export const activeCanvas = (): string => editor.workspaces.active();

export const isTab = (id: string): boolean => editor.nodes.workspace(id) !== undefined;

/** Of a tab or subflow. */
export const canvasLabel = (id?: string): string | undefined =>
  editor.nodes.workspace(id)?.label ?? editor.nodes.subflow(id)?.name;

/** As the canvas shows it. */
export function nodeLabel(node: DrawnNode): string {
  const kind = canvasLabel(node.type.replace(/^subflow:/, '')) ?? node.type;
  // A link node with no name has its id as a label, which the canvas hides.
  const label = editor.utils.getNodeLabel(node, kind).replace(/\\n ?/g, ' ');
  return label && (node.name || label !== node.id) ? label : kind;
}

/** Scenarios and traces call a node by its id if it has no name of its own. */
export function channelLabel(channel: string): string {
  const node = drawnNode(channel);
  return node ? nodeLabel(node) : channel;
}

/** The tabs that have an instance of a subflow, even inside another subflow. */
export function tabsUsing(subflow: string): string[] {
  const homes = new Set([subflow]);
  // The set grows while it is walked.
  for (const id of homes)
    for (const { z } of editor.nodes.filterNodes({ type: `subflow:${id}` })) homes.add(z);
  return editor.nodes.getWorkspaceOrder().filter((id) => homes.has(id));
}
