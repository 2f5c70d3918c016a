import type { Node, NodeAPI, NodeDef } from 'node-red';
import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import type { Mock, MockRun } from '../mock';
import { traceData } from './shapes';

export interface NodeContext {
  node: Node;
  config: FlowNode;
  api: NodeAPI;
  run: MockRun;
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
          const context = { node: this, config: config as unknown as FlowNode, api, run: run() };
          const source = sources[type];
          if (source) feeds.set(this, source(context));
          else others[type]?.(context);
        });
      }
    },
  };
}

/** Traces what an output node would send. `onNothing` is for a message that it would not act on. */
export function traceInputs({ node, config, run }: NodeContext, onNothing?: (msg: Message) => void): void {
  node.on('input', (msg, _send, done) => {
    const data = traceData(config, msg);
    if (data) run.output(node, data);
    else onNothing?.(msg);
    done();
  });
}

/** Shows a client as connected, once the status nodes are there to see it. */
export function reportConnected(node: Node, status: object = {}): void {
  setImmediate(() =>
    node.status({ fill: 'green', shape: 'dot', text: 'common.status.connected', ...status }),
  );
}

/** Where a scenario's event comes from unless it says otherwise. The address is one reserved for examples. */
export const PEER = { ip: '192.0.2.1', port: 50000, session: '1' } as const;

/** A scenario names a connection by `session`; a recording has the whole `_session`. */
export function withSession({ session = PEER.session, ...event }: Message, type: string): Message {
  return { ...event, _session: event._session ?? { type, id: session } };
}
