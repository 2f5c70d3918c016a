import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { sentPayload, toBytes } from '../bytes';
import { exchange, onInput, sendEvent, type ActiveFamily, type Mocked } from './behaviour';
import { configNodes, pick, type Exchange } from './kind';

type Port = Partial<FlowNode>;

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t', e: 'e', f: '\f', 0: '\0' };
const LONGEST_MESSAGE = 32_768;

/** The characters of a setting such as `\n` or `0x02`. */
function charactersOf(setting: unknown): string {
  const text = String(setting ?? '');
  if (text.startsWith('0x')) return String.fromCharCode(Number(text));
  return text.replace(/\\([nrtef0])/g, (_all, letter: string) => ESCAPES[letter] as string);
}

/** Cuts what a port receives into messages. */
class Splitter {
  private held: number[] = [];
  private hasStarted = false;
  private readonly start?: number;
  private readonly end: number;

  constructor(private readonly port: Port) {
    this.start = port.waitfor ? charactersOf(port.waitfor).charCodeAt(0) : undefined;
    this.end = charactersOf(port.newline).charCodeAt(0);
  }

  split(bytes: Buffer): Buffer[] {
    const isFresh = this.held.length === 0;
    const messages: Buffer[] = [];
    for (const byte of bytes) {
      this.hasStarted ||= this.start === undefined || byte === this.start;
      if (this.hasStarted && this.held.push(byte) && this.endsWith(byte)) messages.push(this.take());
    }
    const isTimed = this.port.out === 'time' || this.port.out === 'interbyte';
    // Scenarios may leave the separator out.
    const isWhole = isFresh && messages.length === 0;
    if (this.held.length > 0 && (isTimed || isWhole)) messages.push(this.take());
    return messages;
  }

  private endsWith(byte: number): boolean {
    const { newline, out } = this.port;
    if (newline === '') return true;
    if (out === 'count') return this.held.length >= Number(newline);
    return (out || 'char') === 'char' && (byte === this.end || this.held.length === LONGEST_MESSAGE);
  }

  private take(): Buffer {
    this.hasStarted = false;
    return Buffer.from(this.held.splice(0));
  }
}

const delivered = (bytes: Buffer, { bin }: Port): Buffer | string =>
  bin === 'bin' ? bytes : bytes.toString();

function listen(mocked: Mocked): void {
  let splitter: Splitter | undefined;
  mocked.onEvent = (data) => {
    const port = mocked.linked('serial');
    // An export without its port does not say what the port does.
    if (!port.id) return sendEvent(mocked, [data]);
    splitter ??= new Splitter(port);
    for (const bytes of splitter.split(toBytes(sentPayload(data))))
      sendEvent(mocked, [{ port: port.serialport, ...data, payload: delivered(bytes, port) }]);
  };
}

function write(mocked: Mocked): void {
  onInput(mocked, (msg) => {
    // The payload is written all the same.
    if ('baudrate' in msg && Number.isNaN(parseInt(String(msg.baudrate))))
      mocked.node.error('Baudrate is invalid', msg);
    return exchange(mocked, msg);
  });
}

function written(_config: FlowNode, msg: Message): Message | undefined {
  if ('payload' in msg && msg.payload === undefined) throw new TypeError('msg.payload is undefined');
  return 'payload' in msg || 'baudrate' in msg ? pick(msg, 'payload', 'baudrate') : undefined;
}

function response({ msg: { payload, ...rest }, linked }: Exchange, status: string): Message {
  const port = linked('serial').serialport;
  return { ...rest, request_payload: payload, request_msgid: rest._msgid, port, status };
}

/** node-red-node-serialport */
export const serial: ActiveFamily = {
  replacement: 'a scripted serial port',
  kinds: {
    ...configNodes('serial-port'),
    'serial in': { direction: 'source' },
    'serial out': { direction: 'sink', trace: written, completesByHand: true },
    'serial request': {
      direction: 'request',
      trace: (config, msg) => ('payload' in msg ? written(config, msg) : undefined),
      send(reply, exchange) {
        const port = exchange.linked('serial');
        const read = port.id &&
          'payload' in reply && { payload: delivered(toBytes(sentPayload(reply)), port) };
        return [{ ...response(exchange, 'OK'), ...reply, ...read }];
      },
      timeout: (exchange) => ({
        after: Number(exchange.msg.timeout || exchange.linked('serial').responsetimeout || 10_000),
        sends: [response(exchange, 'ERR_TIMEOUT')],
      }),
      completesByHand: true,
    },
    'serial control': {
      direction: 'request',
      trace: (_config, msg) => pick(msg, 'payload'),
      send: (reply) => [reply],
      completesByHand: true,
    },
  },
  behaviours: { 'serial in': listen, 'serial out': write, 'serial request': write },
};
