// What a Modbus node asks of its device, and what it refuses to ask.
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import { pick, Refusal } from '../kind';

const READ_CODES: Record<string, number> = { Coil: 1, Input: 2, HoldingRegister: 3, InputRegister: 4 };
const WRITE_CODES: Record<string, number> = {
  Coil: 5,
  HoldingRegister: 6,
  MCoils: 15,
  MHoldingRegisters: 16,
};
/** By function code, as the protocol has them. */
const MAX_QUANTITY: Record<number, number> = { 1: 2000, 2: 2000, 3: 125, 4: 125, 15: 1968, 16: 123 };

/** As the node keeps it: a setting stays text. */
export interface Command extends Message {
  fc: number;
}

export const integer = (value: unknown): number => parseInt(String(value));
export const isWrite = ({ fc }: Command): boolean => fc > 4;
export const isFlexible = ({ type }: FlowNode): boolean => type.includes('flex');

/** Throws what the node itself finds wrong with a message. */
export function commandOf(config: FlowNode, msg: Message): Command {
  const { type, unitid, dataType, adr, quantity, enableDeformedMessages } = config;
  if (type === 'modbus-read' || type === 'modbus-getter') {
    const isPoll = type === 'modbus-read';
    const value = isPoll ? undefined : objectIn(msg.payload).value || msg.payload;
    const fc = READ_CODES[String(dataType)] ?? -1;
    return {
      value,
      unitid,
      fc,
      address: adr,
      quantity: isPoll ? quantity || 1 : quantity,
      enableDeformedMessages,
    };
  }
  if (type === 'modbus-write') {
    const fc = WRITE_CODES[String(dataType)] ?? -1;
    return { value: valueIn(msg.payload, fc), unitid, fc, address: Number(adr), quantity };
  }
  const parsed: unknown = typeof msg.payload === 'string' ? JSON.parse(msg.payload) : msg.payload;
  const given = objectIn(parsed);
  if (given !== parsed) throw new Refusal('FC Not Valid');
  const reads = type === 'modbus-flex-getter';
  const field = (key: string, usual: number): number =>
    reads ? integer(given[key]) || usual : integer(given[key]);
  const place = {
    unitid: integer(given.unitid),
    fc: field('fc', 3),
    address: field('address', 0),
    quantity: field('quantity', 1),
  };
  if (!Object.values(reads ? READ_CODES : WRITE_CODES).includes(place.fc)) throw new Refusal('FC Not Valid');
  if (!(place.address >= 0 && place.address <= 0xffff)) throw new Refusal('Address Not Valid');
  if (!(place.quantity >= 1 && place.quantity <= 0xffff)) throw new Refusal('Quantity Not Valid');
  if (!reads)
    return { value: valueIn('value' in given ? given : { ...given, ...place }, place.fc), ...place };
  const settings = pick(config, 'emptyMsgOnFail', 'keepMsgProperties', 'enableDeformedMessages');
  return { value: given.value || msg.value, ...place, ...settings };
}

function objectIn(payload: unknown): Message {
  if (payload === null || payload === undefined) throw new TypeError(`msg.payload is ${payload}`);
  return fieldsOf(payload);
}

function valueIn(payload: unknown, fc: number): unknown {
  const given = objectIn(payload);
  let value = 'value' in given ? given.value : payload;
  if ('value' in given && typeof value === 'string' && /^(true|false)$|,/.test(value))
    value = JSON.parse(value);
  // The text "false", and even "", switches a coil on.
  return fc === 5 ? !([0, '0', false, null, undefined] as unknown[]).includes(value) : value;
}

/** Throws what the client finds wrong with a command. For a write, it gives the values that the device gets. */
export function checkedValues({ fc, address, quantity, value }: Command): (number | boolean)[] {
  if (!(integer(address) >= 0 && integer(address) <= 0xffff))
    throw new Error(`Modbus address out of range: ${String(address)}`);
  const most = MAX_QUANTITY[fc];
  if (most && !(integer(quantity) >= 1 && integer(quantity) <= most))
    throw new Error(`Modbus quantity out of range for FC${fc}: ${String(quantity)}`);
  if (fc === -1) throw new Error('Function Code Unknown');
  if (fc <= 4) return [];
  if (fc === 5) return [value as boolean];
  if (fc === 6) return [word(integer(value))];
  const { length } = Object(value) as ArrayLike<unknown>;
  if (length !== integer(quantity)) {
    throw new Error(
      `Quantity should be less or equal to ${fc === 15 ? 'coil' : 'register'} payload array length: ` +
        `${length} Addr: ${String(address)} Q: ${String(quantity)}`,
    );
  }
  if (fc === 16 && Buffer.isBuffer(value))
    return Array.from({ length: length >> 1 }, (_, index) => value.readUInt16BE(2 * index));
  return Array.from(value as ArrayLike<unknown>, (item) => (fc === 15 ? Boolean(item) : word(item)));
}

/** A number that no register holds is an error, as in the client. */
function word(value: unknown): number {
  const bytes = Buffer.alloc(2);
  bytes.writeUInt16BE(value as number);
  return bytes.readUInt16BE();
}

export function traceOf(config: FlowNode, msg: Message): Message | undefined {
  if (!('payload' in msg) && config.type !== 'modbus-read') return undefined;
  const command = commandOf(config, msg);
  checkedValues(command);
  const { unitid, fc, address, quantity, value } = command;
  // A coil's 1 or 0 is traced as the flow gave it.
  const given = fieldsOf(msg.payload).value ?? msg.payload;
  return {
    unitid: Number.isNaN(integer(unitid)) ? undefined : integer(unitid),
    fc,
    address: integer(address),
    quantity: Number(quantity),
    value: fc === 5 && (given === 0 || given === 1) ? given : isWrite(command) ? value : undefined,
  };
}
