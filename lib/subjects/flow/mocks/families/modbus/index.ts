import type { Message } from '../../../runtime/internals';
import {
  answerTo,
  cannotFollow,
  onInput,
  scriptFor,
  send,
  sendEvent,
  trace,
  type ActiveFamily,
  type Mocked,
} from '../behaviour';
import { configNodes, pick, Refusal, type Exchange, type NodeKind, type Outputs } from '../kind';
import { Poller } from '../polling';
import { checkedValues, commandOf, integer, isFlexible, isWrite, traceOf, type Command } from './command';
import { carrierOf, readOutputs, requestOf, writeOutputs, type Request } from './messages';
import { blockOf, Registers, type Block } from './registers';

const RATE_UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

class ModbusNode {
  private readonly registers: Registers;
  private readonly startDelay: number;
  private readonly started = Date.now();
  private requests = 0;
  private playedResponses = 0;
  private isSending = false;

  constructor(private readonly mocked: Mocked) {
    const { delayOnStart, startDelayTime } = mocked.config;
    this.registers = mocked.run.shared(Registers);
    this.startDelay = delayOnStart ? 1000 * (integer(startDelayTime) || 10) : 0;
  }

  listen(): void {
    const { node } = this.mocked;
    const sendOn = node.send.bind(node);
    node.send = (outputs) => {
      if (!this.isSending) this.playedResponses += 1;
      sendOn(outputs);
    };
    onInput(this.mocked, (msg) => this.receive(msg));
  }

  poll(): void {
    const { mocked, registers } = this;
    const { config } = mocked;
    const command = commandOf(config, {});
    mocked.onEvent = (data) => sendEvent(mocked, this.outputs({}, this.request({}, command), data));
    const read = async (): Promise<void> => this.ask({}, command, traceOf(config, {}) as Message);
    const unit = RATE_UNITS[String(config.rateUnit)];
    new Poller(
      mocked.node,
      registers,
      () => registers.isWritten(this.blockOf(command)),
      () => void read().catch((error: unknown) => this.failRequest(error, {}, this.request({}, command))),
    ).setPeriod(unit ? unit * integer(config.rate) : 10_000, this.startDelay);
  }

  private async receive(msg: Message): Promise<void> {
    const { config, node } = this.mocked;
    if (!('payload' in msg)) return this.drop('Invalid message on input.', msg);
    let command: Command | undefined;
    let data: Message;
    try {
      if (!this.isReadyFor(msg)) return this.drop('Inject while node is not ready for input.', msg);
      command = commandOf(config, msg);
      data = (await trace(this.mocked, msg)) as Message;
    } catch (error) {
      if (command) return this.failRequest(error, msg, this.request(msg, command));
      if (!(error instanceof Refusal)) return this.fail(error, { ...msg });
      node.error(error.message, msg);
      if (config.type === 'modbus-flex-getter') this.fail('Invalid Modbus message', { ...msg });
      return;
    }
    await this.ask(msg, command, data);
  }

  /** An answer for one request, as a recording has them, shows that the start was long ago. */
  private isReadyFor(msg: Message): boolean {
    const isDue = Date.now() - this.started >= this.startDelay;
    return isDue || scriptFor(this.mocked, traceOf(this.mocked.config, msg) ?? {})?.once === true;
  }

  private async ask(msg: Message, command: Command, data: Message): Promise<void> {
    const { mocked, registers } = this;
    const [block, request] = [this.blockOf(command), this.request(msg, command)];
    const readsBack = !isWrite(command) && registers.isWritten(block) && !scriptFor(mocked, data);
    if (readsBack) return this.send(this.outputs(msg, request, { payload: registers.read(block) }));
    const played = this.playedResponses;
    const answer = await answerTo(mocked, msg, data);
    // A response is a new message, which a recording has as a `send` line beside a request that seems to time out.
    if (!answer || (answer.kind === 'timeout' && this.playedResponses > played)) return;
    if (answer.kind !== 'reply')
      return this.failRequest(answer.kind === 'error' ? answer.message : 'Timed out', msg, request);
    if (isWrite(command)) registers.write(block, checkedValues(command));
    const [only, ...others] = answer.outputs;
    if (only && others.length === 0) this.send(this.outputs(msg, request, only));
    else this.send(answer.outputs.map((given) => given && { ...mocked.util.cloneMessage(msg), ...given }));
  }

  private outputs(msg: Message, request: Request, given: Message): Outputs {
    const { config } = this.mocked;
    const command = request.payload;
    if (!isWrite(command)) this.registers.note(this.blockOf(command), given.payload);
    // A recorded message has its response already.
    if ('responseBuffer' in given)
      return [{ ...(config.keepMsgProperties && msg), topic: request.topic, ...given }];
    if (isWrite(command)) return writeOutputs(this.exchange(msg), request, given, checkedValues(command));
    if (config.useIOFile && !('valueNames' in given || 'values' in given))
      cannotFollow(this.mocked, 'the IO file');
    return readOutputs(this.exchange(msg), request, given);
  }

  private failRequest(error: unknown, msg: Message, request: Request): void {
    const carrier = { ...carrierOf(this.exchange(msg), request), payload: request.payload };
    // Only one type keeps the message's properties on a failure too.
    this.fail(error, carrier, this.mocked.config.type === 'modbus-flex-getter' ? carrier : request);
  }

  private fail(error: unknown, msg: Message, emptied = msg): void {
    const { config, node } = this.mocked;
    const cause = error instanceof Error ? error : new Error(String(error));
    if (config.showErrors) node.error(cause, msg);
    this.sendEmpty(cause, emptied);
  }

  private drop(reason: string, msg: Message): void {
    if (isFlexible(this.mocked.config)) this.sendEmpty(new Error(reason), msg);
  }

  private sendEmpty({ name, message }: Error, msg: Message): void {
    const empty = { ...msg, payload: '', error: { name, message } };
    if (this.mocked.config.emptyMsgOnFail) this.send([empty, { ...empty }]);
  }

  private send(outputs: Outputs): void {
    this.isSending = true;
    send(this.mocked, outputs);
    this.isSending = false;
  }

  private request(msg: Message, command: Command): Request {
    return requestOf(this.exchange(msg), command, (++this.requests).toString(16).padStart(24, 'f'));
  }

  private exchange(msg: Message): Exchange {
    return { config: this.mocked.config, msg, linked: this.mocked.linked };
  }

  private blockOf(command: Command): Block {
    return blockOf(command, this.mocked.linked('server'));
  }
}

const timeout: NodeKind['timeout'] = ({ linked }) => ({
  after: Number(linked('server').clientTimeout) || 1000,
});
const READ: NodeKind = { direction: 'request', trace: traceOf, timeout, completesByHand: true };
const WRITE: NodeKind = { ...READ, acknowledge: () => ({}) };
const REQUESTS = {
  'modbus-getter': READ,
  'modbus-flex-getter': READ,
  'modbus-write': WRITE,
  'modbus-flex-write': WRITE,
};

/** node-red-contrib-modbus */
export const modbus: ActiveFamily = {
  replacement: 'a Modbus device in memory',
  kinds: {
    ...configNodes('modbus-client', 'modbus-io-config'),
    ...REQUESTS,
    'modbus-read': { direction: 'source', timeout },
    'modbus-response': {
      direction: 'sink',
      trace: (_config, msg) => pick(msg, 'payload'),
      completesByHand: true,
    },
  },
  behaviours: {
    ...Object.fromEntries(
      Object.keys(REQUESTS).map((type) => [type, (mocked: Mocked) => new ModbusNode(mocked).listen()]),
    ),
    'modbus-read': (mocked) => new ModbusNode(mocked).poll(),
  },
};
