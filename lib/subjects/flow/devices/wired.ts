// A device as a node on the canvas, whose wires take the place of joins.
import { InputError } from '../../../base/input/input-error';
import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import { parseYaml } from '../../../base/input/yaml';
import { topicMatches } from '../../../base/mqtt/topic';
import { readDeclaration, type Declaration } from './declaration';
import { DEFAULT_DEFINITION } from './default-definition';
import type { DeviceType, Join } from './device-type';
import type { Simulation } from './simulation';
import { messageWith, valueIn } from './values';

export const DEVICE_NODE = 'shakedown-device';

export const parseDefinition = (text: unknown = DEFAULT_DEFINITION): Json =>
  parseYaml({ name: 'definition', text: String(text) }).value as Json;

export function readWiredDeclaration(written: Json, types: readonly DeviceType[]): Declaration {
  const declared = readDeclaration(written, types);
  for (const port of declared.joins.keys())
    if (joinsAt(declared, port).some((join) => join.node ?? join.entity ?? join.device ?? join.reply))
      throw new InputError(`a device node is joined by its wires, so "${port}" can name only a topic`);
  return declared;
}

function joinsAt({ joins }: Declaration, port: string): Join[] {
  return (joins.get(port) ?? []).map((join) => (typeof join === 'string' ? { topic: join } : join));
}

/** The topic chooses the input, by its name or its own topic. Any other message is for the first input. */
export function receiveByWire(simulation: Simulation, message: JsonObject): void {
  if (isJsonObject(message.device)) return simulation.change(message.device);
  const { declared } = simulation;
  const topic = typeof message.topic === 'string' ? message.topic : '';
  const { inputs = [] } = declared.type;
  for (const input of inputs) {
    const join = joinsAt(declared, input).find((each) => each.topic && topicMatches(each.topic, topic));
    if (join) return simulation.hear({ input, topic, value: valueIn(message, join) });
  }
  const input = inputs.includes(topic) ? topic : inputs[0];
  const [join = {}] = joinsAt(declared, input ?? '');
  const isForAnother = join.topic !== undefined && topic.includes('/');
  if (input !== undefined && !isForAnother) simulation.hear({ input, value: valueIn(message, join) });
}

export function messagesByWire(
  declared: Declaration,
  output: string,
  value: Json,
  topic?: string,
): JsonObject[] {
  const joins = joinsAt(declared, output);
  // A flow that is wired to the node expects no word of a connection unless it has a topic for that.
  if (joins.length === 0 && output === 'availability') return [];
  return (joins.length > 0 ? joins : [{}]).map((join) => ({
    topic: topic ?? join.topic ?? output,
    ...messageWith(value, join),
    ...(join.retain && { retain: true }),
  }));
}
