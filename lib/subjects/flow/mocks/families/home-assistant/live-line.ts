// For the recorder: what a live node sends to Home Assistant, worked out by the same nodes that a replay runs.
import { EventEmitter } from 'node:events';
import type { Node } from 'node-red';
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import type { NodeKind, Scope } from '../kind';
import { loadPackage, type Connection, type Package } from './package';
import { currentSettings } from './settings';
import { asSent, lineOf } from './trace-lines';

const nothing = (): void => {};
const pause = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));
const SERVER = { id: 'server', type: 'server', version: 6, enableGlobalContextStore: false };

let nodes: Package | undefined;
let prepared: Promise<void> | undefined;
let onRequest: (request: Message) => void = nothing;
let queue: Promise<unknown> = Promise.resolve();
const configNodes = new Map<string, unknown>();
const copies = new WeakMap<Node, EventEmitter>();

/** A node that reads the live one's context, and can change or send nothing. */
function copyOf(config: FlowNode, live: Node): EventEmitter {
  const readOnly = (store: object): object => Object.create(store, { set: { value: nothing } }) as object;
  const own = live.context();
  const context = Object.create(readOnly(own), {
    flow: { value: readOnly(own.flow) },
    global: { value: readOnly(own.global) },
  }) as object;
  const node = Object.assign(
    new EventEmitter({ captureRejections: true }).setMaxListeners(0).on('error', nothing),
    {
      ...Object.fromEntries(['send', 'status', 'warn', 'error'].map((name) => [name, nothing])),
      id: config.id,
      _flow: fieldsOf(live)._flow,
      context: () => context,
    },
  );
  nodes?.construct(node as unknown as Node, { ...currentSettings(config), server: SERVER.id });
  return node;
}

/** A live node's own settings have the environment's values filled in. */
function copyWithEntity(saved: FlowNode, live: Node): EventEmitter {
  const { config = saved, _flow } = live as { config?: FlowNode; _flow?: { getNode(id: string): unknown } };
  const entity = config.entityConfig && fieldsOf(_flow?.getNode(String(config.entityConfig))).config;
  if (entity) configNodes.set(String(config.entityConfig), copyOf(entity as FlowNode, live));
  const copy = copyOf(config, live);
  copies.set(live, copy);
  return copy;
}

async function prepare({ util, node }: Scope): Promise<void> {
  // No request is answered, so no node gets as far as its output.
  const request = (sent: Message): Promise<unknown> =>
    sent.type === 'nodered/discovery' ? Promise.resolve() : new Promise(() => onRequest(sent));
  const connection: Connection = {
    states: {},
    watchRegistry: nothing,
    subscribeEvents: async (listener, type) => {
      if (type === 'nodered') listener({ data: { type: 'loaded', version: '4.1.0' } } as never);
      return nothing;
    },
    subscribeMessage: async () => nothing,
    sendMessagePromise: request,
    close: nothing,
  };
  const getNode = (id: string): unknown => configNodes.get(id);
  nodes = loadPackage({
    util,
    getNode,
    isStatusHeard: () => false,
    connect: async () => connection,
    request,
    stored: () => ({}),
  });
  await nodes.ready;
  configNodes.set(SERVER.id, copyOf(SERVER, node));
  await pause();
}

/** The trace line of the request that a message makes a live node send, if it sends one. */
function liveLine(config: FlowNode, msg: Message, scope: Scope): Promise<Message | undefined> {
  // It sends nothing, and the package would not catch its errors.
  if (config.mode === 'get') return Promise.resolve(undefined);
  const line = queue.then(async () => {
    await (prepared ??= prepare(scope));
    const { node } = scope;
    const [server] = Object.values(fieldsOf(node.context().global.get('homeassistant')));
    nodes?.useStates(SERVER.id, fieldsOf(fieldsOf(server).states));
    const copy = copies.get(node) ?? copyWithEntity(config, node);
    const request = await new Promise<Message | undefined>((resolve) => {
      onRequest = resolve;
      copy.emit('input', msg, nothing, () => resolve(undefined));
      void pause().then(() => resolve(undefined));
    });
    return request && lineOf(asSent(request));
  });
  queue = line.catch(nothing);
  return line;
}

export const LIVE_TRACE: Pick<NodeKind, 'trace' | 'prepareTrace'> = {
  trace: liveLine,
  prepareTrace: (scope) => void (prepared ??= prepare(scope)).catch(nothing),
};
