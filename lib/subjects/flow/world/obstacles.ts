// The nodes that no input can reach, and why.
import { listIn } from '../../../base/input/json';
import type { WorldInput } from '../../../kernel/subject/world';
import { hasLifecycleCode, subflowOf, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import type { Roles } from './roles';
import { NOT_ALLOWED } from '../plan/contributed/modules';
import { callsByName } from '../model/select-tab';

export function findObstacles(roles: Roles, inputs: WorldInput[]): Record<string, string> {
  const { map, plan, connections, fed } = roles;
  const nodes = [...map.live.values()].filter(({ wires }) => wires);
  const links = nodes.filter(({ type }) => type === 'link in').map(({ id }) => id);
  const after = (id: string): string[] => {
    const node = map.live.get(id) as FlowNode;
    const wired = [...(connections.get(id)?.values() ?? [])].flat();
    const callsAny = callsByName(node);
    return [
      ...wired.flatMap(({ target }) =>
        typeof target === 'number'
          ? (map.instances.get(node.z ?? '') ?? []).map((each) => each.id)
          : target.id,
      ),
      ...(callsAny ? links : node.type === 'link call' ? listIn(node.links).map(textIn) : []),
      subflowOf(node) ?? '',
    ].filter((next) => map.live.has(next));
  };
  const spread = (starts: string[], known: ReadonlySet<string>): Set<string> => {
    const found = new Set(starts);
    for (const id of found) for (const next of after(id)) if (!known.has(next)) found.add(next);
    return found;
  };
  const startsItself = (node: FlowNode): boolean =>
    nodeTypeOf(node).ties?.observes !== undefined ||
    hasLifecycleCode(node) ||
    plan.isHarness(node) ||
    plan.contributed.unknown.real.has(node.id) ||
    plan.isSource(node);
  const starts = [
    ...inputs.flatMap(({ fires = [] }) => fires),
    ...nodes.filter(startsItself).map(({ id }) => id),
  ];
  const reachable = spread(starts, new Set());

  const obstacles = new Map<string, string>();
  const cutOff = nodes.filter(({ id, type }) => !reachable.has(id) && type !== 'comment');
  for (const root of [...cutOff.filter(({ id }) => !fed.has(id)), ...cutOff]) {
    if (obstacles.has(root.id)) continue;
    let [own, ofIt] = ['nothing is wired into it', 'into which nothing is wired'];
    if (fed.has(root.id))
      [own, ofIt] = ['no wire from a source leads to it', 'to which no wire from a source leads'];
    else if (root.type === 'link in')
      [own, ofIt] = ['its link has no other end', 'whose link has no other end'];
    for (const id of spread([root.id], reachable))
      if (!obstacles.has(id))
        obstacles.set(id, id === root.id ? own : `it comes after ${plan.placeOf(root.id)}, ${ofIt}`);
  }
  for (const { id, type } of nodes.filter((node) => roles.isStandIn(node) && !obstacles.has(node.id))) {
    const why = plan.contributed.unknown.reasons.get(id) ?? 'needs its package installed';
    if (type === NOT_ALLOWED) obstacles.set(id, 'it imports a module, so it runs only with --allow-module');
    else obstacles.set(id, `"${type}" ${why}. Until then, give it a sample message in a scenario`);
  }
  return Object.fromEntries(obstacles);
}
