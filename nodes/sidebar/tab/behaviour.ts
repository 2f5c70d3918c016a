import { groupBy } from '../../../lib/base/structures/groups';
import type { FlowNode } from '../../../lib/subjects/flow/model/flow-node';
import { LOOKS } from '../../../lib/subjects/flow/model/looks';
import { selectTab } from '../../../lib/subjects/flow/model/select-tab';

/** The nodes that run when a tab is tested, with the subflows, configuration nodes, groups and tabs that they use. */
export function nodesOfTab(flow: FlowNode[], tab: string): FlowNode[] {
  const selected = selectTab(flow, tab, 'flows').filter(({ type }) => type !== 'comment');
  const byId = new Map(selected.map((node) => [node.id, node]));
  const members = groupBy(selected, ({ z }) => z);
  const isOnTab = ({ z = '', wires }: FlowNode): boolean =>
    wires !== undefined && byId.get(z)?.type === 'tab';
  const used = new Set(selected.filter((node) => node.id === tab || isOnTab(node)));
  // The set grows while it is walked.
  for (const node of used) {
    if (node.type === 'subflow') for (const member of members.get(node.id) ?? []) used.add(member);
    // Only a node's package knows which of its settings hold ids.
    JSON.stringify(node, (_, value: unknown) => {
      const named = typeof value === 'string' && byId.get(value.replace(/^subflow:/, ''));
      if (named && !named.wires) used.add(named);
      return value;
    });
  }
  return [...used];
}

/** A text that changes with what a tab does, and not with its layout or with other tabs. The editor uses it too. */
export function behaviourOf(flow: FlowNode[], tab: string): string {
  const setsVariables = ({ env }: FlowNode): boolean => Array.isArray(env) && env.length > 0;
  const nodes = nodesOfTab(flow, tab).filter((node) => node.type !== 'group' || setsVariables(node));
  const groups = new Set(nodes.filter(({ type }) => type === 'group').map(({ id }) => id));
  const settingsOf = (node: FlowNode): unknown[] =>
    Object.entries(node)
      .filter(([key, value]) => !LOOKS.has(key) && (key !== 'g' || groups.has(String(value))))
      .sort(([one], [other]) => (one < other ? -1 : 1));
  // The rest of this node lists the packages that any tab needs.
  const globals = flow.filter((node) => node.type === 'global-config' && setsVariables(node));
  return [...nodes.map(settingsOf), ...globals.map(({ env }) => env)]
    .map((settings) => JSON.stringify(settings))
    .sort()
    .join('\n');
}
