// The types that the user chose to run for real. Nothing is denied to them.
import { createRequire } from 'node:module';
import { setTimeout as pause } from 'node:timers/promises';
import type { Node, NodeAPI } from 'node-red';
import { InputError, messageOf } from '../../../../base/input/input-error';
import { isWiredNode } from '../../model/complete-flow';
import type { FlowNode } from '../../model/flow-node';
import type { Mock } from '../../mocks/mock';
import { fileId } from '../../runtime/internals';
import type { NodeRed } from '../../runtime/node-red';
import { PATIENCE } from '../../runtime/real-work';
import type { Credentials, Declared } from './credentials';
import type { ContributedRun } from './guard';
import { installAdvice } from './missing';
import { configurationsIn } from './references';
import { definitionIn, installedTypes, type NodeFile, type Registration } from './user-dir';

/** Stands for a configuration node of a real type that no real node uses. */
const UNUSED = 'unused configuration';

export interface RealNodes extends Mock {
  open(nodeRed: NodeRed, run: () => ContributedRun, credentials: Credentials): Promise<void>;
}

/** Loads the chosen types from the user's packages, with the configuration nodes that they refer to and nothing else. */
export function realNodes(
  chosen: string[],
  flow: FlowNode[],
  folders: string[],
  mayLoad: (type: string) => boolean,
): RealNodes {
  const installed = installedTypes(folders);
  const missing = chosen.find((type) => !installed.has(type));
  if (missing !== undefined) {
    const advice = installAdvice(missing, flow, folders) ?? 'install it there';
    throw new InputError(
      `--node "${missing}=real": no package in ${folders.join(' or ')} has that type; ${advice}, or give --user-dir`,
    );
  }
  const configs = flow.filter((node) => !isWiredNode(node) && installed.has(node.type) && mayLoad(node.type));
  const withConfigs = configurationsIn(configs);
  const alive = new Set(flow.filter(({ type }) => chosen.includes(type)).flatMap(withConfigs));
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
    register() {},
    async open(nodeRed, run, credentials) {
      const { nodes } = nodeRed.api;
      const declared = new Map<string, Declared | undefined>();
      const wants = new Map<string, string | undefined>();
      nodes.registerType(UNUSED, function (this: Node, config) {
        nodes.createNode(this, config);
      });
      const registerType = (...[type, definition, options]: Registration): void => {
        if (!types.includes(type) || declared.has(type)) return;
        declared.set(type, options?.credentials);
        nodes.registerType(type, definition as never, options as never);
      };
      const createNode = (node: Node, config: FlowNode): void => {
        credentials.create(nodeRed.api, node, config, declared.get(config.type));
        const want = wants.get(fileId(node));
        if (!want) return;
        // What it would work out without them is wrong.
        Object.defineProperty(node, 'send', { get: () => () => {}, set: () => {} });
        if (run().judges(node)) run().unchecked.push(`${run().plan.placeOf(fileId(node))}: it ${want}`);
      };
      for (const file of new Set(types.map((type) => installed.get(type) as NodeFile))) {
        const api = await nodeRed.apiFor(file.file);
        const awaited = (): string | undefined =>
          types.find((type) => installed.get(type) === file && !declared.has(type));
        await load(file, { ...api, nodes: { ...nodes, registerType, createNode } } as never, awaited);
      }
      const lacks = new Map(
        [...alive].map((node) => [node, credentials.claim(node, declared.get(node.type))]),
      );
      for (const node of [...alive].filter(isWiredNode))
        wants.set(node.id, withConfigs(node).flatMap((each) => lacks.get(each) ?? [])[0]);
    },
  };
}

export function takesInput(node: Node): boolean {
  const { _inputCallback, _inputCallbacks } = node as { _inputCallback?: unknown; _inputCallbacks?: unknown };
  return Boolean(_inputCallback ?? _inputCallbacks);
}

async function load(
  { from, file }: NodeFile,
  api: NodeAPI,
  awaited: () => string | undefined,
): Promise<void> {
  let state = 'loading' as 'loading' | 'loaded' | { error: unknown };
  (async (): Promise<unknown> => definitionIn(createRequire(file)(file))(api))().then(
    () => (state = 'loaded'),
    (error: unknown) => (state = { error }),
  );
  const deadline = Date.now() + PATIENCE;
  do await pause(1);
  while ((state === 'loading' || (state === 'loaded' && awaited())) && Date.now() < deadline);
  if (typeof state === 'object')
    throw new InputError(`${from.name} does not load: ${messageOf(state.error).split('\n')[0]}`, { file });
  if (awaited()) throw new InputError(`--node "${awaited()}=real": ${from.name} did not register that type`);
}
