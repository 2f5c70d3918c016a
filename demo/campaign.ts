import type { EventEmitter } from 'node:events';
import type { NodeAPI } from 'node-red';
import RED from 'node-red';
import type { CampaignResult } from '../lib/mutation/results';
import { formatSummary } from '../lib/report';
import type { Progress } from '../nodes/mutate/runner';

/** Runs the first deployed mutate node and prints its score. Resolves to its report's path, if it made one. */
export async function showCampaign(): Promise<string | undefined> {
  const nodes = RED.nodes as unknown as NodeAPI['nodes'];
  const ids: string[] = [];
  nodes.eachNode(({ id, type }) => void (type === 'shakedown-mutate' && ids.push(id)));
  const node = ids.map((id) => nodes.getNode(id)).find(Boolean);
  if (!node) {
    console.error('No mutate node is running, so there is no campaign to show.');
    return undefined;
  }

  console.error('Running the campaign…');
  const events: EventEmitter = node;
  const ended = new Promise<CampaignResult | Error | undefined>((end) => events.once('campaign:end', end));
  if (process.stderr.isTTY) events.on('campaign:progress', showProgress);
  node.receive({});
  const outcome = await ended;
  events.off('campaign:progress', showProgress);
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');

  if (outcome === undefined || outcome instanceof Error) {
    console.error(outcome ? `The campaign failed: ${outcome.message}` : 'The campaign was cancelled.');
    return undefined;
  }
  console.log(`\n${formatSummary(outcome).trimEnd()}`);
  return `/shakedown/mutate/${node.id}/report`;
}

function showProgress({ done, total }: Progress): void {
  process.stderr.write(`\r${done} of ${total} mutants`);
}
