import type { Node, NodeAPI } from 'node-red';
import type { Reply } from '../../../kernel/subject';
import type { ConditionLog } from '../analysis/conditions/log';
import type { Control } from './control';
import type { Answer } from './replies';
import type { FlowNode } from '../model/flow-node';
import type { Message } from '../runtime/internals';
import type { NodeRed } from '../runtime/node-red';
import { incomingRequest } from './core/http/shapes';

/** What a mock may do to the run in progress. */
export interface MockRun {
  /** Adds an event to the trace, on the node's channel. */
  output(node: Node, data: unknown, reply?: Reply): void;
  /**
   * Traces a request as `output` does, and calls back with the scenario's answer. With none, it never does.
   * `patience` is the node's own time limit: a timeout comes after that long, and so does any slower answer, as one.
   */
  request(node: Node, data: unknown, onAnswer: (answer: Answer) => void, patience?: number): void;
  /** The nodes under test, and all that the file has. */
  readonly plan: { flow: FlowNode[]; file: { nodes: FlowNode[] } };
  /** Told when one node's doing reaches another by no wire. */
  readonly footprint: { entangle(): void };
  /** Told of what the flow publishes, as a subscriber may have been left out of the run. */
  readonly slice?: { published(topic: string): void };
  /** False for a node that runs only to support a scenario's focus. */
  judges(node: { id: string }): boolean;
  /** Tells the user something about the node, once. */
  warn(node: Node, text: string): void;
  /** What the run could not check. Each entry fails a test. */
  readonly unchecked: string[];
  /** Set when a node asked for something that the scenario never gave. */
  lacksInput?: true;
  /** There if the run was asked what would take it further. */
  readonly clues?: { log: ConditionLog };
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
  /** What they get instead, for the list that every run prints: "a broker in memory". Absent: not listed. */
  replacement?: string;
  /** The types among them that send a scenario's data instead of receiving it. */
  sources?: readonly string[];
  /** Adjusts the flow before it is deployed. */
  prepare?(flow: FlowNode[]): FlowNode[];
  /** The scenario's `control` lines that this mock adds, by their verb. */
  controls?: Record<string, Control<MockRun>>;
  /** Takes a scenario's event for one of its nodes. Without this, or on false, the node sends or receives it as it is. */
  input?(node: Node, message: Message, run: MockRun): boolean;
  /** Why a test cannot pass if a request of this node got no answer. Without this, it gets a warning. */
  unanswered?(node: FlowNode): string;
  /** Whether the node does nothing until it gets a message or an event, so that it need not be made before. */
  isPassive?(node: FlowNode): boolean;
  /** Its types are the user's own packages, loaded by their choice. */
  isReal?: boolean;
  /** It acts the same whatever its nodes' settings are, so those get no mutants. */
  ignoresSettings?: true;
  register(host: MockHost): void;
}

/** A node API that calls `onCreate` as each node is made, before the node's own constructor goes on. */
export function reportingCreation(RED: NodeAPI, onCreate: (node: Node, config: FlowNode) => void): NodeAPI {
  const createNode: NodeAPI['nodes']['createNode'] = (node, config) => {
    RED.nodes.createNode(node, config);
    onCreate(node, config as unknown as FlowNode);
  };
  return { ...RED, nodes: { ...RED.nodes, createNode } };
}

/** A message without what the runtime keeps on it for itself, or what depends on where Node-RED is installed. */
export function visibleMessage(msg: Message): Message {
  const visible = Object.fromEntries(Object.entries(msg).filter(([key]) => !RUNTIME_KEYS.has(key)));
  // From `http in`: these two hold the connection itself.
  if ((msg.res as Message | undefined)?._res) {
    delete visible.res;
    if (msg.req) visible.req = incomingRequest(msg.req as Message);
  }
  for (const key of ['error', '_error']) {
    const error = visible[key];
    if (typeof error === 'object' && error !== null && Object.keys(error).includes('stack')) {
      // The position in the message moves with any edit of the code above it.
      const message =
        'message' in error ? String(error.message).replace(/ \(line \d+, col \d+\)$/, '') : undefined;
      visible[key] = { ...error, message, stack: undefined };
    }
  }
  return visible;
}

const RUNTIME_KEYS = new Set(['_msgid', '_linkSource', '_event', '_topic']);
