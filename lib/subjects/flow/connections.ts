// Wires, links and subflow ports are stored in three ways. Here they become one list for each output.
import { listIn, type JsonPath } from '../../base/input/json';
import { remove, type Edit } from './model/edits';
import { addTo } from '../../base/structures/groups';
import { hasLifecycleCode, objectsIn, subflowOf, textIn, type FlowMap } from './model/flow-map';
import type { FlowNode } from './model/flow-node';
import { nodePoint, wirePoint } from './model/points';
import { nodeTypeOf } from './node-types';

export interface Connection {
  /** A node, or the number of an output of the subflow that holds the sender. */
  target: FlowNode | number;
  cut: Edit[];
  isLink?: true;
  /** Points of which a run reaches one if a message passes here. */
  reachedBy: string[] | undefined;
  /** Where a subflow keeps the sender's output number, for a connection to the subflow's output. */
  portPath?: JsonPath;
}

/** By the sender's id and then its output. A subflow's input counts as the output of its definition. */
export type Connections = Map<string, Map<number, Connection[]>>;

/** The points that a run must reach before the node does anything; none if it can act unprompted. */
export function pointsThatWake(node: FlowNode, map: FlowMap): string[] | undefined {
  const isSubflow = node.type === 'subflow' || subflowOf(node) !== undefined;
  const actsUnprompted =
    map.isSource(node) || nodeTypeOf(node).ties?.startsItself || isSubflow || hasLifecycleCode(node);
  return actsUnprompted ? undefined : [nodePoint(node.id)];
}

export function findConnections(map: FlowMap): Connections {
  const connections: Connections = new Map();
  const add = (sender: FlowNode, port: number, connection: Connection): void => {
    const ports = connections.get(sender.id) ?? new Map<number, Connection[]>();
    addTo(ports, port, connection);
    connections.set(sender.id, ports);
  };
  for (const find of [wires, links, subflowPorts]) find(map, add);
  return connections;
}

type Add = (sender: FlowNode, port: number, connection: Connection) => void;

function wirePoints(sender: FlowNode, port: number, target: FlowNode, map: FlowMap): string[] | undefined {
  // At run time, an instance inside a subflow does not carry its id from the file.
  if (subflowOf(target) !== undefined && map.instances.has(target.z ?? ''))
    return pointsThatWake(sender, map);
  // The nodes inside an instance send in its stead.
  const sendsItself = sender.type !== 'subflow' && subflowOf(sender) === undefined;
  return [sendsItself ? wirePoint(sender.id, port, target.id) : nodePoint(target.id)];
}

function wires(map: FlowMap, add: Add): void {
  for (const sender of map.live.values()) {
    if (sender.type === 'link out') continue;
    listIn(sender.wires).forEach((ids, port) => {
      listIn(ids).forEach((id, index) => {
        const target = map.live.get(textIn(id));
        if (!target) return;
        const cut = [remove(sender, ['wires', port, index])];
        add(sender, port, { target, cut, reachedBy: wirePoints(sender, port, target, map) });
      });
    });
  }
}

/** A link holds as long as either end lists the other, so a cut edits both. */
function links(map: FlowMap, add: Add): void {
  const cuts = new Map<string, Edit[]>();
  for (const end of map.live.values()) {
    if (end.type !== 'link in' && end.type !== 'link out') continue;
    listIn(end.links).forEach((id, index) => {
      const other = map.live.get(textIn(id));
      const [sender, target] = end.type === 'link out' ? [end, other] : [other, end];
      if (sender?.type !== 'link out' || sender.mode === 'return' || target?.type !== 'link in') return;
      const key = wirePoint(sender.id, 0, target.id);
      const cut = cuts.get(key) ?? [];
      if (!cuts.has(key)) add(sender, 0, { target, cut, isLink: true, reachedBy: [nodePoint(sender.id)] });
      // Last first, so that one removal does not move the next.
      cut.unshift(remove(end, ['links', index]));
      cuts.set(key, cut);
    });
  }
}

function subflowPorts(map: FlowMap, add: Add): void {
  for (const subflow of map.live.values()) {
    if (subflow.type !== 'subflow') continue;
    objectsIn(objectsIn(subflow.in)[0]?.wires).forEach(({ id }, index) => {
      const target = map.live.get(textIn(id));
      if (!target) return;
      const cut = [remove(subflow, ['in', 0, 'wires', index])];
      add(subflow, 0, { target, cut, reachedBy: wirePoints(subflow, 0, target, map) });
    });
    objectsIn(subflow.out).forEach((output, target) => {
      objectsIn(output.wires).forEach(({ id, port }, index) => {
        const sender = map.live.get(textIn(id));
        if (!sender) return;
        const path = ['out', target, 'wires', index];
        add(sender, Number(port ?? 0), {
          target,
          cut: [remove(subflow, path)],
          reachedBy: pointsThatWake(sender, map),
          portPath: [...path, 'port'],
        });
      });
    });
  }
}
