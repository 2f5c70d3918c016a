import { contains, type Json, type JsonObject } from '../../../base/input/json';
import type { Message } from '../runtime/internals';
import { messageFrom } from './bytes';
import { milliseconds } from './control';

/** What the world says to a request. A timeout comes at once, unless the request gave its `patience`. */
export type Answer =
  | {
      kind: 'reply';
      /** For each output, the properties that the reply sets, or null. Most replies have one. */
      outputs: (Message | null)[];
    }
  | { kind: 'error'; message: string }
  | { kind: 'timeout' };

export interface Script {
  reply?: JsonObject | (JsonObject | null)[];
  error?: string;
  timeout?: true;
  delay?: number | string;
  once?: boolean;
  when?: JsonObject;
}

interface Request {
  data: Json;
  onAnswer(answer: Answer): void;
  deadline: number;
}

interface Conversation {
  /** Each answers one request, the earliest first. */
  once: Script[];
  /** Each answers every request that it fits, the latest first. */
  standing: Script[];
  waiting: Request[];
  /** Whether a request was given up while it waited. */
  hasLost?: boolean;
  /** How many lines have scripted it so far. */
  lines: number;
}

/** A request that has waited behind this many others is forgotten, which keeps a long run's memory flat. */
export const MAX_WAITING = 1000;

/** The scripted answers of one run, and the requests that wait for one, by node. */
export class Replies {
  private readonly conversations = new Map<string, Conversation>();
  /** How many lines of the whole scenario script the node. */
  linesFor: (nodeId: string) => number = () => 0;

  ask(nodeId: string, data: Json, onAnswer: Request['onAnswer'], patience = Infinity): void {
    const request = { data, onAnswer, deadline: Date.now() + patience };
    const conversation = this.conversationOf(nodeId);
    if (tryAnswer(conversation, request)) return;
    if (conversation.waiting.push(request) <= MAX_WAITING) return;
    conversation.waiting.shift();
    conversation.hasLost = true;
  }

  /** Whether the scenario has scripted anything for the node so far. */
  isScripted(nodeId: string): boolean {
    const conversation = this.conversations.get(nodeId);
    return conversation !== undefined && conversation.once.length + conversation.standing.length > 0;
  }

  /** The script that would answer this request now. */
  scriptFor(nodeId: string, data: Json): Script | undefined {
    const { once, standing } = this.conversationOf(nodeId);
    const fits = ({ when = {} }: Script): boolean => contains(data, when);
    return once.find(fits) ?? standing.find(fits);
  }

  /** Whether a script fits the request now, or a later line may give one that does. */
  willAnswer(nodeId: string, data: Json): boolean {
    return (
      this.scriptFor(nodeId, data) !== undefined || this.conversationOf(nodeId).lines < this.linesFor(nodeId)
    );
  }

  add(nodeId: string, script: Script): void {
    const conversation = this.conversationOf(nodeId);
    conversation.lines += 1;
    const isReplaced = ({ when }: Script): boolean => JSON.stringify(when) === JSON.stringify(script.when);
    if (script.once) conversation.once.push(script);
    else conversation.standing = [script, ...conversation.standing.filter((other) => !isReplaced(other))];
    conversation.waiting = conversation.waiting.filter((request) => !tryAnswer(conversation, request));
  }

  /** After a restart, nobody is left to hear their answers. */
  dropWaiting(): void {
    for (const conversation of this.conversations.values()) {
      conversation.hasLost ||= conversation.waiting.length > 0;
      conversation.waiting = [];
    }
  }

  unanswered(): string[] {
    return [...this.conversations]
      .filter(([, { waiting, hasLost }]) => hasLost || waiting.length > 0)
      .map(([nodeId]) => nodeId);
  }

  private conversationOf(nodeId: string): Conversation {
    const conversation = this.conversations.get(nodeId) ?? { once: [], standing: [], waiting: [], lines: 0 };
    this.conversations.set(nodeId, conversation);
    return conversation;
  }
}

function tryAnswer({ once, standing }: Conversation, { data, onAnswer, deadline }: Request): boolean {
  const fits = ({ when = {} }: Script): boolean => contains(data, when);
  const index = once.findIndex(fits);
  const script = index === -1 ? standing.find(fits) : once.splice(index, 1)[0];
  if (!script) return false;
  const [scripted, left] = [milliseconds(script.delay ?? 0), deadline - Date.now()];
  const expires = left !== Infinity && (script.timeout || scripted > left);
  const deliver = (): void => onAnswer(expires ? { kind: 'timeout' } : answerOf(script));
  const delay = expires ? left : scripted;
  if (delay > 0) setTimeout(deliver, delay);
  else setImmediate(deliver);
  return true;
}

function answerOf({ reply, error }: Script): Answer {
  if (reply) return { kind: 'reply', outputs: [reply].flat().map((one) => one && messageFrom(one)) };
  return error === undefined ? { kind: 'timeout' } : { kind: 'error', message: error };
}
