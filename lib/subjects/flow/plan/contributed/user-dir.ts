import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Node, NodeAPI } from 'node-red';
import type { Source } from '../../../../base/input/files';
import { InputError } from '../../../../base/input/input-error';
import { objectIn } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import type { FlowOptions } from '../../model/options';
import type { Declared } from './credentials';
import { InstalledPackage } from './packages';

/** The folders whose `node_modules` may hold the user's packages, in order. */
export function userDirs(source: Source, { userDir }: FlowOptions): string[] {
  if (userDir === undefined)
    return [path.resolve(path.dirname(source.name)), path.join(os.homedir(), '.node-red')];
  if (!fs.existsSync(userDir)) throw new InputError(`--user-dir: there is no folder ${userDir}`);
  return [path.resolve(userDir)];
}

/** A script of an installed package, which defines one or more node types. */
export interface NodeFile {
  from: InstalledPackage;
  file: string;
}

/** Every installed node type. As in Node-RED, types are read from the editor's forms, so no code is run. */
export function installedTypes(folders: string[]): Map<string, NodeFile> {
  const types = new Map<string, NodeFile>();
  for (const folder of folders.flatMap((dir) => packagesIn(path.join(dir, 'node_modules')))) {
    for (const nodeFile of nodeFilesOf(folder)) {
      const form = nodeFile.file.replace(/\.[cm]?js$/, '.html');
      const html = fs.existsSync(form) ? fs.readFileSync(form, 'utf8') : '';
      for (const [, type = ''] of html.matchAll(/data-template-name\s*=\s*['"]([^'"]+)['"]/gi)) {
        if (!types.has(type)) types.set(type, nodeFile);
      }
    }
  }
  return types;
}

function packagesIn(folder: string): string[] {
  if (!fs.existsSync(folder)) return [];
  return fs
    .readdirSync(folder)
    .flatMap((name) =>
      name.startsWith('@') ? packagesIn(path.join(folder, name)) : path.join(folder, name),
    );
}

function nodeFilesOf(folder: string): NodeFile[] {
  const from = new InstalledPackage(folder);
  const files = Object.values(objectIn(objectIn(from.manifest['node-red']).nodes));
  return files.map((file) => ({ from, file: path.resolve(folder, String(file)) }));
}

export type NodeConstructor = new (config: FlowNode) => Node;

/** The arguments of `registerType`. */
export type Registration = [type: string, definition: NodeConstructor, options?: { credentials?: Declared }];

/** The function that a node's file exports. It may return a promise. */
export function definitionIn(exported: unknown): (RED: NodeAPI) => unknown {
  return ((exported as { default?: unknown }).default ?? exported) as (RED: NodeAPI) => unknown;
}
