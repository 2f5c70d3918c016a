// Node.js's modules as confined code gets them. What is not listed is denied, so a later Node.js opens nothing.
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { Deny } from './owner';

type Members = Record<string, unknown>;
type Call = (...args: unknown[]) => unknown;

export interface Confines {
  deny: Deny;
  mayRead(file: string): boolean;
  requireFrom(file: string): unknown;
}

const load = createRequire(__filename) as (name: string) => Members;

const COMPUTING = new Set(
  `assert async_hooks buffer console constants diagnostics_channel domain events path process punycode querystring
  readline stream string_decoder sys timers url util vm zlib`.split(/\s+/),
);
/** The functions that touch nothing, in the modules that do. */
const HARMLESS: Record<string, RegExp> = {
  net: /^(isIP|BlockList|SocketAddress)/,
  http: /^validateHeader/,
  tty: /^isatty$/,
  v8: /erializer?$/,
  module: /^isBuiltin$/,
  os: /^(?!freemem|loadavg|uptime|networkInterfaces|setPriority)/,
  fs: /^(Stats|Dirent|(read|fstat|close)(Sync)?)$/,
  perf_hooks: /./,
  crypto: /^(?!setEngine)/,
};
const READS = /^(readFile|readdir|readlink|realpath|l?stat|access|exists|open|createReadStream)(Sync)?$/;
const ATTEMPTS: [RegExp, string][] = [
  [/^(net|tls|dgram|dns|http|_http|_tls)/, 'use the network'],
  [/^(child_process|cluster)/, 'start a process'],
  [/^worker_threads/, 'start a thread'],
  [/^(fs|sqlite)/, 'use a file'],
];

/** A new copy, unless the module only computes. */
export function confinedBuiltIn(name: string, confines: Confines): unknown {
  const [family = name] = name.split('/');
  const real = load(`node:${name}`);
  if (COMPUTING.has(family)) return real;
  const copy = confined(family, real, confines);
  if (name === 'crypto') return Object.assign(copy, SEEDED, { webcrypto: SEEDED_WEB_CRYPTO });
  if (name === 'perf_hooks') return Object.assign(copy, { performance });
  if (name !== 'module') return copy;
  return Object.assign(copy, { createRequire: (from: unknown) => confines.requireFrom(pathIn(from) ?? '') });
}

function confined(family: string, real: Members, confines: Confines): Members {
  const attempt = ATTEMPTS.find(([pattern]) => pattern.test(family))?.[1] ?? 'reach the system';
  const member = (key: string, value: unknown): unknown => {
    if (key === 'promises') return confined(family, value as Members, confines);
    if (typeof value !== 'function') return isData(value) || family === 'crypto' ? value : {};
    if (HARMLESS[family]?.test(key)) return value;
    // Not an arrow, as it may be extended or called with `new`.
    const guarded = function (...args: unknown[]): unknown {
      if (family === 'fs' && READS.test(key) && readsOwnFile(key, args, confines))
        return (value as Call)(...args);
      return confines.deny(`${attempt} (${family}.${key})`);
    };
    return 'native' in value ? Object.assign(guarded, { native: guarded }) : guarded;
  };
  return Object.fromEntries(Object.entries(real).map(([key, value]) => [key, member(key, value)]));
}

const isData = (value: unknown): boolean =>
  typeof value !== 'object' ||
  value === null ||
  [null, Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value) as object);

function readsOwnFile(key: string, [target, options]: unknown[], { mayRead }: Confines): boolean {
  const { flag, flags } = Object(options) as Members;
  const mode = key.startsWith('open') && typeof options !== 'function' ? options : (flag ?? flags);
  const file = pathIn(target);
  return [undefined, 'r', 0].includes(mode as string) && file !== undefined && mayRead(file);
}

function pathIn(target: unknown): string | undefined {
  if (typeof target !== 'string' && !Buffer.isBuffer(target) && !(target instanceof URL)) return undefined;
  const text = String(target);
  return text.startsWith('file:') ? fileURLToPath(text) : text;
}

// Runs must repeat, so these draw on `Math.random`, which a run seeds.

function fill<View extends ArrayBufferView>(view: View, from = 0, size = view.byteLength - from): View {
  const bytes = new Uint8Array(view.buffer, view.byteOffset + from, size);
  for (let at = 0; at < size; at += 1) bytes[at] = Math.random() * 256;
  return view;
}

/** For a function that takes a callback last, or else returns its result. */
const eitherWay =
  <Args extends unknown[]>(work: (...args: Args) => unknown): Call =>
  (...args) => {
    const callback = typeof args.at(-1) === 'function' ? (args.pop() as Call) : undefined;
    const result = work(...(args as Args));
    return callback ? process.nextTick(callback, null, result) : result;
  };

const SEEDED = {
  getRandomValues: (view: ArrayBufferView) => fill(view),
  randomFillSync: fill,
  randomFill: eitherWay(fill),
  randomBytes: eitherWay((size: number) => fill(Buffer.alloc(size))),
  randomInt: eitherWay((first: number, second?: number) => {
    const [least, bound] = second === undefined ? [0, first] : [first, second];
    return least + Math.floor(Math.random() * (bound - least));
  }),
  randomUUID: (): string =>
    fill(Buffer.alloc(15))
      .toString('hex')
      .replace(/^(.{8})(.{4})(.{3})(.{3})/, '$1-$2-4$3-a$4-'),
};

export const SEEDED_WEB_CRYPTO = {
  getRandomValues: SEEDED.getRandomValues,
  randomUUID: SEEDED.randomUUID,
  get subtle(): unknown {
    return load('node:crypto').subtle;
  },
};
