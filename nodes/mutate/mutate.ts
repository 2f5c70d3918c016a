import type { Node, NodeAPI, NodeStatus } from 'node-red';
import { messageOf } from '../../lib/input/input-error';
import type { CampaignResult } from '../../lib/mutation/result';
import { buttonRoute, nodeRoute } from '../shared/admin';
import { defineNode, type NodeParts } from '../shared/define-node';
import type { Summary } from './campaign';

const TYPE = 'shakedown-mutate';
const DEFAULTS = {
  tab: '',
  oracle: 'trace',
  monitor: '',
  scenarios: [] as { name: string; text: string }[],
  path: '',
  until: '',
  timezone: 'UTC',
  seed: 1 as number | string,
  concurrency: '' as number | string,
};

export type MutateSettings = typeof DEFAULTS;

export interface Progress {
  done: number;
  total: number;
}

/**
 * Besides its message, the node emits `campaign:progress` with a Progress, and `campaign:end` with a
 * CampaignResult, an Error, or nothing if it was cancelled.
 */
export interface MutateNode extends Node {
  running?: { abort: AbortController; ended: Promise<unknown> };
}

/** By node id, and outside the nodes, so that a report outlives a deploy. */
const lastResults = new Map<string, CampaignResult>();

const campaigns = (): Promise<typeof import('./campaign')> => import('./campaign.js');

export default function register(RED: NodeAPI): void {
  defineNode(RED, undefined, { type: TYPE, defaults: DEFAULTS, build: (parts) => build(RED, parts) });

  buttonRoute(RED, TYPE, 'cancel', { cancel: true });
  nodeRoute<MutateNode>(RED, { method: 'post', type: TYPE, action: 'run' }, (node, response) => {
    if (node.running) {
      response
        .status(409)
        .json({ code: 'running', message: 'A campaign is running. Open the node to cancel it.' });
      return;
    }
    node.receive({});
    response.sendStatus(202);
  });
  nodeRoute(RED, { method: 'get', type: TYPE, action: 'report' }, (node, response) => {
    const result = lastResults.get(node.id);
    if (!result) {
      response
        .status(404)
        .json({ code: 'no_report', message: 'There is no report yet. Run a campaign first.' });
      return;
    }
    campaigns()
      .then(({ renderHtmlReport }) =>
        response.set('cache-control', 'no-store').send(renderHtmlReport(result)),
      )
      .catch((error: unknown) => response.status(500).json({ code: 'failed', message: messageOf(error) }));
  });
}

function build(RED: NodeAPI, { node: plain, settings, show, onInput }: NodeParts<MutateSettings>): void {
  const node: MutateNode = plain;
  const adminRoot = String(RED.settings.httpAdminRoot || '').replace(/\/$/, '');
  const report = `${adminRoot}/shakedown/mutate/${encodeURIComponent(node.id)}/report`;

  const run = async (signal: AbortSignal): Promise<Summary | undefined> => {
    show(() => ({ fill: 'blue', shape: 'ring', text: RED._('status.starting') }));
    const onProgress = (progress: Progress): void => {
      show(() => ({ fill: 'blue', shape: 'dot', text: RED._('status.progress', { ...progress }) }));
      node.emit('campaign:progress', progress);
    };
    try {
      const { mutateTab, summarise } = await campaigns();
      signal.throwIfAborted();
      const result = await mutateTab(RED, node, settings, { signal, onProgress });
      signal.throwIfAborted();
      const summary = summarise(result);
      lastResults.set(node.id, result);
      show(() => scoreStatus(RED, summary));
      node.emit('campaign:end', result);
      return summary;
    } catch (error) {
      const [fill, key] = signal.aborted ? (['grey', 'cancelled'] as const) : (['red', 'failed'] as const);
      show(() => ({ fill, shape: 'ring', text: RED._(`status.${key}`) }));
      node.emit('campaign:end', signal.aborted ? undefined : new Error(messageOf(error)));
      if (signal.aborted) return undefined;
      throw error;
    }
  };

  let closed = false;
  onInput(async (msg, send) => {
    // Nothing would cancel a campaign that began while the flow was stopping.
    if (msg.cancel || closed) return node.running?.abort.abort();
    if (node.running) throw new Error('a campaign is already running; send msg.cancel to end it');
    const abort = new AbortController();
    const campaign = run(abort.signal).finally(() => (node.running = undefined));
    node.running = { abort, ended: campaign.catch(() => undefined) };
    const summary = await campaign;
    if (summary) send(Object.assign(msg, { payload: summary, report }));
  });

  node.on('close', (removed: boolean, done: () => void) => {
    closed = true;
    if (removed) lastResults.delete(node.id);
    node.running?.abort.abort();
    void Promise.resolve(node.running?.ended).then(() => done());
  });
}

function scoreStatus(RED: NodeAPI, { score, detected, undetected, warnings }: Summary): NodeStatus {
  if (score === null) return { fill: 'grey', shape: 'dot', text: RED._('status.noScore') };
  // Rounded down, so that 100% means no survivor.
  const text = RED._('status.score', { score: Math.floor(score), detected, total: detected + undetected });
  return { fill: undetected === 0 && warnings.length === 0 ? 'green' : 'yellow', shape: 'dot', text };
}
