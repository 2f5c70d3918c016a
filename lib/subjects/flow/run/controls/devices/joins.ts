// Finds the places in a flow that a device's joins name.
import { renamed, type ScenarioLine } from '../../../../../base/events/event';
import { InputError } from '../../../../../base/input/input-error';
import { fieldOf, isJsonObject } from '../../../../../base/input/json';
import { topicMatches } from '../../../../../base/mqtt/topic';
import { placeKindOf, type Declaration } from '../../../devices/declaration';
import type { Join } from '../../../devices/device-type';
import { namedParts } from '../../../plan/named-parts';
import type { FlowPlan } from '../../../plan';
import type { FlowRun } from '../..';
import { findNode } from '../../inputs';

/** `node` and `reply` hold ids. */
export interface Port extends Join {
  name: string;
}

export interface Ports {
  inputs: Port[];
  outputs: Port[];
}

const ENTITY = /^[a-z\d_]+\.[a-z\d_]+$/;
const tracedIds = new WeakMap<FlowPlan, Set<string>>();

function isTraced(id: string, plan: FlowPlan): boolean {
  const ids =
    tracedIds.get(plan) ??
    new Set(namedParts(plan).flatMap(({ id, role }) => (role === 'output' || role === 'debug' ? id : [])));
  tracedIds.set(plan, ids);
  return ids.has(id);
}

/** Today's channels, by the names that the nodes had when the scenario was approved. */
export function formerNames({ job }: FlowRun): Record<string, string> {
  return { ...job.scenario?.approval?.outputs, ...job.scenario?.approval?.inputs };
}

/** `states` has the names of all devices' states. */
export function resolvePorts(
  { type, joins, written: given }: Declaration,
  states: string[],
  run: FlowRun,
): Ports {
  const { plan } = run;
  const today = (name: string): string => renamed(formerNames(run), name);
  const joinNamed = (name: string): Join => {
    if (states.includes(name)) return { device: name };
    if (plan.candidates(today(name)).length > 0) return { node: name };
    const ofDevice = states.filter((state) => state.startsWith(`${name.replace(/\.[^.]*$/, '')}.`));
    if (ofDevice.length > 0) return { device: name };
    if (name.includes('/')) return { topic: name };
    return ENTITY.test(name) ? { entity: name } : { node: name };
  };

  const resolve = (name: string, written: Join | string, isInput: boolean): Port[] => {
    const join = typeof written === 'string' ? joinNamed(written) : written;
    const kind = placeKindOf(join, name);
    const place = join[kind] as string;
    const refuse = (reason: string): never => {
      throw new InputError(`"${name}": ${reason}`);
    };
    if (kind === (isInput ? 'reply' : 'device'))
      refuse(`an ${isInput ? 'input' : 'output'} cannot have "${kind}"`);
    if (kind === 'device' && !states.includes(place))
      refuse(`no device has the state "${place}"; there are ${states.join(', ')}`);
    if (kind === 'entity' && !ENTITY.test(place))
      refuse(`"${place}" is not an entity id, such as "switch.heater"`);
    if (kind === 'topic' && !isInput && /[+#]/.test(place) && name in given)
      refuse(`MQTT cannot publish to "${place}"; wildcards are for subscribing`);
    if (kind !== 'node' && kind !== 'reply') return [{ ...join, name }];
    const node = findNode(today(place), plan);
    // It is on a tab that is not under test.
    if (!plan.flow.some(({ id }) => id === node.id)) return [];
    if (isInput && !isTraced(node.id, plan))
      refuse(
        `${plan.placeOf(node.id)} adds nothing to the trace; name the node by which the command leaves the flow`,
      );
    return [{ ...join, name, [kind]: node.id }];
  };

  const portsOf = (names: readonly string[] = [], isInput: boolean): Port[] =>
    names.flatMap((name) => (joins.get(name) ?? []).flatMap((join) => resolve(name, join, isInput)));
  return { inputs: portsOf(type.inputs, true), outputs: portsOf(type.outputs, false) };
}

/** Whether a scenario's line says what one of the device's outputs would. */
export function speaksFor(
  { time, channel, data, control }: ScenarioLine,
  ports: Ports,
  plan: FlowPlan,
): boolean {
  const node = channel === undefined ? undefined : plan.candidates(channel)[0];
  if (control !== undefined) {
    // A state at time 0 only says how things begin.
    const states = time > 0 ? fieldOf(control, 'states') : undefined;
    const has = (verb: string): boolean => node !== undefined && fieldOf(control, verb) !== undefined;
    return ports.outputs.some(
      (port) =>
        (port.entity !== undefined && isJsonObject(states) && port.entity in states) ||
        (has('reply') && port.reply === node?.id) ||
        (has('send') && port.node === node?.id),
    );
  }
  if (node && ports.outputs.some((port) => port.node === node.id)) return true;
  // A recording gives a subscriber's messages under the node's name.
  const topic = !node || node.type === 'mqtt in' ? (fieldOf(data, 'topic') ?? node?.topic) : undefined;
  const matches = (port: Port): boolean =>
    typeof topic === 'string' && port.topic !== undefined && topicMatches(port.topic, topic);
  return (
    ports.outputs.some((port) => !/[+#]/.test(port.topic ?? '') && matches(port)) &&
    !ports.inputs.some(matches)
  );
}
