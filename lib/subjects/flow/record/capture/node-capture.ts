import type { JsonObject } from '../../../../base/input/json';
import {
  CORE_SOURCES,
  filesData,
  scenarioData,
  TRACED_WHEN_COMPLETE,
  traceData,
} from '../../mocks/core/shapes';
import { visibleMessage } from '../../mocks/mock';
import type { Message } from '../../runtime/internals';
import type { Line, Log } from '../log';
import { tracerFor, type Tracer } from './outputs';
import { Requests, type Sent } from './requests';
import { doubtAbout, roleOf, type Role } from '../roles';
import { snapshot, tracedSnapshot } from './snapshot';
import type { LiveTab, Watched } from '../tab';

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
  /** The messages of an inject node that its button or its timer started, with the settings as deployed. */
  private readonly presses = new WeakSet<Message>();
  private afterReceive?: () => void;

  constructor(
    private readonly tab: LiveTab,
    private readonly node: Watched,
    private readonly log: Log,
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
    const { config, only } = this.node;
    if (config.type === 'inject' && !only.instance && Object.keys(msg).every((key) => key === '_msgid'))
      this.presses.add(msg);
    if (this.received?.add(msg._msgid)) this.log.weigh([msg._msgid]);
    const withdraw = config.type === 'exec' && 'kill' in msg ? undefined : this.requests?.ask(msg);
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
      if (this.presses.has(msg)) this.pressed(msg);
      else if (isForeign) this.log.add({ kind: 'input', line: this.lineFor(port, msg) });
      else if (this.isDoubted)
        this.log.add({ kind: 'spare', line: this.lineFor(port, msg), nodeId: this.node.config.id });
    }
  }

  private pressed(msg: Message): void {
    const { channel, config } = this.node;
    const played = { nodeId: config.id, line: this.lineFor(0, msg) };
    this.log.add({ kind: 'input', line: { time: played.line.time, channel }, played });
    this.log.weigh(played.line);
  }

  private lineFor(port: number, msg: Message): Line {
    const { config, channel, only } = this.node;
    const line = { time: this.log.now, channel };
    const isCore = CORE_SOURCES.includes(config.type);
    const isPlain = isCore || /^(inject|mqtt in|shakedown-sensor)$/.test(config.type);
    if (isPlain && this.tab.plan.isSource(config) && !only.instance)
      return { ...line, data: isCore ? snapshot(scenarioData(config, msg)) : playable(msg) };
    return { ...line, control: { send: playable(msg), ...(port > 0 && { output: port + 1 }), ...only } };
  }

  private output(data: unknown): void {
    this.log.add({
      kind: 'output',
      line: { time: this.log.now, channel: this.node.channel, data: tracedSnapshot(data) },
    });
  }
}

/** `http response` answers only a message that has a `res`. */
function playable(msg: Message): JsonObject {
  return snapshot({ ...visibleMessage(msg), ...(msg.res !== undefined && { res: {} }) }) as JsonObject;
}
