// The parts of Node-RED 4.1 and 5 that its published types leave out.
import type { EventEmitter } from 'node:events';
import type { Node, NodeAPI } from 'node-red';
import type { FlowNode } from '../model/flow-node';

/** A message, as far as the runtime cares. */
export type Message = Record<string, unknown>;

export interface LiveNode extends Node {
  /** Inside a subflow instance: the node's id in the file. */
  _alias?: string;
  /** The tab, the subflow instances around the node, and the node, joined by slashes. */
  _path?: string;
}

export interface SendEvent {
  msg: Message;
  source: { node: LiveNode; port: number };
  destination: { id: string; node?: LiveNode };
}

export interface ReceiveEvent {
  msg: Message;
  destination: { node: LiveNode };
}

export interface LogEntry {
  level: number;
  msg: unknown;
  id?: string;
  _alias?: string;
}

export const LOG_LEVEL = { error: 20, warn: 30 } as const;

export interface RuntimeModule {
  init(settings: object): void;
  start(): Promise<void>;
  _: {
    nodes: {
      loadFlows(start: true): Promise<unknown>;
      stopFlows(): Promise<unknown>;
      clearContext(): Promise<unknown>;
      getNode(id: string): LiveNode | null;
      getType(type: string): unknown;
    };
  };
}

export interface UtilModule {
  init(settings: object): void;
  events: EventEmitter;
  i18n: {
    _(...args: unknown[]): string;
    registerMessageCatalog(namespace: string, folder: string, file: string): Promise<void>;
  };
  log: { _(key: string, values?: object): string };
  util: NodeAPI['util'];
  hooks: {
    add(name: 'onReceive', hook: (event: ReceiveEvent) => unknown): void;
    add(name: 'onSend', hook: (events: SendEvent[]) => unknown): void;
    add(
      name: 'onComplete',
      hook: (event: { msg: Message; error?: unknown; node: { node: LiveNode } }) => unknown,
    ): void;
    add(name: 'preDeliver', hook: (event: SendEvent) => unknown): void;
  };
}

export interface LiveFlow {
  /** Its nodes as the file has them, in the order that they start. */
  flow: { nodes?: Record<string, unknown> };
  activeNodes: Record<string, LiveNode & { _closeCallbacks?: unknown[]; fin?: string }>;
  getNode(id: string, cancelBubble?: boolean): unknown;
  stop(...how: unknown[]): Promise<unknown>;
}

export interface ParsedFlow {
  allNodes: Record<string, FlowNode>;
}

export interface FlowUtilModule {
  parseConfig(flow: FlowNode[]): ParsedFlow;
  createNode(flow: LiveFlow, config: FlowNode & { _alias?: string }): Promise<unknown>;
}

export interface RegistryModule {
  checkFlowDependencies(): Promise<void>;
}

export interface RegistryUtilModule {
  createNodeApi(nodeSet: { id: string; namespace: string }): NodeAPI;
}

/** The id that a running node has in the flow file. */
export function fileId(node: { id: string; _alias?: string }): string {
  return node._alias ?? node.id;
}
