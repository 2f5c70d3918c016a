import { createRequire } from 'node:module';
import type { Node } from 'node-red';
import { playLive, type Cell } from './live-run';

interface TestHelper {
  init(nodeRed: string): void;
  load(modules: unknown[], flow: unknown[]): Promise<void>;
  unload(): Promise<void>;
  getNode(id: string): Node;
}

const load = createRequire(__filename);
const helper = load('node-red-node-test-helper') as TestHelper;
helper.init(load.resolve('node-red'));

const CORE = [
  'common/05-junction',
  'common/21-debug',
  'common/90-comment',
  'function/10-function',
  'function/10-switch',
];
const OURS = ['actuator', 'monitor', 'mutate', 'probe', 'replay', 'sensor'];
const modules = [
  ...CORE.map((name) => load(`@node-red/nodes/core/${name}.js`) as unknown),
  ...OURS.map((name) => (load(`../../nodes/${name}/${name}.js`) as { default: unknown }).default),
];

/** Baseline: loads the cell's flow with node-red-node-test-helper, runs it and unloads it. */
export async function runWithHelper(cell: Cell): Promise<void> {
  await helper.load(modules, cell.flow);
  await playLive(cell, (id) => helper.getNode(id));
  await helper.unload();
}
