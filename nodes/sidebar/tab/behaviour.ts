import type { FlowNode } from '../../../lib/subjects/flow/model/flow-node';
import { LOOKS } from '../../../lib/subjects/flow/model/looks';
import { selectTab } from '../../../lib/subjects/flow/model/select-tab';

/** A text that changes with what a tab does, and not with its layout or with other tabs. The editor uses it too. */
export function behaviourOf(flow: FlowNode[], tab: string): string {
  const selected = selectTab(flow, tab, 'flows');
  const homes = new Set(selected.filter(({ wires }) => wires).map(({ z }) => z));
  const counts = ({ type, id, z, env }: FlowNode): boolean => {
    if (type === 'tab') return id === tab || homes.has(id);
    return type === 'group' ? Array.isArray(env) && env.length > 0 && homes.has(z) : type !== 'comment';
  };
  const nodes = selected.filter(counts);
  const groups = new Set(nodes.filter(({ type }) => type === 'group').map(({ id }) => id));
  const settingsOf = (node: FlowNode): unknown[] =>
    Object.entries(node)
      .filter(([key, value]) => !LOOKS.has(key) && (key !== 'g' || groups.has(String(value))))
      .sort(([one], [other]) => (one < other ? -1 : 1));
  return nodes
    .map((node) => JSON.stringify(settingsOf(node)))
    .sort()
    .join('\n');
}
