// The public part of a `NodeKind`. It names no type of Node-RED's, as a user of the library may not have those.
import type { FlowNode } from '../model/flow-node';

type Message = Record<string, unknown>;
/** A message, or null, for each output. */
type Outputs = (Message | null)[];

export interface MockExchange {
  config: FlowNode;
  msg: Message;
  /** The settings of the configuration node that a setting names. */
  linked(setting: string): Partial<FlowNode>;
}

export interface MockType {
  nodeTypes: string[];
  direction: 'source' | 'sink' | 'request' | 'widget' | 'logic' | 'config';
  /** `nodes`: they share the module's variables, as nodes of one database do. `nothing`: each has its own. */
  couples: 'nodes' | 'nothing';
  /** What the trace holds for a message. By default, the message. */
  trace?(config: FlowNode, msg: Message): Message | undefined;
  /** The answer to a message, unless the scenario scripts one. */
  acknowledge?(exchange: MockExchange): Message;
  /** What the node sends for an answer, or for a source's event. By default, the answer over the message. */
  send?(given: Message, exchange: MockExchange): Outputs;
  /** What a scripted error makes the node do. By default it raises the error and sends nothing. */
  fail?(error: string, exchange: MockExchange): { raises: boolean; sends?: Outputs };
  /** How many milliseconds the node waits for an answer, and what it sends then in place of failing. */
  timeout?(exchange: MockExchange): { after: number; sends?: Outputs };
}

/** Gives a mock's functions their types. */
export const defineMock = (type: MockType): MockType => type;
