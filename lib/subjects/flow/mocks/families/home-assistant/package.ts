// The real nodes of node-red-contrib-home-assistant-websocket, with no way to the network or the disk.
import type { Node, NodeAPI } from 'node-red';
import type { ConditionLog } from '../../../analysis/conditions/log';
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import type * as bundle from './bundle';
import { reportComparisons } from './comparisons';
import { isHeard, takeShortcuts } from './shortcuts';

type Listener = (value: never) => void;

/** One server node's link to Home Assistant. */
export interface Connection {
  readonly states: Message;
  watchRegistry(name: string, listener: Listener): void;
  subscribeEvents(listener: Listener, type?: string): Promise<() => void>;
  subscribeMessage(listener: Listener, request: Message): Promise<() => void>;
  sendMessagePromise(request: Message): Promise<unknown>;
  close(): void;
}

export interface World {
  util: NodeAPI['util'];
  getNode(id: string): unknown;
  isStatusHeard(): boolean;
  /** That of the run in progress, if it was asked for clues. */
  conditionLog?(): ConditionLog | undefined;
  connect(): Promise<Connection>;
  /** Takes a request of the REST API, as `{type: "http", method, path, data}`. */
  request(request: Message): Promise<unknown>;
  /** What the package keeps in its file about a node. */
  stored(nodeId: string): Message;
}

export interface Package {
  ready: Promise<void>;
  useStates(serverId: string, states: Message): void;
  isHeard(serverId: string, eventType: string, data: Message): boolean;
  /** Makes a node, which Node-RED has created, one of the package's. */
  construct(node: Node, config: FlowNode): void;
}

const BUILT_INS = new Set(['crypto', 'events', 'url', 'util']);
const nothing = (): void => {};

function loadBundle(modules: Record<string, unknown>): bundle.Bundle {
  /* eslint-disable @typescript-eslint/no-require-imports -- flows with no such node must not pay for the bundle */
  const { load } = require('./bundle') as typeof bundle;
  return load((name) => modules[name] ?? (BUILT_INS.has(name) ? require(name) : {}));
  /* eslint-enable @typescript-eslint/no-require-imports */
}

const QUIET = {
  debug: () => nothing,
  Comms: function (): void {},
  ConnectionLog: function (): void {},
  IssueService: { init: nothing },
  routes: { createRoutes: nothing },
};

let loaded: bundle.Bundle | undefined;

export function migrate(config: FlowNode): FlowNode {
  return (loaded ??= loadBundle(QUIET)).migrate(config);
}

export function loadPackage(world: World): Package {
  const parts = (loaded = loadBundle({
    ...QUIET,
    'home-assistant-js-websocket': socketLibrary(world),
    axios: { create: () => httpClient(world) },
    StorageService: storage(world),
    date: { formatDate },
  }));
  takeShortcuts(parts, world.isStatusHeard);
  reportComparisons(parts, () => world.conditionLog?.());
  const constructors = new Map<string, (this: Node, config: FlowNode) => unknown>();
  const ready = parts.start.default({
    _: translator(parts.messages),
    util: world.util,
    nodes: { createNode: nothing, getNode: world.getNode, registerType: constructors.set.bind(constructors) },
    comms: { publish: nothing },
    log: { info: nothing, debug: nothing },
  });
  return {
    ready,
    useStates: (serverId, states) =>
      Object.assign(parts.connections.get(serverId)?.websocket ?? {}, { states }),
    isHeard: (...event) => isHeard(parts, ...event),
    construct(node, config) {
      const credentials = { host: 'http://home-assistant.invalid', access_token: 'none' };
      if (config.type === 'server') Object.assign(node, { credentials });
      Object.assign(node, { debug: nothing, log: nothing });
      const started = constructors.get(config.type)?.call(node, config);
      if (started instanceof Promise) started.catch((error: unknown) => node.error(error));
    },
  };
}

function socketLibrary(world: World): object {
  type Tell = (value: unknown) => void;
  return {
    createConnection: async () =>
      Object.assign(await world.connect(), { haVersion: '2025.6.0', addEventListener: nothing }),
    getUser: () => ({ is_admin: true }),
    subscribeEntities({ states }: Connection, tell: Tell): void {
      // The package takes no states for not loaded yet; a real Home Assistant always has some.
      states[''] = {};
      tell(states);
      delete states[''];
    },
    subscribeConfig: (_: Connection, tell: Tell) =>
      queueMicrotask(() => tell({ components: [], state: 'RUNNING' })),
    subscribeServices: (_: Connection, tell: Tell) => queueMicrotask(() => tell({ homeassistant: {} })),
    getCollection: (connection: Connection, key: string) => ({
      subscribe: (tell: Tell) => connection.watchRegistry(key.slice(1), tell),
    }),
  };
}

function httpClient(world: World): object {
  return {
    defaults: {},
    request: async ({ method, url, params, data = params, responseType }: Message) => {
      const result = await world.request({
        type: 'http',
        method,
        path: String(url).replace(/^\//, ''),
        data,
      });
      return {
        data: responseType === 'text' && typeof result !== 'string' ? JSON.stringify(result) : result,
      };
    },
  };
}

function storage({ stored }: World): object {
  return {
    init: nothing,
    getNodeData: (id: string, key: string) => stored(id)[key],
    saveNodeData: async (id: string, key: string, value: unknown) => void (stored(id)[key] = value),
    removeNodeData: async () => {},
  };
}

function translator(messages: object): (key: string, values?: Message) => string {
  const texts = new Map<string, string>();
  const collect = (value: unknown, key: string): void => {
    if (typeof value === 'string') texts.set(key.slice(1), value);
    else for (const [name, child] of Object.entries(fieldsOf(value))) collect(child, `${key}.${name}`);
  };
  collect(messages, '');
  return (key, values = {}) =>
    texts.get(key)?.replace(/__(\w+?)__/g, (_, name: string) => String(values[name] ?? '')) ?? key;
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** For a node's status. The package makes a formatter each time, in the machine's language. */
function formatDate({ date = new Date(), options }: { date?: Date; options: object }): string {
  const key = `${process.env.TZ} ${Object.values(options).join()}`;
  const format = formats.get(key) ?? new Intl.DateTimeFormat('en-US', options);
  formats.set(key, format);
  return format.format(date);
}
