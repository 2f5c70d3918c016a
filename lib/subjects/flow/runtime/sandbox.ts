import { Console } from 'node:console';
import vm from 'node:vm';
import type { Random } from '../../../base/random/seeded';
import { Realm } from './realm';

/** What instrumented function code calls, as the global `__shakedown`. */
export interface CodeListener {
  reach(point: string): void;
  loop(): void;
  /** Has mutants judged at a site, whose variables `read` gives. */
  look(site: number, read: (name: string) => unknown): void;
  /** What hears the conditions of a node's code. */
  listenerOf(nodeId: string): object | undefined;
}

export interface SandboxSupply extends CodeListener {
  randomFor(nodeId: string): Random;
}

const { createContext, Script } = vm;

/** Node-RED's `context`, `flow`, `global` and `env` of each function node. */
export const contextObjects = new WeakSet<object>();

/** Gives each function node's sandbox, as Node-RED makes it, seeded randomness and the virtual clock's `Intl`. */
export function equipSandboxes(supply: () => SandboxSupply): void {
  const realms = new Map<string, Realm>();
  // Standard error is the watchdog's line to the parent.
  const console = new Console(process.stdout);
  let latest: Realm | undefined;
  // A function node compiles its code just after it has made its sandbox.
  vm.Script = new Proxy(Script, {
    construct(_, [code, options]: [string, vm.ScriptOptions | undefined], subclass): object {
      const filename = options?.filename ?? '';
      if (latest && filename.startsWith('Function node'))
        return latest.compile(code, { ...options, filename });
      return Reflect.construct(Script, [code, options], subclass) as object;
    },
  });
  vm.createContext = (sandbox, options) => {
    const node = (sandbox as { __node__?: { id: string } } | undefined)?.__node__;
    if (!node) return createContext(sandbox, options);
    const used = realms.get(node.id);
    const realm = used?.clean() ? used : new Realm();
    realms.set(node.id, (latest = realm));
    const run = supply();
    realm.random = run.randomFor(node.id);
    for (const name of ['context', 'flow', 'global', 'env'])
      contextObjects.add((sandbox as vm.Context)[name] as object);
    const listener: CodeListener & { second(first: unknown, second: unknown): unknown } = {
      reach: (point) => run.reach(point),
      loop: () => run.loop(),
      look: (site, read) => run.look(site, read),
      listenerOf: (nodeId) => run.listenerOf(nodeId),
      // A comma in brackets would join the line before it, where that has no semicolon.
      second: (_, second) => second,
    };
    const context = realm.lend(sandbox as object, { __shakedown: listener, Intl, console });
    // Node-RED holds a module's place with null, and fills it in on its own object once the module has loaded.
    for (const [name, value] of Object.entries(sandbox as object)) {
      if (value === null)
        Object.defineProperty(sandbox, name, { set: (module: unknown) => (context[name] = module) });
    }
    return context;
  };
}
