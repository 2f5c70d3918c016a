import type { Node, NodeAPI } from 'node-red';
import { describeFlow, withPool } from '../../app/subjects';
import type { GenerateOptions } from '../../lib/generate';
import { tabOf } from '../shared/tab';

/** The conditions on the node's tab as deployed, which a worker reads away from the runtime. */
export async function aimAtTab(RED: NodeAPI, node: Node, signal: AbortSignal): Promise<GenerateOptions> {
  const deployed: object[] = [];
  RED.nodes.eachNode((config) => void deployed.push(config));
  const { coreNodesDir } = RED.settings as { coreNodesDir?: string };
  const source = { name: 'deployed flows', text: JSON.stringify(deployed) };
  const subject = describeFlow(source, { tab: tabOf(node), nodeRedNear: coreNodesDir });
  const hints = await withPool({ subject, signal }, (pool) => pool.ask('hints'));
  const goesByName = hints?.inputs.some(({ channel }) => channel === node.name);
  return { hints, channel: goesByName ? node.name : node.id };
}
