import type { Node, NodeAPI } from 'node-red';
import type { FlowNode } from '../flow-node';
import type { Message } from '../runtime/internals';
import type { NodeRed } from '../runtime/node-red';

/** What a mock may do to the run in progress. */
export interface MockRun {
  /** Adds an event to the trace, on the node's channel. */
  output(node: Node, data: unknown): void;
  /** Tells the user something about the node, once. */
  warn(node: Node, text: string): void;
  /** This run's only instance of a class, for state that must not outlive the run. */
  shared<State>(kind: new () => State): State;
}

export interface MockHost {
  nodeRed: NodeRed;
  run(): MockRun;
}

/** Takes the place of a family of node types that would touch the world. */
export interface Mock {
  types: readonly string[];
  /** The types among them that send a scenario's data instead of receiving it. */
  sources?: readonly string[];
  /** Adjusts the flow before it is deployed. */
  prepare?(flow: FlowNode[]): FlowNode[];
  register(host: MockHost): void;
}

/** A node API that calls `onCreate` as each node is made, before the node's own constructor goes on. */
export function watchingCreation(RED: NodeAPI, onCreate: (node: Node, config: FlowNode) => void): NodeAPI {
  const createNode: NodeAPI['nodes']['createNode'] = (node, config) => {
    RED.nodes.createNode(node, config);
    onCreate(node, config as unknown as FlowNode);
  };
  return { ...RED, nodes: { ...RED.nodes, createNode } };
}

/** A message without what the runtime keeps on it for itself, or what depends on where Node-RED is installed. */
export function visibleMessage(msg: Message): Message {
  const visible = Object.fromEntries(Object.entries(msg).filter(([key]) => !RUNTIME_KEYS.has(key)));
  for (const key of ['error', '_error']) {
    const error = visible[key];
    if (typeof error === 'object' && error !== null && Object.keys(error).includes('stack')) {
      visible[key] = { ...error, stack: undefined };
    }
  }
  return visible;
}

const RUNTIME_KEYS = new Set(['_msgid', '_linkSource', '_event', '_topic']);
