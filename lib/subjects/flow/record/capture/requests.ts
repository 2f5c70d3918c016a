import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../../../../base/input/input-error';
import type { Json, JsonObject } from '../../../../base/input/json';
import { CORE_REQUESTS, replyData } from '../../mocks/core/shapes';
import { visibleMessage } from '../../mocks/mock';
import type { Message } from '../../runtime/internals';
import type { Line, Log } from '../log';
import { snapshot } from './snapshot';
import type { Watched } from '../tab';

export interface Sent {
  port: number;
  msg: Message;
}

interface Request {
  msg: Message;
  line: Line;
  time: number;
  /** The message as it arrived, to tell what a reply changed. */
  before: JsonObject;
}

/** One node's open requests. Each has a line in the log, which becomes its answer. */
export class Requests {
  private readonly open = new Map<unknown, Request[]>();
  private readonly isCore: boolean;

  constructor(
    private readonly node: Watched,
    private readonly log: Log,
  ) {
    this.isCore = CORE_REQUESTS.includes(node.config.type);
  }

  /** Opens a request as its message arrives. The result takes it back, for when the node turns out to ask nothing. */
  ask(msg: Message): () => void {
    const before = this.isCore ? {} : (snapshot(visibleMessage(msg)) as JsonObject);
    const line: Line = { time: 0, channel: this.node.channel, control: { timeout: true, once: true } };
    this.log.add({ kind: 'answer', line });
    this.log.weigh(before);
    const namesakes = this.open.get(msg._msgid) ?? [];
    namesakes.push({ msg, time: this.log.now, before, line });
    this.open.set(msg._msgid, namesakes);
    return () => {
      this.answer(msg, () => ({}));
      line.control = undefined;
    };
  }

  /** Takes one call of the node's `send` as a reply, and says whether it was one. */
  reply(sent: Sent[]): boolean {
    const [first] = sent;
    const isOneEach = new Set(sent.map(({ port }) => port)).size === sent.length;
    if (!first || !isOneEach) return false;
    return this.answer(first.msg, ({ before }) => {
      const outputs = Array<Json>(Math.max(...sent.map(({ port }) => port)) + 1).fill(null);
      for (const { port, msg } of sent)
        outputs[port] = this.isCore
          ? snapshot(replyData(this.node.config, msg, port))
          : changesIn(msg, before);
      return { reply: outputs.length === 1 ? (outputs[0] as Json) : outputs };
    });
  }

  /** The node is done with a message. If it sent nothing, it failed or its output has no wire. */
  complete(msg: Message, error: unknown): void {
    const { config } = this.node;
    if (error) this.answer(msg, () => ({ error: messageOf(error) }));
    else if (config.type === 'http request')
      this.answer(msg, () => ({ reply: snapshot(replyData(config, msg)) }));
    // Other nodes may say that they are done before they answer.
    else if (config.type === 'exec' || !config.wires?.flat().length) this.answer(msg, () => ({ reply: {} }));
  }

  private answer(msg: Message, script: (request: Request) => JsonObject): boolean {
    const namesakes = this.open.get(msg._msgid) ?? [];
    const [request] = namesakes.splice(
      Math.max(
        0,
        namesakes.findIndex((other) => other.msg === msg),
      ),
      1,
    );
    if (namesakes.length === 0) this.open.delete(msg._msgid);
    if (!request) return false;
    request.line.control = { ...script(request), delay: this.log.now - request.time, once: true };
    this.log.weigh(request.line);
    return true;
  }
}

/** What the flow gave the node stays out of the reply, so that a replay still tests it. */
function changesIn(msg: Message, before: JsonObject): JsonObject {
  const after = Object.entries(snapshot(visibleMessage(msg)) as JsonObject);
  return Object.fromEntries(
    after.filter(([key, value]) => key === 'payload' || !isDeepStrictEqual(value, before[key])),
  );
}
