// What scenarios and traces call a flow's nodes, and what each is for.
import { addTo } from '../../../base/structures/groups';
import type { NamedPart } from '../../../kernel/subject';
import { labelOf } from '../model/channels';
import { isWiredNode } from '../model/complete-flow';
import type { FlowNode } from '../model/flow-node';
import { LEAVES_TAB, linksOf } from '../model/select-tab';
import type { FlowPlan } from '.';

export function namedParts(plan: FlowPlan): NamedPart[] {
  const nodes = new Map(plan.flow.filter(isWiredNode).map((node) => [node.id, node]));
  const mocked = new Set(plan.mocks.flatMap(({ types }) => types));
  const roleOf = (node: FlowNode): NamedPart['role'] => {
    if (node.type === 'debug') return 'debug';
    if (plan.isSource(node)) return 'source';
    return mocked.has(node.type) || plan.pack.traced?.[node.type] || node[LEAVES_TAB] ? 'output' : undefined;
  };

  const endsOf = (port: string[]): string[] => {
    const reached = new Set(port);
    for (const id of reached) {
      const node = nodes.get(id);
      for (const next of node?.type === 'link out' ? linksOf(node) : (node?.wires?.flat() ?? []))
        reached.add(next);
    }
    return [...reached].filter(
      (id) => nodes.has(id) && ['output', 'debug'].includes(roleOf(nodes.get(id) as FlowNode) ?? ''),
    );
  };
  const beside = new Map<string, string[][]>();
  for (const port of [...nodes.values()].flatMap(({ wires = [] }) => wires)) {
    const debugIds = port.filter((id) => nodes.get(id)?.type === 'debug');
    const ends = debugIds.length > 0 ? endsOf(port) : [];
    for (const id of debugIds) addTo(beside, id, ends);
  }

  return [
    ...plan.flow
      .filter(({ type }) => type === 'tab')
      .map(({ id, label }): NamedPart => ({ id, channel: String(label ?? id), role: 'tab' })),
    ...[...nodes.values()].map((node) => ({
      id: node.id,
      channel: plan.channels.of(node.id),
      name: node.name || undefined,
      label: labelOf(node),
      showsTopic: !/mqtt|^inject$/i.test(node.type) && !node[LEAVES_TAB],
      role: roleOf(node),
      beside: beside.get(node.id),
    })),
  ];
}
