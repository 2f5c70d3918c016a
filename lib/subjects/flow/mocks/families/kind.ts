import type { Node, NodeAPI } from 'node-red';
import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';

export type Direction =
  /** What it sends comes from the world. */
  | 'source'
  /** What it receives goes to the world. */
  | 'sink'
  /** What it receives goes to the world, and what it sends is the answer. */
  | 'request'
  /** It shows what it receives, and may pass that on at once. Whatever else it sends is the user's doing. */
  | 'widget'
  /** It only works on messages, so there is nothing to trace or record. */
  | 'logic'
  | 'config';

/** A running node, mocked or live, for settings that are expressions or read context. */
export interface Scope {
  util: NodeAPI['util'];
  node: Node;
}

/** A message, or null, for each output. */
export type Outputs = (Message | null)[];

export interface Exchange {
  config: FlowNode;
  msg: Message;
  /** The settings of the configuration node that a setting names. */
  linked(setting: string): Partial<FlowNode>;
}

/** All that is known of one contributed node type. */
export interface NodeKind {
  direction: Direction;
  /** What the trace holds for a message that the node receives. Undefined, or a `Refusal` thrown: nothing goes out. */
  trace?(config: FlowNode, msg: Message, scope: Scope): Message | undefined | Promise<Message | undefined>;
  /** Does what is slow about `trace` before a recording begins, so that no line is late. */
  prepareTrace?(scope: Scope): void;
  /** What the node sends for a source's event, or for the reply to a request. By default, the reply over the message. */
  send?(given: Message, exchange: Exchange): Outputs;
  /** The reply that is assumed until the scenario scripts one, where success carries no news. */
  acknowledge?(exchange: Exchange): Message | undefined;
  /** What a failure makes the node do. By default it raises the error and sends nothing. */
  fail?(error: string, exchange: Exchange): { raises: boolean; sends?: Outputs };
  /** How long the node waits for an answer, and what it sends then in place of failing. By default it waits for ever. */
  timeout?(exchange: Exchange): { after: number; sends?: Outputs };
  /** Names a setting of this node that the mock cannot honour. */
  unsupported?(config: FlowNode): string | undefined;
  /** What it would have to guess to pass this message on, which fails the test. */
  cannotSend?(msg: Message, config: FlowNode): string | undefined;
  /** Complete nodes hear of a message only if its behaviour says that it is done, as most real nodes never do. */
  completesByHand?: true;
}

export interface Family {
  /** What a run says that it was mocked with. */
  replacement: string;
  kinds: Record<string, NodeKind>;
  /** Whether a test fails if a request got no answer. */
  needsAnswers?: true;
}

/** How a real node turns a message down: with an error for Catch nodes, an error in the log only, or a warning. */
export class Refusal extends Error {
  constructor(
    message: string,
    readonly manner: 'raise' | 'log' | 'warn' = 'raise',
  ) {
    super(message);
  }
}

export function configNodes(...types: string[]): Record<string, NodeKind> {
  return Object.fromEntries(types.map((type) => [type, { direction: 'config' }]));
}

export function pick(object: Message, ...keys: string[]): Message {
  return Object.fromEntries(keys.filter((key) => object[key] !== undefined).map((key) => [key, object[key]]));
}

export function feedsOthers({ wires = [] }: Partial<FlowNode>): boolean {
  return wires.some((port) => port.length > 0);
}
