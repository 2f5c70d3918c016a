// The messages that Modbus nodes send.
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import type { Exchange, Outputs } from '../kind';
import { integer, type Command } from './command';
import { unitOf } from './registers';

/** A command on its way through the client, which adds what it knows of units and queues. */
export interface Request extends Message {
  payload: Command;
}

export function requestOf({ config, msg, linked }: Exchange, command: Command, messageId: string): Request {
  const client = linked('server');
  const unitId = integer(command.unitid) || unitOf({ fc: 0 }, client);
  const queue = { queueLengthByUnitId: { unitId, queueLength: 0 }, queueUnitId: unitId };
  return {
    ...(config.type === 'modbus-read'
      ? { topic: config.topic || 'polling', from: config.name }
      : { topic: msg.topic || config.id, messageId }),
    payload: { ...command, messageId },
    ...(client.bufferCommands !== false && queue),
    unitId: unitOf(command, client),
  };
}

/** A node that keeps its message's properties has copied the request before the client saw it. */
export function carrierOf({ config, msg }: Exchange, request: Request): Message {
  return config.keepMsgProperties ? { ...msg, topic: request.topic, messageId: request.messageId } : request;
}

/** Coils come eight to a byte, lowest first, and in whole bytes. Registers are big-endian words. */
function responseOf(values: unknown[], { fc }: Command): { data: unknown[]; buffer: Buffer } {
  if (fc > 2) {
    const buffer = Buffer.from(values.flatMap((value) => [Number(value) >> 8, Number(value)]));
    return { data: values.map((_, index) => buffer.readUInt16BE(2 * index)), buffer };
  }
  const buffer = Buffer.alloc(Math.ceil(values.length / 8));
  const data = Array.from({ length: 8 * buffer.length }, (_, index) => Boolean(values[index]));
  data.forEach((on, index) => (buffer[index >> 3] = (buffer[index >> 3] ?? 0) | (Number(on) << (index % 8))));
  return { data, buffer };
}

/** The values go to the first output, and the device's response to the second. */
function bothOutputs(base: Message, values: unknown, response: unknown): Outputs {
  return [
    { ...base, payload: values, responseBuffer: response },
    { ...base, payload: response, values },
  ];
}

export function readOutputs(exchange: Exchange, request: Request, { payload, ...given }: Message): Outputs {
  const { type, id }: FlowNode = exchange.config;
  const base =
    type === 'modbus-read'
      ? { topic: request.topic, input: request, sendingNodeId: id }
      : { ...carrierOf(exchange, request), modbusRequest: request.payload };
  if (!Array.isArray(payload)) return bothOutputs({ ...base, ...given }, payload, payload);
  const response = responseOf(payload, request.payload);
  return bothOutputs({ ...base, ...given }, response.data, response);
}

export function writeOutputs(
  exchange: Exchange,
  request: Request,
  given: Message,
  values: unknown[],
): Outputs {
  const { payload: command } = request;
  const { payload = command, ...others } = given;
  const echo = { 5: { state: values[0] }, 6: { value: values[0] } }[command.fc] ?? { length: values.length };
  const response = { address: integer(command.address), ...echo };
  // Without a copy, `input` is the message that is being built.
  const input = exchange.config.keepMsgProperties ? request : { ...request, responseBuffer: response };
  return bothOutputs({ ...carrierOf(exchange, request), input, ...others }, payload, response);
}
