import { createRequire } from 'node:module';
import path from 'node:path';
import { fromTagged } from '../events/tagged';
import { readSource } from '../input/files';
import { InputError, messageOf } from '../input/input-error';
import type { FlowOptions } from './options';
import type { FlowPlan } from './plan';
import type { ContextSetup } from './runtime/context-stores';

interface UserSettings {
  contextStorage?: Record<string, string | { module?: unknown }>;
  functionGlobalContext?: Record<string, unknown>;
}

/** A store's name where a typed input, `get`, `set`, or JSONata's context functions give one. */
const STORE_NAMES = [
  /#:\((\w+)\)::/g,
  /\b(?:(?:context|flow|global)\.get|(?:flow|global)Context)\([^,()\n]{1,200},\s*\\?['"](\w+)\\?['"]/g,
  /\b(?:context|flow|global)\.set\([^,;]{1,200},[^;]{1,500}?,\s*\\?['"](\w+)\\?['"]\s*\)\s*(?:;|\\n|"|})/g,
];

/** The context stores and global context of a flow, from the options, the user's settings file, or the flow itself. */
export function contextSetup(plan: FlowPlan, options: FlowOptions): ContextSetup {
  const settings = options.settings === undefined ? {} : loadSettings(options.settings);
  const declared = options.contextStores ?? (options.settings === undefined ? undefined : storesIn(settings));
  return { ...describeStores(declared ?? guessStores(plan)), globals: globalsFrom(settings, options, plan) };
}

function loadSettings(file: string): UserSettings {
  readSource(file);
  try {
    return createRequire(__filename)(path.resolve(file)) as UserSettings;
  } catch (error) {
    throw new InputError(`this settings file does not load: ${messageOf(error).split('\n')[0]}`, { file });
  }
}

function storesIn({ contextStorage = {} }: UserSettings): Record<string, string> {
  const kindOf = (store: string | { module?: unknown }): string => {
    if (typeof store === 'string') return store;
    return store.module === 'memory' ? 'memory' : 'persistent';
  };
  return Object.fromEntries(Object.entries(contextStorage).map(([name, store]) => [name, kindOf(store)]));
}

function guessStores(plan: FlowPlan): Record<string, string> {
  const text = JSON.stringify(plan.flow);
  const names = new Set(
    STORE_NAMES.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name]) => name ?? '')),
  );
  names.delete('default');
  const stores = [...names].map((name): [string, string] => [
    name,
    /mem|ram\b|volatile/i.test(name) ? 'memory' : 'persistent',
  ]);
  if (stores.length > 0) {
    const guesses = stores.map(([name, kind]) => `"${name}" (${kind})`).join(', ');
    plan.notes.push(
      `context stores, guessed from their names: ${guesses}; --settings or contextStores would say`,
    );
  }
  return { default: 'memory', ...Object.fromEntries(stores) };
}

function describeStores(declared: Record<string, string>): Omit<ContextSetup, 'globals'> {
  const persistent = new Map<string, boolean>();
  let alias: string | undefined;
  for (const [name, kind] of Object.entries(declared)) {
    if (!/^\w+$/.test(name))
      throw new InputError(`Node-RED allows only letters, digits and _ in the store name "${name}"`);
    if (name === 'default' && kind !== name && Object.hasOwn(declared, kind)) alias = kind;
    else if (kind === 'memory' || kind === 'persistent') persistent.set(name, kind === 'persistent');
    else throw new InputError(`the context store "${name}" must be "memory" or "persistent", not "${kind}"`);
  }
  if (persistent.size === 0) persistent.set('memory', false);
  // As in Node-RED: the one called `default`, or else the first.
  const [first = ''] = persistent.keys();
  return { persistent, defaultStore: alias ?? (persistent.has('default') ? 'default' : first) };
}

/** An entry that holds code could touch anything, so it needs the same consent as an import. */
function globalsFrom(
  { functionGlobalContext = {} }: UserSettings,
  options: FlowOptions,
  plan: FlowPlan,
): () => object {
  const data: Record<string, unknown> = {};
  const code: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(functionGlobalContext)) {
    if (isData(value)) data[name] = value;
    else if (options.allowModules?.includes(name)) code[name] = value;
    else
      plan.warnings.push(
        `functionGlobalContext.${name} holds code, so it is left out; to run it, add --allow-module ${name}`,
      );
  }
  return () => ({
    ...code,
    ...structuredClone(data),
    ...(fromTagged(options.globalContext ?? {}) as object),
  });
}

function isData(value: unknown): boolean {
  try {
    structuredClone(value);
  } catch {
    return false;
  }
  // An instance would lose its methods in the copy.
  return typeof value !== 'object' || value === null || Array.isArray(value) || value.constructor === Object;
}
