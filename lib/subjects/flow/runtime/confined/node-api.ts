import type { NodeAPI } from 'node-red';
import type { ConfinedPackage } from './modules';
import { owners, runAs } from './owner';

type Listener = (...args: unknown[]) => void;

const ignore = (): void => {};

/** Stands for a web server. Each of its methods calls `onUse`. */
function serverThat(onUse: () => void): unknown {
  const server: unknown = new Proxy(ignore, { get: () => () => (onUse(), server) });
  return server;
}

/** The `RED` of a confined file: it has no editor, serves nothing, and leaves nothing behind in the runtime. */
export function confinedApi(
  api: NodeAPI,
  code: ConfinedPackage,
  file: string,
  nodes: Partial<NodeAPI['nodes']>,
): NodeAPI {
  const serving = (name: string): unknown => serverThat(() => code.deny(`use the network (RED.${name})`));
  const require = code.requireFrom(file);
  return {
    ...api,
    nodes: { ...api.nodes, ...nodes },
    settings: Object.create(api.settings) as object,
    events: ownedEvents(api.events),
    httpAdmin: serverThat(ignore),
    httpNode: serving('httpNode'),
    server: serving('server'),
    hooks: { ...api.hooks, add: () => code.deny('change the runtime (RED.hooks)'), remove: ignore },
    library: { register: ignore },
    plugins: { registerPlugin: ignore, get: ignore, getByType: () => [] },
    require,
    import: async (name: string) => ({ default: require(name) }),
  } as unknown as NodeAPI;
}

/** A listener runs on behalf of whoever added it. */
function ownedEvents(events: NodeAPI['events']): unknown {
  const adding = (method: 'on' | 'once') => (name: string, listener: Listener) => {
    const owner = owners.getStore();
    const owned: Listener = (...args) => {
      if (method === 'once') events.off(name, owned);
      if (owner) runAs(owner, () => listener(...args));
      else listener(...args);
    };
    // By this property, `off` finds it.
    return events.on(name, Object.assign(owned, { listener }));
  };
  const own: Record<string | symbol, unknown> = {
    on: adding('on'),
    addListener: adding('on'),
    once: adding('once'),
  };
  return new Proxy(events, { get: (_, key): unknown => own[key] ?? Reflect.get(events, key) });
}
