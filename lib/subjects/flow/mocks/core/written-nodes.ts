import type { Node, NodeAPI, NodeDef } from 'node-red';
import type { FlowNode } from '../../model/flow-node';
import { fileId, type Message } from '../../runtime/internals';
import { Silences } from '../../runtime/silences';
import type { Mock, MockRun } from '../mock';

export interface NodeContext {
  node: Node;
  config: FlowNode;
  api: NodeAPI;
  run: MockRun;
  /** Sends on the scenario's behalf, which a silenced node does too. */
  sendEvent(msg: Message): void;
}

export type Setup = (context: NodeContext) => void;

/** Sets a source up, and returns what it does with a scenario's event. */
export type SourceSetup = (context: NodeContext) => (event: Message) => void;

/** A mock whose nodes are written here, because the real ones are inseparable from their sockets. */
export function writtenNodes(sources: Record<string, SourceSetup>, others: Record<string, Setup>): Mock {
  const feeds = new WeakMap<Node, (event: Message) => void>();
  const types = Object.keys({ ...sources, ...others });
  return {
    types,
    sources: Object.keys(sources),
    input(node, event) {
      feeds.get(node)?.(event);
      return feeds.has(node);
    },
    register({ nodeRed: { api }, run }) {
      for (const type of types) {
        api.nodes.registerType(type, function (this: Node, config: NodeDef) {
          api.nodes.createNode(this, config);
          const sendEvent = (msg: Message): void =>
            this.send(run().shared(Silences).exempt(fileId(this), msg));
          const context = { node: this, config: config as unknown as FlowNode, api, run: run(), sendEvent };
          const source = sources[type];
          if (source) feeds.set(this, source(context));
          else others[type]?.(context);
        });
      }
    },
  };
}
