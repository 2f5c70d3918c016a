import { attempt } from '../analysis/terms/term';
import { findConnections, type Connections } from '../connections';
import { homeAssistant } from '../mocks/families/home-assistant/kinds';
import { currentSettings } from '../mocks/families/home-assistant/settings';
import { mapFlow, textIn, type FlowMap, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { callsByName, linksOf } from '../model/select-tab';
import { nodeTypeOf } from '../node-types';
import type { NodeType, SourceSupport } from '../node-types/node-type';
import { anyMessage } from '../settings/inputs';
import type { FlowPlan } from '../plan';
import { loopFinder } from './loops';
import { readStandIn, standInWays } from './stand-ins';

const MAX_INSTANCES = 50;
/** The types whose names tell of a widget, a schedule, a listener or a device that people operate. */
const SENDS_BY_ITSELF =
  /^ui[_-]|sched|cron|inject|listen|subscri|watch|event|receiv|homekit|alexa|nora|^(hue|knx|shelly|tasmota|tuya)/i;

export const observes = ({ z, scope }: FlowNode, node: FlowNode): boolean =>
  z === node.z && (!Array.isArray(scope) || scope.includes(node.id));

/** How a node is read. */
export type Role = Pick<NodeType, 'read' | 'readAtStart'> & Pick<SourceSupport, 'ways'>;

/** What each node of a flow is in a run: itself, a mock or a stand-in, and a source or not. */
export class Roles {
  readonly map: FlowMap;
  readonly connections: Connections;
  /** The ids of the nodes that a wire or a link leads to. */
  readonly fed = new Set<string>();
  private readonly standInTypes: Set<string>;
  private readonly isOnLoop: (node: FlowNode) => boolean;
  private readonly catchers: FlowNode[];
  /** The `link in` nodes that a tab which is not under test, or not in the file, sends to. */
  private readonly entrances = new Set<string>();
  private readonly known = new Map<string, Role>();

  constructor(
    readonly plan: FlowPlan,
    context: MutationContext,
  ) {
    this.standInTypes = new Set(plan.undecidedTypes);
    this.map = mapFlow(
      plan.flow.map((node) => this.asRun(node)),
      context,
    );
    this.connections = findConnections(this.map);
    this.isOnLoop = loopFinder(this.map, this.connections);
    for (const ports of this.connections.values())
      for (const { target } of [...ports.values()].flat())
        if (typeof target !== 'number') this.fed.add(target.id);
    this.catchers = [...this.map.live.values()].filter(
      ({ type, id }) => type === 'catch' && this.connections.has(id),
    );
    const tested = new Set(plan.flow.map(({ id }) => id));
    const outside = plan.file.nodes.filter(({ id }) => !tested.has(id));
    const senders = new Set(outside.filter(({ type }) => type === 'link out').map(({ id }) => id));
    for (const node of outside)
      if (/^link (out|call)$/.test(node.type)) linksOf(node).forEach((id) => this.entrances.add(id));
    const callsAny = outside.some(callsByName);
    for (const node of plan.ofType('link in'))
      if (callsAny || plan.isCalledFromOutside(node) || linksOf(node).some((id) => senders.has(id)))
        this.entrances.add(node.id);
  }

  /** Home Assistant's nodes are upgraded as they start. */
  private asRun(node: FlowNode): FlowNode {
    const isHome =
      node.wires && Object.hasOwn(homeAssistant.kinds, node.type) && !this.plan.options.nodes?.[node.type];
    return isHome ? attempt(() => currentSettings(node), node) : node;
  }

  isStandIn({ id, type }: FlowNode): boolean {
    const isUndecided = this.standInTypes.has(type) && !this.plan.contributed.unknown.real.has(id);
    return isUndecided || this.plan.options.nodes?.[type] === 'script';
  }

  of(node: FlowNode): Role {
    const role = this.known.get(node.id) ?? this.find(node);
    this.known.set(node.id, role);
    return role;
  }

  private find(node: FlowNode): Role {
    const { plan } = this;
    const { read, readAtStart, source, ties } = nodeTypeOf(node);
    const ports = [...(this.connections.get(node.id)?.keys() ?? [])].sort((one, other) => one - other);
    const choice = plan.options.nodes?.[node.type];
    if (this.isStandIn(node) || choice === 'pass') {
      const loops = choice !== 'pass' && this.fed.has(node.id) && this.isOnLoop(node);
      const sends = loops || !this.fed.has(node.id) || source?.isScheduler || SENDS_BY_ITSELF.test(node.type);
      return {
        read:
          choice === 'pass' ? undefined : (_, msg, context) => readStandIn(node, ports, loops, msg, context),
        ways: sends
          ? (_, context) =>
              standInWays(
                node,
                ports.length === 0 && plan.isSource(node) ? [0] : ports,
                plan.isSource(node),
                context,
              )
          : undefined,
      };
    }
    if (plan.contributed.unknown.real.has(node.id) || ties?.observes) return { read, readAtStart };
    const isPlain = plan.isSource(node) || this.entrances.has(node.id);
    const ways = (choice ? undefined : source?.ways) ?? (isPlain ? anyMessage : undefined);
    return { read, readAtStart, ways };
  }

  /** The file has a subflow's wires to its own outputs on the subflow. In a run they are the node's. */
  wiredAsRun(node: FlowNode): FlowNode {
    const ports = this.map.instances.has(node.z ?? '') ? this.connections.get(node.id) : undefined;
    if (!ports) return node;
    const targetsOf = (port: number): string[] =>
      (ports.get(port) ?? []).map(({ target }) => (typeof target === 'number' ? textIn(node.z) : target.id));
    return { ...node, wires: node.wires?.map((_, port) => targetsOf(port)) };
  }

  isCaught(node: FlowNode): boolean {
    return this.catchers.some((catcher) => observes(catcher, node));
  }

  /** For each running copy of a node, the subflow instances that it is in, the innermost last. */
  placesOf(node: FlowNode, depth = 0): FlowNode[][] {
    const instances = depth < MAX_INSTANCES ? this.map.instances.get(node.z ?? '') : undefined;
    if (!instances) return [[]];
    const places: FlowNode[][] = [];
    for (const instance of instances) {
      if (places.length >= MAX_INSTANCES) break;
      places.push(...this.placesOf(instance, depth + 1).map((outer) => [...outer, instance]));
    }
    return places;
  }
}
