// Puts what a device says into the flow, the way a scenario's line would.
import type { ScenarioLine } from '../../../../../base/events/event';
import { fromTagged } from '../../../../../base/events/tagged';
import { isJsonObject, type Json, type JsonObject } from '../../../../../base/input/json';
import { messageWith, textOf } from '../../../devices/values';
import { Home, type EntityUpdate } from '../../../mocks/families/home-assistant/server/home';
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import type { FlowRun } from '../..';
import { controlFor } from '..';
import { feed } from '../../inputs';
import type { Port } from './joins';

export type Utterance = Pick<ScenarioLine, 'channel' | 'data' | 'control'>;

export function utteranceAt(port: Port, value: Json, topic: string | undefined, run: FlowRun): Utterance {
  const message = messageWith(value, port);
  const id = port.node ?? port.reply;
  const channel = id && run.plan.channels.of(id);
  if (port.reply) return { channel, control: { reply: message } };
  if (port.node) return { channel, data: message };
  if (port.topic)
    return { data: { topic: topic ?? port.topic, ...message, ...(port.retain && { retain: true }) } };
  const { payload, attributes } = message;
  const state = typeof payload === 'boolean' ? (payload ? 'on' : 'off') : textOf(payload);
  return {
    control: { states: { [port.entity as string]: isJsonObject(attributes) ? { attributes } : state } },
  };
}

/** `isExpected`: the user chose this place, so it is a mistake if nothing listens there. */
export function utter(utterance: Utterance, run: FlowRun, isExpected: boolean): void | Promise<void> {
  const line = { ...utterance, time: run.clock.now, line: 0 };
  const { plan, slice } = run;
  const { channel, control, data } = line;
  if (channel === undefined && control !== undefined) return setStates(control as JsonObject, run);
  if (control !== undefined) return controlFor(control, plan.mocks).apply(line, run);
  if (slice?.ignores(line)) return;
  if (channel === undefined) slice?.published(textOf((data as JsonObject).topic));
  else if (instancesFor(plan.candidates(channel)[0] as FlowNode, run).length === 0) return;
  show(line, run);
  feed(line, run, isExpected);
}

/** Not by the scenario's control, which counts its lines to tell which entities are scripted. */
function setStates({ states }: JsonObject, run: FlowRun): void {
  if (!run.plan.mocks.some(({ controls }) => controls?.states))
    run.warnOnce('a device sets an entity, but no Home Assistant node runs');
  for (const [id, given] of Object.entries(states as Record<string, string | EntityUpdate>))
    run.shared(Home).report(id, given);
}

/** For a device node, which may be one of several instances. */
export function sendFrom(node: FlowNode, instanceId: string, data: JsonObject, run: FlowRun): void {
  const live = instancesFor(node, run).find(({ id }) => id === instanceId);
  if (!live) return;
  show({ time: run.clock.now, channel: run.plan.channels.of(node.id), data, line: 0 }, run);
  live.send(fromTagged(data) as Message);
}

/** There are none while Node-RED restarts, or if a slice left the node out. */
function instancesFor(node: FlowNode, run: FlowRun): ReturnType<FlowRun['instancesOf']> {
  run.slice?.sendsTo(node.id);
  return run.instancesOf(node);
}

function show(line: ScenarioLine, run: FlowRun): void {
  run.activity?.input(line);
  run.observations.input(line);
}
