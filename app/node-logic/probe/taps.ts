import { randomUUID } from 'node:crypto';
import type { NodeAPI } from 'node-red';
import type { FlowNode } from '../../../lib/subjects/flow/model/flow-node';
import type { LiveNode, ReceiveEvent, SendEvent } from '../../../lib/subjects/flow/runtime/internals';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import type { Message } from '../shared/define-node';
import { passesUnchecked, type ProbeSettings } from './settings';

/** Where a tapped message was seen: the node's name, or else its id, and the output, from 1. */
export interface Origin {
  node: string;
  output?: number;
}

/** Gets a copy of a message, and says whether the message may go on. It never rejects. */
export type TapListener = (msg: Message, origin: Origin) => Promise<boolean>;

interface Tapped {
  label: string;
  /** For a subflow instance: the running ids that each output leads to. */
  exits?: string[][];
}

interface Findings {
  /** By running id. */
  tapped: Map<string, Tapped>;
  instances: [id: string, Tapped][];
  warnings: string[];
  deploy: number;
}

let deploys = 0;
const countDeploy = (): void => void (deploys += 1);

/** Shows `seen` what the chosen nodes send or receive, until the probe closes. */
export function tapNodes(RED: NodeAPI, probe: LiveNode, settings: ProbeSettings, seen: TapListener): void {
  let found = findTapped(RED, probe, settings);
  for (const warning of found.warnings) probe.warn(warning);
  // A deploy can rename or rewire a tapped node and leave the probe running.
  RED.events.off('flows:starting', countDeploy).on('flows:starting', countDeploy);
  const current = (): Findings =>
    found.deploy === deploys ? found : (found = findTapped(RED, probe, settings));

  // Node-RED drops a message whose hook throws. The copy is there because the flow may change the message first.
  const show = async (msg: object, origin: Origin): Promise<boolean> => {
    try {
      return await seen(RED.util.cloneMessage(msg as Message), origin);
    } catch (error) {
      probe.error(messageOf(error));
      return passesUnchecked(settings);
    }
  };

  const onReceive = ({ msg, destination }: ReceiveEvent): Promise<false | undefined> | undefined => {
    const target = current().tapped.get(destination.node.id);
    const passes = target && show(msg, { node: target.label });
    return settings.block ? passes?.then((may) => (may ? undefined : false)) : undefined;
  };

  /** A subflow instance sends nothing itself: the nodes inside it send to its wires. */
  const originsOf = ({ source, destination }: SendEvent): Origin[] => {
    const { tapped, instances } = found;
    const own = tapped.get(source.node.id);
    const origins = own && !own.exits ? [{ node: own.label, output: source.port + 1 }] : [];
    for (const [id, { label, exits = [] }] of instances) {
      if (source.node.id !== id && !source.node.id.startsWith(`${id}-`)) continue;
      const port = exits.findIndex((targets) => targets.includes(destination.id));
      if (port >= 0) origins.push({ node: label, output: port + 1 });
    }
    return origins;
  };

  const onSend = (events: SendEvent[]): Promise<undefined> | undefined => {
    const { tapped, instances } = current();
    if (instances.length === 0 && !tapped.has(events[0]?.source.node.id ?? '')) return undefined;
    const verdicts = oncePerOutput(events, originsOf, show);
    if (!settings.block || verdicts.every((each) => each.length === 0)) return undefined;
    // Node-RED would have made its copies before the sender could touch the message again.
    for (const event of events) event.msg = RED.util.cloneMessage(event.msg);
    return Promise.all(verdicts.map((each) => Promise.all(each))).then((passes) => {
      const allowed = events.filter((_, index) => passes[index]?.every(Boolean));
      events.length = 0;
      for (const event of allowed) events.push(event);
      return undefined;
    });
  };

  const label = `shakedown-${randomUUID()}`;
  const hooks = RED.hooks as unknown as { add(name: string, hook: (event: never) => unknown): void };
  if (settings.watch === 'sent') hooks.add(`onSend.${label}`, onSend);
  else hooks.add(`onReceive.${label}`, onReceive);
  probe.on('close', () => RED.hooks.remove(`*.${label}`));
}

/** Node-RED lists an output's messages once for each of its wires. Gives the verdicts that bear on each entry. */
function oncePerOutput(
  events: SendEvent[],
  originsOf: (event: SendEvent) => Origin[],
  show: (msg: object, origin: Origin) => Promise<boolean>,
): Promise<boolean>[][] {
  const verdicts = new Map<string, Promise<boolean>>();
  const counts = new Map<string, number>();
  return events.map((event) => {
    const wire = `${event.source.port} ${event.destination.id}`;
    const place = (counts.get(wire) ?? 0) + 1;
    counts.set(wire, place);
    return originsOf(event).map((origin) => {
      const key = `${event.source.port} ${place} ${origin.output} ${origin.node}`;
      const verdict = verdicts.get(key) ?? show(event.msg, origin);
      verdicts.set(key, verdict);
      return verdict;
    });
  });
}

/** In a subflow, a probe taps the nodes of its own instance. */
function findTapped(RED: NodeAPI, probe: LiveNode, { watch, scope }: ProbeSettings): Findings {
  if (watch !== 'sent' && watch !== 'received') {
    throw new InputError(`a probe watches "input", "sent", "received" or "tab", not "${watch}"`);
  }
  const ownId = probe._alias ?? probe.id;
  const prefix = probe.id.slice(0, -ownId.length);
  // In a subflow, Node-RED takes a list of one id for that id, and puts the running id in its place.
  const ids = Array.isArray(scope) ? scope : [String(scope ?? '').replace(prefix, '')];
  const wanted = new Set(ids.filter((id) => id !== '' && id !== ownId));
  if (wanted.size === 0) throw new InputError('choose the nodes to watch');
  const tapped = new Map<string, Tapped>();
  const warnings: string[] = [];
  RED.nodes.eachNode((config) => {
    if (!wanted.delete(config.id)) return;
    const { id, type, name, wires = [] } = config as unknown as FlowNode;
    const label = String(name || id);
    const exits = type.startsWith('subflow:')
      ? wires.map((port) => port.map((to) => prefix + to))
      : undefined;
    tapped.set(prefix + id, { label, exits });
    if (watch === 'sent' && type !== 'link out' && wires.flat().length === 0)
      warnings.push(`"${label}" has no wire from it, so Node-RED shows nothing that it sends`);
  });
  if (wanted.size > 0) warnings.push(`these watched nodes are not running: ${[...wanted].join(', ')}`);
  return { tapped, instances: [...tapped].filter(([, { exits }]) => exits), warnings, deploy: deploys };
}
