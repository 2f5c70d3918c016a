import { fromTagged } from '../../../base/events/tagged';
import { InputError } from '../../../base/input/input-error';
import type { FlowOptions } from '../model/options';
import type { FlowPlan } from '.';
import type { ContextSetup } from '../runtime/context-stores';
import { LEFT_BEHIND, settingsOf, type UserSettings } from '../runtime/user-settings';

/** A store's name where a typed input, `get`, `set`, or JSONata's context functions give one. */
const STORE_NAMES = [
  /#:\((\w+)\)::/g,
  /\b(?:(?:context|flow|global)\.get|(?:flow|global)Context)\([^,()\n]{1,200},\s*\\?['"](\w+)\\?['"]/g,
  /\b(?:context|flow|global)\.set\([^,;]{1,200},[^;]{1,500}?,\s*\\?['"](\w+)\\?['"]\s*\)\s*(?:;|\\n|"|})/g,
];

/** The context stores and global context of a flow, from the options, the user's settings file, or the flow itself. */
export function contextSetup(plan: FlowPlan, options: FlowOptions): ContextSetup {
  const settings = settingsOf(options);
  const declared = options.contextStores ?? settings.stores;
  return { ...describeStores(declared ?? guessStores(plan)), globals: globalsFrom(settings, options, plan) };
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
  { data, code: offered }: UserSettings,
  options: FlowOptions,
  plan: FlowPlan,
): () => object {
  const code: Record<string, unknown> = {};
  for (const [name, value] of Object.entries(offered)) {
    if (!options.allowModules?.includes(name))
      plan.warnings.push(
        `functionGlobalContext.${name} holds code, so it is left out; to run it, add --allow-module ${name}`,
      );
    else if (value === LEFT_BEHIND)
      throw new InputError(
        `functionGlobalContext.${name} holds code, which cannot be sent to another machine; use --shard`,
      );
    else code[name] = value;
  }
  return () => ({
    ...code,
    ...structuredClone(data),
    ...(fromTagged(options.globalContext ?? {}) as object),
  });
}
