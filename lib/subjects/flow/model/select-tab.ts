import { InputError, type Place } from '../../../base/input/input-error';
import type { FlowNode } from './flow-node';

/** Marks a `link out` that leads, or may return, to a tab that does not run. What leaves by it is an output of the tab. */
export const LEAVES_TAB = 'shakedownLeavesTab';

/** The id of the node whose link call a message is to answer, if there is one. */
export function callerOf({ _linkSource: calls }: Record<string, unknown>): string | undefined {
  return Array.isArray(calls) ? (calls.at(-1) as { node?: string } | undefined)?.node : undefined;
}

/** One tab, with the subflows, configuration nodes and link-call subroutines that it needs, and the probes that watch it. */
export function selectTab(flow: FlowNode[], wanted: string, file: string): FlowNode[] {
  const tab = findTab(flow, wanted, { file });
  const onTab = flow.filter(({ z }) => z === tab.id);
  const byId = new Map(flow.map((node) => [node.id, node]));
  const called = calledNodes(byId, onTab);
  const otherTabs = new Set(
    flow.filter(({ type, id }) => type === 'tab' && id !== tab.id).map(({ id }) => id),
  );
  const watchesTab = ({ type, watch = 'input', scope }: FlowNode): boolean =>
    type === 'shakedown-probe' &&
    watch !== 'input' &&
    [scope].flat().some((id) => byId.get(String(id))?.z === tab.id);
  const isWanted = (node: FlowNode): boolean =>
    !otherTabs.has(node.z ?? '') ||
    watchesTab(node) ||
    called.has(node.id) ||
    node.type === 'group' ||
    !('x' in node);
  const kept = flow.filter(isWanted);
  const leaving = new Set(
    flow.flatMap((node) => {
      if (node.type === 'link in') return isWanted(node) ? [] : linksOf(node);
      const leaves = (id: string): boolean => byId.has(id) && !isWanted(byId.get(id) as FlowNode);
      return node.type === 'link out' && linksOf(node).some(leaves) ? [node.id] : [];
    }),
  );
  const calledFromElsewhere = calledNodes(
    byId,
    flow.filter(({ z }) => z !== tab.id),
  );
  for (const { id, type, mode } of onTab)
    if (type === 'link out' && mode === 'return' && (calledFromElsewhere.has(id) || !called.has(id)))
      leaving.add(id);
  return kept.map((node) => {
    if (node === tab) return { ...node, disabled: false };
    return leaving.has(node.id) ? { ...node, [LEAVES_TAB]: true } : node;
  });
}

/** The ids in a link node's `links`, which old flows give as one string. */
export function linksOf(node: FlowNode): string[] {
  return [node.links ?? []].flat().filter((id) => typeof id === 'string');
}

/** It may call any `link in` node. */
export const callsByName = ({ linkType, func }: FlowNode): boolean =>
  linkType === 'dynamic' || (typeof func === 'string' && func.includes('linkcall'));

export function findTab(flow: FlowNode[], wanted: string, place?: Place): FlowNode {
  const tabs = flow.filter(({ type }) => type === 'tab');
  const matching = tabs.filter(({ label }) => String(label).toLowerCase() === wanted.toLowerCase());
  const tab = tabs.find(({ id }) => id === wanted) ?? (matching.length === 1 ? matching[0] : undefined);
  if (tab) return tab;
  const choices = (matching.length > 0 ? matching : tabs).map(
    ({ id, label }) => `"${String(label)}" (${id})`,
  );
  const problem = matching.length > 0 ? `several tabs are called "${wanted}"` : `there is no tab "${wanted}"`;
  throw new InputError(`${problem}; choose from ${choices.join(', ')}`, place);
}

function calledNodes(byId: Map<string, FlowNode>, callers: FlowNode[]): Set<string> {
  const linkIns = [...byId.values()].filter(({ type }) => type === 'link in').map(({ id }) => id);
  const callsOf = (node: FlowNode): string[] => {
    if (callsByName(node)) return linkIns;
    return node.type === 'link call' ? linksOf(node) : [];
  };
  const called = new Set(callers.flatMap(callsOf));
  for (const id of called) {
    const node = byId.get(id);
    if (!node) continue;
    const linked = node.type === 'link out' ? linksOf(node) : [];
    for (const next of [...(node.wires?.flat() ?? []), ...linked, ...callsOf(node)]) called.add(next);
  }
  return called;
}
