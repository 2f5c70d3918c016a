// Finds the modules of this folder, so that a new one needs no entry in a list.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import type { FlowNode } from '../model/flow-node';
import type { NodeType } from './node-type';

const UNKNOWN_TYPE: NodeType = { names: [] };
const load = createRequire(__filename);
const BY_NAME = new Map<string, NodeType>();

for (const entry of fs.readdirSync(__dirname, { withFileTypes: true })) {
  const isModule = entry.isDirectory() || /^(?!(index|node-type)\.js$).*\.js$/.test(entry.name);
  if (!isModule) continue;
  const { default: exported } = load(`./${entry.name}`) as { default?: NodeType | NodeType[] };
  if (!exported) throw new Error(`node-types/${entry.name} has no default export`);
  for (const nodeType of [exported].flat()) {
    for (const name of nodeType.names) {
      if (BY_NAME.has(name)) throw new Error(`node-types/${entry.name} describes "${name}" a second time`);
      BY_NAME.set(name, nodeType);
    }
  }
}

export const nodeTypeOf = ({ type }: Pick<FlowNode, 'type'>): NodeType => BY_NAME.get(type) ?? UNKNOWN_TYPE;
