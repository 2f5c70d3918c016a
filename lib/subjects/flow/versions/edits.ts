// How two versions of a flow differ, once their ids are the same.
import { isDeepStrictEqual } from 'node:util';
import { addTo, groupBy } from '../../../base/structures/groups';
import { topicMatches } from '../../../base/mqtt/topic';
import { both, otherVersion, VERSIONS, type Both, type Edit } from '../../../kernel/comparison/versions';
import { isContainer } from '../model/complete-flow';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';
import { nodeTypeOf } from '../node-types';
import { withIds } from './references';

/** With no layout, as `Meaning` gives them. */
type Nodes = ReadonlyMap<string, FlowNode>;

const WIRING = new Set(['wires', 'links', 'in', 'out']);
const SETTING_NAMES: Record<string, string> = {
  func: 'code',
  initialize: 'On Start',
  finalize: 'On Stop',
  z: 'tab',
  g: 'group',
};

/** `onCanvas` tells a node that gets messages from one that only holds or serves others. */
export function editsBetween(
  given: Both<Nodes>,
  onCanvas: (id: string) => boolean,
  placeOf: (id: string) => string,
): Edit[] {
  const nodes = both((version) => withoutOwnDebug(given[version], given[otherVersion(version)]));
  const users = usersIn(nodes);
  const editOf = (id: string, change: Edit['change'], settings: string[] = []): Edit => {
    const held = new Set([id]);
    for (const each of held) for (const user of users.get(each) ?? []) held.add(user);
    const at = [...held].filter(onCanvas);
    const isConnection = !onCanvas(id) && change === 'changed' && !settings.includes('env');
    const starts = VERSIONS.some((version) => nodes[version].get(id)?.initialize !== undefined);
    return {
      element: id,
      place: placeOf(id),
      type: ((nodes.new.get(id) ?? nodes.old.get(id)) as FlowNode).type,
      change,
      settings: settings.map((key) => SETTING_NAMES[key] ?? key),
      at,
      reachedBy: at.map(nodePoint),
      ...(starts && (change !== 'changed' || settings.includes('initialize')) && { actsAtStart: true }),
      ...(isConnection &&
        !isContainer(nodes.new.get(id) as FlowNode) && {
          unseen: 'a mock takes its place, and may not read these settings',
        }),
    };
  };
  const edits = [...new Set([...nodes.new.keys(), ...nodes.old.keys()])].flatMap((id): Edit | [] => {
    const [old, now] = [nodes.old.get(id), nodes.new.get(id)];
    const only = old ?? (now as FlowNode);
    // The nodes in it, or those that use it, are edits already.
    if (!old || !now) return onCanvas(id) || only.env ? editOf(id, now ? 'added' : 'removed') : [];
    const keys = [...new Set([...Object.keys(old), ...Object.keys(now)])];
    const settings = keys.filter((key) => !isSame(key, old, now));
    if (settings.length === 0) return [];
    if (settings.every((key) => WIRING.has(key))) return editOf(id, 'rewired');
    return editOf(id, 'changed', old.type === now.type ? settings : ['type']);
  });
  const edited = new Set(edits.map(({ element }) => element));
  return [...edits, ...reordered(nodes).flatMap((id) => (edited.has(id) ? [] : editOf(id, 'reordered')))];
}

function isSame(key: string, old: FlowNode, now: FlowNode): boolean {
  const [one, other] = [old[key], now[key]];
  if (key !== 'scope' || !Array.isArray(one) || !Array.isArray(other)) return isDeepStrictEqual(one, other);
  return isDeepStrictEqual(new Set(one), new Set(other));
}

/** Without the debug nodes that only this version has. One that is first on its output stays, as the rest get copies. */
function withoutOwnDebug(nodes: Nodes, other: Nodes): Nodes {
  const isOwn = (id: string): boolean => nodes.get(id)?.type === 'debug' && !other.has(id);
  const kept = (port: string[]): string[] =>
    port.every(isOwn) ? [] : port.filter((id, at) => at === 0 || !isOwn(id));
  return new Map(
    [...nodes].flatMap(([id, { wires: all, ...node }]) => {
      const wires = all?.map(kept);
      return isOwn(id) ? [] : [[id, { ...node, ...(wires?.some(({ length }) => length > 0) && { wires }) }]];
    }),
  );
}

/** By id: the nodes that lie in it, that are set up by it, or that run for it. */
function usersIn(nodes: Both<Nodes>): Map<string, string[]> {
  const users = new Map<string, string[]>();
  for (const all of [nodes.old, nodes.new])
    for (const node of all.values()) {
      withIds(node, all, (id, where) => {
        if (where === 'type') addTo(users, node.id, id);
        else if (!/^(id$|wires|links|scope|in\b|out\b|status\b)/.test(where)) addTo(users, id, node.id);
        return id;
      });
      if (node.type === 'global-config') users.set(node.id, [...all.keys()]);
    }
  return users;
}

/** Node-RED starts nodes in the order of the file. That matters only among those that one event or instant sets off. */
function rivalryOf(node: FlowNode): string | undefined {
  const { type, z = '' } = node;
  const { ties, source } = nodeTypeOf(node);
  if (type === 'inject') return node.once || node.crontab || numberIn(node.repeat) ? 'on a timer' : undefined;
  if (node.initialize ?? node.finalize) return 'at the start';
  if (ties?.observes) return `${type} ${z}`;
  if (/^(mqtt in|http in)$/.test(type)) return type;
  const entities = JSON.stringify(node.entities ?? node.entityId ?? node.entityidfilter ?? node.entityid);
  return source && (entities as string | undefined) ? 'on a state' : undefined;
}

function mayCoincide(one: FlowNode, other: FlowNode): boolean {
  if (one.type === 'http in')
    return (
      one.method === other.method &&
      (one.url === other.url || /[:*]/.test(textIn(one.url) + textIn(other.url)))
    );
  if (one.type !== 'mqtt in') return true;
  const [first, second] = [textIn(one.topic), textIn(other.topic)];
  const areOpen = [first, second].every((topic) => /[+#]|^$/.test(topic));
  return areOpen || topicMatches(first, second) || topicMatches(second, first);
}

function reordered(nodes: Both<Nodes>): string[] {
  const places = new Map([...nodes.old.keys()].map((id, at) => [id, at]));
  const moved = new Set<string>();
  const inBoth = [...nodes.new.values()].filter(({ id }) => places.has(id));
  for (const [rivalry, rivals] of groupBy(inBoth, rivalryOf)) {
    const order = rivals.map(({ id }) => places.get(id) as number);
    if (rivalry === undefined || order.every((place, at) => place > (order[at - 1] ?? -1))) continue;
    for (const [at, one] of rivals.entries())
      for (const other of rivals.slice(at + 1))
        if ((places.get(other.id) as number) < (places.get(one.id) as number) && mayCoincide(one, other))
          moved.add(one.id).add(other.id);
  }
  return [...moved];
}
