import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf, type Place } from '../../../../base/input/input-error';
import { isJsonObject, listIn } from '../../../../base/input/json';
import { someOf } from '../../../../base/text/words';
import type { FlowNode } from '../../model/flow-node';
import type { FlowPlan } from '..';

/** A module that a function node imports. */
export interface ModuleUse {
  /** As written, perhaps with a version. */
  spec: string;
  name: string;
  user: string;
  place: Place;
}

const bare = (name: string): string => name.replace(/^node:/, '');

/** A module as `--allow-module` names it. */
export const moduleName = (spec: string): string => bare(spec).replace(/(?<=.)@[^/]*/, '');

/** The type of a function node that imports a module with no consent. No package has it, so it gets a stand-in. */
export const NOT_ALLOWED = 'function with a module';

const importsOf = ({ libs }: FlowNode): { spec: string; name: string; index: number }[] =>
  listIn(libs).flatMap((lib, index) => {
    if (!isJsonObject(lib) || !lib.var || !lib.module) return [];
    return { spec: String(lib.module), name: moduleName(String(lib.module)), index };
  });

const refusedIn = (node: FlowNode, allowed: string[]): string[] =>
  importsOf(node).flatMap(({ name }) => (allowed.map(bare).includes(name) ? [] : name));

/** Each import needs consent, as a module can touch anything. */
export const withoutRefusedImports = (flow: FlowNode[], allowed: string[] = []): FlowNode[] =>
  flow.map((node) =>
    node.type === 'function' && refusedIn(node, allowed).length > 0 ? { ...node, type: NOT_ALLOWED } : node,
  );

const flagsFor = (nodes: FlowNode[], allowed: string[] = []): string =>
  [...new Set(nodes.flatMap((node) => refusedIn(node, allowed)))]
    .map((name) => `--allow-module ${name}`)
    .join(' ');

/** For code that must run, such as the edit that a comparison is about. */
export function insistOnImports(
  node: FlowNode,
  place: string,
  allowed: string[] | undefined,
  at: Place,
): void {
  const flags = node.type === 'function' ? flagsFor([node], allowed) : '';
  if (flags !== '')
    throw new InputError(
      `${place} imports a module, which would run for real, with no mock; to allow that, add ${flags}`,
      at,
    );
}

function running(plan: FlowPlan, type: string): FlowNode[] {
  const disabled = new Set(plan.ofType('tab').flatMap(({ id, disabled }) => (disabled ? id : [])));
  return plan
    .ofType(type)
    .filter((node) => !node.d && !disabled.has(node.z ?? '') && plan.instanceIds(node).length > 0);
}

/** The imports of the function nodes that will run. */
export const allowedImports = (plan: FlowPlan): ModuleUse[] =>
  running(plan, 'function').flatMap((node) =>
    importsOf(node).map(({ spec, name, index }) => ({
      spec,
      name,
      user: plan.placeOf(node.id),
      place: plan.file.placeOf(node.id, 'libs', index),
    })),
  );

/** Says which function nodes do not run, and what would let them. */
export function refusedImports(plan: FlowPlan): string[] {
  const nodes = running(plan, NOT_ALLOWED);
  const flags = flagsFor(nodes, plan.options.allowModules);
  const places = someOf(
    nodes.map(({ id }) => plan.placeOf(id)),
    3,
  );
  return nodes.length === 0
    ? []
    : [
        `a module cannot be mocked, so a stand-in replaces ${places}; to run such code for real, add ${flags}`,
      ];
}

/** Loads the modules ahead of any run, by how they are written. */
export async function loadImports(uses: ModuleUse[], folders: string[]): Promise<Map<string, unknown>> {
  const modules = new Map<string, unknown>();
  for (const use of uses) {
    const url = isBuiltin(`node:${use.name}`)
      ? `node:${use.name}`
      : pathToFileURL(resolve(use, folders)).href;
    try {
      modules.set(use.spec, await import(url));
    } catch (error) {
      throw new InputError(
        `${use.user} imports "${use.name}", which does not load: ${messageOf(error)}`,
        use.place,
      );
    }
  }
  return modules;
}

function resolve({ name, user, place }: ModuleUse, folders: string[]): string {
  for (const folder of folders) {
    try {
      return createRequire(path.join(folder, 'package.json')).resolve(name);
    } catch {
      continue;
    }
  }
  throw new InputError(
    `${user} imports "${name}", which is not installed in ${folders.join(' or ')}; install it there, or give --user-dir`,
    place,
  );
}
