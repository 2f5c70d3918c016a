import vm from 'node:vm';
import type { Random } from '../../../base/random/seeded';
import { memoizedLately } from '../../../base/structures/memo';
import { Snapshot } from './snapshot';

const { createContext, Script } = vm;

/** What Node-RED adds to a sandbox while it runs a function node. */
const RUNTIME_GLOBALS = ['msg', 'results', '__send__', '__done__', '__initSend__'];
/** Node-RED replaces both for each message. */
const UNUSED = { msg: undefined, __done__: (): void => {} };
/** How the script of a message handler starts. */
const RESULTS = 'var results = null;';
/** The original's, and those of the last mutants. */
const MOST_HANDLERS_KEPT = 8;

const LIST_BUILT_INS = new Script(`[
  Object, Function, Array, String, Number, Boolean, Symbol, BigInt, RegExp, Error, Promise, Map, Set, WeakMap,
  WeakSet, ArrayBuffer, DataView, Uint8Array, Object.getPrototypeOf(Uint8Array), JSON, Math, Reflect,
].flatMap((builtIn) => (builtIn.prototype ? [builtIn, builtIn.prototype] : [builtIn]))`);
const GLOBAL = new Script('globalThis');

type Runnable = Pick<vm.Script, 'runInContext'>;

/** A function node's global scope. Making one costs as much as forty messages, so a clean one is used again. */
export class Realm {
  /** Since Node.js 20.18 it can be a plain global object, whose variables are many times as fast. */
  readonly context = createContext(
    (vm.constants as Partial<typeof vm.constants> | undefined)?.DONT_CONTEXTIFY ?? {},
  );
  random: Random = () => 0;
  private readonly global = GLOBAL.runInContext(this.context) as Record<string, unknown>;
  private readonly builtIns: Snapshot;
  private readonly ownGlobals = new Map(
    Object.getOwnPropertyNames(this.global).map((key) => [key, this.global[key]]),
  );
  private lent = new Set<string>();
  /** Whether it has code that runs with no message. */
  private runsUnprompted = false;
  private filename = '';

  constructor() {
    (this.global.Math as Math).random = () => this.random();
    // A Set or Map from a scenario is made out here, and stands for one that the node's code made.
    for (const outer of [Set, Map]) {
      const inner = this.global[outer.name] as object;
      Object.defineProperty(inner, Symbol.hasInstance, {
        value(this: object, value: unknown): boolean {
          return (
            (this === inner && value instanceof outer) ||
            Function.prototype[Symbol.hasInstance].call(this, value)
          );
        },
      });
    }
    this.builtIns = new Snapshot(LIST_BUILT_INS.runInContext(this.context) as object[]);
  }

  lend(globals: object, ours: object): vm.Context {
    this.lent = new Set([...Object.keys(globals), ...Object.keys(ours), ...RUNTIME_GLOBALS]);
    this.runsUnprompted = false;
    return Object.assign(this.context, globals, ours, UNUSED);
  }

  /** In place of the script that Node-RED makes of the node's code. */
  compile(code: string, options: vm.ScriptOptions & { filename: string }): Runnable {
    const isHandler = options.filename.startsWith('Function node:');
    this.runsUnprompted ||= !isHandler;
    if (!isHandler || !code.startsWith(RESULTS)) return new Script(code, options);
    this.filename = options.filename;
    return this.handlers(code);
  }

  /** V8 forgets what it has learnt of a script each time that it runs, but not of a function. */
  private readonly handlers = memoizedLately((code: string): Runnable => {
    const { filename, context } = this;
    let [script, handle]: [vm.Script?, (() => void)?] = [];
    try {
      handle = vm.compileFunction(code.replace('var', '   '), [], {
        filename,
        parsingContext: context,
      }) as () => void;
    } catch {
      // Node-RED reads the line of a syntax error from a script's.
      script = new Script(code, { filename });
    }
    return {
      runInContext: (_, options): unknown =>
        handle && !options?.timeout
          ? handle()
          : (script ??= new Script(code, { filename })).runInContext(context, options),
    };
  }, MOST_HANDLERS_KEPT);

  /** Removes the globals that code has made. False if it has changed a built-in, which the next run must not see. */
  clean(): boolean {
    const { global, lent, ownGlobals } = this;
    if (!this.runsUnprompted && global.__done__ === UNUSED.__done__) return true;
    for (const [key, value] of ownGlobals) if (!Object.is(global[key], value) && !lent.has(key)) return false;
    const made = Object.getOwnPropertyNames(global).filter((key) => !ownGlobals.has(key) && !lent.has(key));
    return (
      this.builtIns.holds && made.every((key) => Reflect.deleteProperty(global, key) && !(key in global))
    );
  }
}
