import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { configNodes, fieldsOf, pick, type Exchange, type Family, type NodeKind, type Outputs } from './kind';

const READ_CODES: Record<string, number> = { Coil: 1, Input: 2, HoldingRegister: 3, InputRegister: 4 };
const WRITE_CODES: Record<string, number> = {
  Coil: 5,
  HoldingRegister: 6,
  MCoils: 15,
  MHoldingRegisters: 16,
};

function addressed({ unitid, dataType, adr, quantity }: FlowNode, codes: Record<string, number>): Message {
  return {
    unitid: unitid ? Number(unitid) : undefined,
    fc: codes[String(dataType)],
    address: Number(adr),
    quantity: Number(quantity),
  };
}

/** Coils are packed eight to a byte, lowest first; registers are big-endian words. */
function bytesOf(values: unknown[]): Buffer {
  if (values.every((value) => typeof value === 'boolean')) {
    const bytes = Buffer.alloc(Math.ceil(values.length / 8));
    values.forEach(
      (on, index) => (bytes[index >> 3] = (bytes[index >> 3] ?? 0) | (Number(on) << (index % 8))),
    );
    return bytes;
  }
  return Buffer.from(values.flatMap((value) => [Number(value) >> 8, Number(value)]));
}

/** The values go to the first output and the raw response to the second. A recorded message has its response already. */
function bothOutputs(base: Message, given: Message): Outputs {
  const values = given.payload;
  if ('responseBuffer' in given) return [{ ...base, ...given }];
  const response = Array.isArray(values) ? { data: values, buffer: bytesOf(values) } : values;
  return [
    { ...base, ...given, responseBuffer: response },
    { ...base, ...given, payload: response, values },
  ];
}

function kept({ config, msg }: Exchange): Message {
  return { ...(config.keepMsgProperties ? msg : {}), topic: msg.topic || config.id };
}

const unsupported: NodeKind['unsupported'] = ({ useIOFile }) => (useIOFile ? 'its IO file' : undefined);

function request(trace: (config: FlowNode, msg: Message) => Message, writes = false): NodeKind {
  return {
    direction: 'request',
    trace,
    send: (reply, exchange) => bothOutputs(kept(exchange), reply),
    acknowledge: writes ? ({ config, msg }) => ({ payload: trace(config, msg) }) : undefined,
    fail(message, exchange) {
      const empty = { ...kept(exchange), payload: '', error: { name: 'Error', message } };
      const { showErrors, emptyMsgOnFail } = exchange.config;
      return { raises: Boolean(showErrors), sends: emptyMsgOnFail ? [empty, { ...empty }] : undefined };
    },
    timeout: ({ linked }) => ({ after: Number(linked('server').clientTimeout) || 1000 }),
    unsupported,
  };
}

const ADDRESS = ['unitid', 'fc', 'address', 'quantity'];

/** node-red-contrib-modbus */
export const modbus: Family = {
  replacement: 'a scripted Modbus device',
  kinds: {
    ...configNodes('modbus-client', 'modbus-io-config'),
    'modbus-read': {
      direction: 'source',
      send: (data, { config }) => bothOutputs({ topic: config.topic || 'polling' }, data),
      unsupported,
    },
    'modbus-getter': request((config) => addressed(config, READ_CODES)),
    'modbus-flex-getter': request((_config, { payload }) => pick(commandIn(payload), ...ADDRESS)),
    'modbus-write': request(
      (config, { payload }) => ({
        ...addressed(config, WRITE_CODES),
        value: fieldsOf(payload).value ?? payload,
      }),
      true,
    ),
    'modbus-flex-write': request(
      (_config, { payload }) => pick(commandIn(payload), ...ADDRESS, 'value'),
      true,
    ),
    'modbus-response': { direction: 'sink', trace: (_config, msg) => pick(msg, 'payload') },
  },
};

function commandIn(payload: unknown): Message {
  return fieldsOf(typeof payload === 'string' ? JSON.parse(payload) : payload);
}
