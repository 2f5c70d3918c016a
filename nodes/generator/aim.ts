import type { Node, NodeAPI } from 'node-red';
import { withPool } from '../../app/subjects';
import type { GenerateOptions } from '../../lib/generate';
import { tabOf } from '../shared/tab';
import { Deployment } from '../shared/deployed';

/** The conditions on the node's tab as deployed, which a worker reads away from the runtime. */
export async function aimAtTab(RED: NodeAPI, node: Node, signal: AbortSignal): Promise<GenerateOptions> {
  const deployment = new Deployment(RED);
  const project = deployment.loadFlows({ ...deployment.options('run'), spec: undefined, tab: tabOf(node) });
  const hints = await withPool({ ...project, signal }, (pool) => pool.ask('hints'));
  const goesByName = hints?.inputs.some(({ channel }) => channel === node.name);
  return { hints, channel: goesByName ? node.name : node.id };
}
