// What confined code can reach without `require`, and what it can leave behind there.
import type { EventEmitter } from 'node:events';
import { SEEDED_WEB_CRYPTO, type Confines } from './built-ins';

export interface Caller extends Confines {
  builtIn(name: string): unknown;
}

const DENIED: [object, string, string][] = [
  [globalThis, 'fetch WebSocket EventSource', 'use the network'],
  [process, 'dlopen', 'load an addon'],
  [process, 'binding _linkedBinding chdir loadEnvFile', 'reach the system'],
  [process, 'abort execve exit kill reallyExit', 'end a process'],
];

/** Has these globals answer by who reads them. `callerIn` knows the confined files; other code gets what it did. */
export function divertGlobals(callerIn: (file: string) => Caller | undefined): void {
  const divert = (holder: object, key: string, instead: (caller: Caller) => unknown): void => {
    const original = Object.getOwnPropertyDescriptor(holder, key);
    if (!original?.configurable) return;
    let real = (): unknown => (original.get ? original.get.call(holder) : original.value);
    const get = (): unknown => {
      const caller = callerIn(fileCalling(get));
      if (caller) return instead(caller);
      const value = real();
      // A global that loads on first use puts itself in our place.
      Object.defineProperty(holder, key, diversion);
      return value;
    };
    const set = (value: unknown): void => {
      if (!callerIn(fileCalling(set))) real = () => value;
    };
    const diversion = { get, set, configurable: true };
    Object.defineProperty(holder, key, diversion);
  };
  for (const [holder, keys, attempt] of DENIED) {
    for (const key of keys.split(' ')) {
      divert(holder, key, ({ deny }) => {
        return function (): never {
          return deny(`${attempt} (${key})`);
        };
      });
    }
  }
  divert(process, 'getBuiltinModule', (caller) => (name: string) => caller.builtIn(name));
  for (const key of ['mainModule', 'send', 'report']) divert(process, key, () => undefined);
  divert(globalThis, 'crypto', () => SEEDED_WEB_CRYPTO);
}

/** Passes over code that has no file, such as that of `eval`. */
function fileCalling(callee: (value: never) => unknown): string {
  const { prepareStackTrace, stackTraceLimit } = Error;
  const trace: { stack?: NodeJS.CallSite[] } = {};
  Object.assign(Error, { prepareStackTrace: (_: Error, sites: unknown) => sites, stackTraceLimit: 8 });
  Error.captureStackTrace(trace, callee);
  const files = trace.stack?.map((site) => site.getFileName() ?? '');
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return files?.find((file) => /[\\/]/.test(file) && !file.startsWith('node:')) ?? '';
}

/** Notes the globals, the built-in objects, the variables and the listeners. The result puts them back. */
export function saveGlobals(emitters: EventEmitter[]): () => void {
  const types = [Object, Function, Array, String, Number, Date, RegExp, Error, Promise, Map, Set, Buffer];
  const builtIns = [...types, ...types.map(({ prototype }) => prototype as object), Math, JSON, console];
  const saved = builtIns.map((holder) => ({ holder, was: Object.getOwnPropertyDescriptors(holder) }));
  const keys = [globalThis, process, ...builtIns].map((holder) => ({
    holder,
    known: new Set(Reflect.ownKeys(holder)),
  }));
  const env = { ...process.env };
  const listening = emitters.map((emitter) => ({
    emitter,
    known: new Set(emitter.eventNames().flatMap((name) => emitter.rawListeners(name))),
  }));
  return () => {
    for (const { holder, known } of keys)
      for (const key of Reflect.ownKeys(holder))
        if (!known.has(key) && !isNodesOwn(key)) Reflect.deleteProperty(holder, key);
    for (const { holder, was } of saved)
      for (const [key, { value, writable }] of Object.entries(was))
        if (writable && Reflect.get(holder, key) !== value) Reflect.set(holder, key, value);
    for (const name of Object.keys({ ...process.env, ...env })) {
      if (!(name in env)) Reflect.deleteProperty(process.env, name);
      else if (process.env[name] !== env[name]) process.env[name] = env[name];
    }
    for (const { emitter, known } of listening)
      for (const name of emitter.eventNames())
        for (const listener of emitter.rawListeners(name))
          if (!known.has(listener)) emitter.off(name, listener as () => void);
  };
}

/** The library behind `fetch` keeps its state in globals. */
const isNodesOwn = (key: string | symbol): boolean => String(key).startsWith('Symbol(undici');
