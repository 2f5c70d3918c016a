import { Console } from 'node:console';
import vm from 'node:vm';
import type { Random } from '../../../base/random/seeded';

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

const { createContext } = vm;

/** Node-RED's `context`, `flow`, `global` and `env` of each function node. */
export const contextObjects = new WeakSet<object>();

/** What Node-RED adds to a sandbox while it runs a function node. */
const RUNTIME_GLOBALS = ['msg', 'results', '__send__', '__done__', '__initSend__'];

const LIST_BUILT_INS = new vm.Script(`[
  Object, Function, Array, String, Number, Boolean, Symbol, BigInt, RegExp, Error, Promise, Map, Set, WeakMap,
  WeakSet, ArrayBuffer, DataView, Uint8Array, Object.getPrototypeOf(Uint8Array), JSON, Math, Reflect,
].flatMap((builtIn) => (builtIn.prototype ? [builtIn, builtIn.prototype] : [builtIn]))`);

/** A function node's global scope. Making one costs as much as forty messages, so a clean one is used again. */
class Realm {
  readonly context = createContext({});
  random: Random = () => 0;
  private readonly builtIns: {
    owner: Record<string, unknown>;
    count: number;
    methods: [string, unknown][];
  }[];
  private lent = new Set<string>();

  constructor() {
    (vm.runInContext('Math', this.context) as Math).random = () => this.random();
    // A Set or Map from a scenario is made out here, and stands for one that the node's code made.
    for (const outer of [Set, Map]) {
      const inner = vm.runInContext(outer.name, this.context) as object;
      Object.defineProperty(inner, Symbol.hasInstance, {
        value(this: object, value: unknown): boolean {
          return (
            (this === inner && value instanceof outer) ||
            Function.prototype[Symbol.hasInstance].call(this, value)
          );
        },
      });
    }
    const owners = LIST_BUILT_INS.runInContext(this.context) as Record<string, unknown>[];
    this.builtIns = owners.map((owner) => {
      const properties = Object.entries(Object.getOwnPropertyDescriptors(owner));
      const methods = properties.map(([key, { value }]): [string, unknown] => [key, value]);
      return {
        owner,
        count: properties.length,
        methods: methods.filter(([, value]) => typeof value === 'function'),
      };
    });
  }

  lend(globals: object): vm.Context {
    this.lent = new Set([...Object.keys(globals), ...RUNTIME_GLOBALS]);
    return Object.assign(this.context, globals, { msg: undefined });
  }

  /** False once code has made a global of its own, or changed a built-in, which the next run must not see. */
  get isClean(): boolean {
    return (
      Object.getOwnPropertyNames(this.context).every((key) => this.lent.has(key)) &&
      this.builtIns.every(
        ({ owner, count, methods }) =>
          Object.getOwnPropertyNames(owner).length === count &&
          methods.every(([key, value]) => owner[key] === value),
      )
    );
  }
}

/** Gives each function node's sandbox, as Node-RED makes it, seeded randomness and the virtual clock's `Intl`. */
export function equipSandboxes(supply: () => SandboxSupply): void {
  const realms = new Map<string, Realm>();
  // Standard error is the watchdog's line to the parent.
  const console = new Console(process.stdout);
  vm.createContext = (sandbox, options) => {
    const node = (sandbox as { __node__?: { id: string } } | undefined)?.__node__;
    if (!node) return createContext(sandbox, options);
    const used = realms.get(node.id);
    const realm = used?.isClean ? used : new Realm();
    realms.set(node.id, realm);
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
    const context = realm.lend({ ...(sandbox as object), __shakedown: listener, Intl, console });
    // Node-RED holds a module's place with null, and fills it in on its own object once the module has loaded.
    for (const [name, value] of Object.entries(sandbox as object)) {
      if (value === null)
        Object.defineProperty(sandbox, name, { set: (module: unknown) => (context[name] = module) });
    }
    return context;
  };
}
