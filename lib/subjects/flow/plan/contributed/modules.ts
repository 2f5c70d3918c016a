import { createRequire, isBuiltin } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { InputError, messageOf, type Place } from '../../../../base/input/input-error';
import { isJsonObject } from '../../../../base/input/json';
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

/** The imports of the function nodes that will run. Each needs consent, as a module can touch anything. */
export function allowedImports(plan: FlowPlan, allowed: string[] = []): ModuleUse[] {
  const disabled = new Set(
    plan.flow.filter((node) => node.type === 'tab' && node.disabled).map(({ id }) => id),
  );
  const runs = (node: FlowNode): boolean =>
    !node.d && !disabled.has(node.z ?? '') && plan.instanceIds(node).length > 0;
  const uses = plan.flow.flatMap((node) => {
    if (node.type !== 'function' || !Array.isArray(node.libs) || node.libs.length === 0 || !runs(node))
      return [];
    return node.libs.flatMap((lib, index): ModuleUse[] => {
      if (!isJsonObject(lib) || !lib.var || !lib.module) return [];
      const spec = String(lib.module);
      const name = moduleName(spec);
      return [{ spec, name, user: plan.placeOf(node.id), place: plan.file.placeOf(node.id, 'libs', index) }];
    });
  });
  const refused = uses.filter(({ name }) => !allowed.map(bare).includes(name));
  const [first] = refused;
  if (!first) return uses;
  const flags = [...new Set(refused.map(({ name }) => `--allow-module ${name}`))].join(' ');
  throw new InputError(
    `${first.user} imports "${first.name}", which would run for real, with no mock; to allow that, add ${flags}`,
    first.place,
  );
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
