import type { FlowNode } from './model/flow-node';
import { shorten } from '../../base/text/splice';
import { addTo } from '../../base/structures/groups';
import { subflowOf, textIn, type FlowMap } from './model/flow-map';
import { nodeTypeOf } from './node-types';

export interface NodeName {
  /** Unique in its tab. */
  label: string;
  place: string;
  /** A unique path for its virtual files, without an extension. */
  path: string;
}

type Nodes = Pick<FlowMap, 'live'>;

const LONGEST_LABEL = 60;
const CONTAINERS = ['tab', 'subflow'];
const OWN_SETTINGS = 'settings';

function labelOf(node: FlowNode, map: Nodes): string {
  const subflow = map.live.get(subflowOf(node) ?? '');
  const given = textIn(node.type === 'tab' ? node.label : node.name).trim() || textIn(subflow?.name).trim();
  const described = (): string =>
    nodeTypeOf(node).describe?.(node, map.live) ?? `${node.type} ${textIn(node.label) || textIn(node.topic)}`;
  return shorten(given || described(), LONGEST_LABEL);
}

/** The report's viewer splits paths at slashes and keeps them in its address. */
const asSegment = (label: string): string => label.replace(/(?<=.)\?$/, '').replace(/[/\\#?%]|^\.+/g, '_');

/** Namesakes get their ids, which the editor's search finds. */
function uniqueLabels(nodes: FlowNode[], map: Nodes): [FlowNode, string][] {
  const namesakes = new Map<string, [FlowNode, string][]>();
  for (const node of nodes) {
    const label = labelOf(node, map);
    addTo(namesakes, asSegment(label), [node, label]);
  }
  return [...namesakes.values()].flatMap((group) =>
    group.length === 1
      ? group
      : group.map(([node, label]): [FlowNode, string] => [node, `${label} (${node.id})`]),
  );
}

export function nameNodes(map: Nodes): Map<string, NodeName> {
  const members = new Map<string | undefined, FlowNode[]>();
  const containers: FlowNode[] = [];
  for (const node of map.live.values()) {
    if (CONTAINERS.includes(node.type)) containers.push(node);
    else addTo(members, map.live.has(node.z ?? '') ? node.z : undefined, node);
  }
  const names = new Map<string, NodeName>();
  const add = (node: FlowNode, tab: string, label: string): void => {
    names.set(node.id, { label, place: `${tab} › ${label}`, path: `${asSegment(tab)}/${asSegment(label)}` });
  };
  const tabs = new Map<string | undefined, string>();
  for (const [container, label] of uniqueLabels(containers, map)) {
    tabs.set(container.id, label);
    add(container, label, container.type === 'tab' ? OWN_SETTINGS : 'subflow');
  }
  for (const [id, nodes] of members) {
    for (const [node, label] of uniqueLabels(nodes, map)) add(node, tabs.get(id) ?? 'Flow', label);
  }
  return names;
}

/** Gives a node's place, such as `Heating › thermostat`, by its id. */
export function placeNamer(flow: FlowNode[]): (nodeId: string) => string {
  const names = nameNodes({ live: new Map(flow.map((node) => [node.id, node])) });
  return (nodeId) => names.get(nodeId)?.place ?? nodeId;
}
