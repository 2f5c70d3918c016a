import type { JsonObject } from '../../../base/input/json';
import { CORE_SOURCES, filesData, scenarioData, TRACED_WHEN_COMPLETE, traceData } from '../mocks/core/shapes';
import { visibleMessage } from '../mocks/mock';
import type { Message } from '../runtime/internals';
import type { Line, Log } from './log';
import { tracerFor, type Tracer } from './outputs';
import { Requests, type Sent } from './requests';
import { doubtAbout, roleOf, type Role } from './roles';
import type { Secrets } from './secrets';
import { snapshot } from './snapshot';
import type { LiveTab, Watched } from './tab';

/** Runs a task, and ends the recording instead of throwing. */
export type Guard = (task: () => void) => void;

/** Turns what one live node receives and sends into entries of the log. */
export class NodeCapture {
  private readonly role: Role;
  private readonly tracer?: Tracer;
  private readonly requests?: Requests;
  private readonly isDoubted: boolean;
  /** The ids of the messages that it got, where those tell its own sends from the world's or from earlier ones. */
  private readonly received?: Set<unknown>;
  /** What `file in` has sent for the read in progress. */
  private read: Message[] = [];
  private afterReceive?: () => void;

  constructor(
    private readonly tab: LiveTab,
    private readonly node: Watched,
    private readonly log: Log,
    private readonly secrets: Secrets,
    private readonly guard: Guard,
  ) {
    const { config } = node;
    this.role = roleOf(config);
    this.tracer = tracerFor(tab, node);
    this.isDoubted = doubtAbout(config) !== undefined;
    if (this.role === 'request') this.requests = new Requests(node, log);
    if (this.role === 'widget' || config.type === 'delay' || config.type === 'trigger')
      this.received = new Set();
  }

  receiving(msg: Message): void {
    if (this.received?.add(msg._msgid)) this.log.weigh([msg._msgid]);
    const withdraw = this.node.config.type === 'exec' && 'kill' in msg ? undefined : this.requests?.ask(msg);
    this.afterReceive = this.tracer?.(msg, (data) =>
      this.guard(() => (data === undefined ? withdraw?.() : this.output(data))),
    );
  }

  finishReceiving(): void {
    this.afterReceive?.();
    this.afterReceive = undefined;
  }

  completing(msg: Message, error: unknown): void {
    const { config } = this.node;
    this.requests?.complete(msg, error);
    const data = TRACED_WHEN_COMPLETE.includes(config.type) && traceData(config, msg);
    if (data) this.output(data);
    if (this.role !== 'reader') return;
    if (this.read.length > 0) this.log.addBeforeCause({ control: snapshot(filesData(config, this.read)) });
    this.read = [];
  }

  /** A message that came from a tab which the replay will not run. */
  arrived(msg: Message): void {
    this.log.add({
      kind: 'input',
      line: { time: this.log.now, channel: this.node.channel, data: playable(msg) },
    });
  }

  sending(sent: Sent[]): void {
    const isReply = this.requests?.reply(sent) ?? false;
    for (const { port, msg } of sent) {
      if (this.role === 'reader') this.read.push({ filename: msg.filename, payload: msg.payload });
      const isForeign =
        this.role === 'playback' || (this.requests && !isReply) || this.received?.has(msg._msgid) === false;
      if (isForeign) this.log.add({ kind: 'input', line: this.lineFor(port, msg) });
      else if (this.isDoubted)
        this.log.add({ kind: 'spare', line: this.lineFor(port, msg), nodeId: this.node.config.id });
    }
  }

  private lineFor(port: number, msg: Message): Line {
    const { config, channel, only } = this.node;
    const line = { time: this.log.now, channel };
    if (config.type === 'http in') this.secrets.learnRequest(msg.req as Message);
    const isCore = CORE_SOURCES.includes(config.type);
    const isPlain = isCore || /^(inject|mqtt in|shakedown-sensor)$/.test(config.type);
    if (isPlain && this.tab.plan.isSource(config) && !only.instance)
      return { ...line, data: isCore ? snapshot(scenarioData(config, msg)) : playable(msg) };
    return { ...line, control: { send: playable(msg), ...(port > 0 && { output: port + 1 }), ...only } };
  }

  private output(data: unknown): void {
    this.log.add({
      kind: 'output',
      line: { time: this.log.now, channel: this.node.channel, data: snapshot(data) },
    });
  }
}

/** `http response` answers only a message that has a `res`. */
function playable(msg: Message): JsonObject {
  return snapshot({ ...visibleMessage(msg), ...(msg.res !== undefined && { res: {} }) }) as JsonObject;
}
