import { createRequire } from 'node:module';
import type { Node, NodeAPI } from 'node-red';
import { InputError, messageOf } from '../../../../base/input/input-error';
import { isWiredNode } from '../../model/complete-flow';
import type { FlowNode } from '../../model/flow-node';
import type { Mock } from '../../mocks/mock';
import { installedTypes, type NodeFile } from './user-dir';

/** Stands for a configuration node of a real type that no real node uses. */
const UNUSED = 'unused configuration';

/** Loads the chosen types from the user's packages, with the configuration nodes that they refer to and nothing else. */
export function realNodes(
  chosen: string[],
  flow: FlowNode[],
  folders: string[],
  mayLoad: (type: string) => boolean,
): Mock {
  const installed = installedTypes(folders);
  const missing = chosen.find((type) => !installed.has(type));
  if (missing !== undefined) {
    throw new InputError(
      `--node "${missing}=real": no package in ${folders.join(' or ')} has that type; install it there, or give --user-dir`,
    );
  }
  const configs = flow.filter((node) => !isWiredNode(node) && installed.has(node.type) && mayLoad(node.type));
  const alive = new Set(flow.filter(({ type }) => chosen.includes(type)));
  for (const node of alive) {
    const settings = JSON.stringify(node);
    for (const config of configs) if (settings.includes(JSON.stringify(config.id))) alive.add(config);
  }
  const types = [...new Set([...alive].map(({ type }) => type))];
  const unused = new Set(
    configs.filter((node) => types.includes(node.type) && !alive.has(node)).map(({ id }) => id),
  );

  return {
    types,
    isReal: true,
    prepare: (nodes) => nodes.map((node) => (unused.has(node.id) ? { ...node, type: UNUSED } : node)),
    input(node, message) {
      if (takesInput(node)) node.receive(message);
      return takesInput(node);
    },
    register({ nodeRed }) {
      const { nodes } = nodeRed.api;
      nodes.registerType(UNUSED, function (this: Node, config) {
        nodes.createNode(this, config);
      });
      const awaited = new Set(types);
      const registerType: NodeAPI['nodes']['registerType'] = (type, ...definition) => {
        if (awaited.delete(type)) nodes.registerType(type, ...definition);
      };
      const files = new Set(types.map((type) => installed.get(type) as NodeFile));
      for (const file of files) load(file, { ...nodeRed.api, nodes: { ...nodes, registerType } });
      for (const type of awaited) {
        throw new InputError(
          `--node "${type}=real": ${installed.get(type)?.packageName} did not register that type`,
        );
      }
    },
  };
}

function takesInput(node: Node): boolean {
  const { _inputCallback, _inputCallbacks } = node as { _inputCallback?: unknown; _inputCallbacks?: unknown };
  return Boolean(_inputCallback ?? _inputCallbacks);
}

function load({ packageName, file }: NodeFile, api: NodeAPI): void {
  type Definition = (RED: NodeAPI) => void;
  try {
    const exported = createRequire(file)(file) as Definition & { default?: Definition };
    (exported.default ?? exported)(api);
  } catch (error) {
    throw new InputError(`${packageName} does not load: ${messageOf(error).split('\n')[0]}`, { file });
  }
}
