// A campaign's life inside a node: status, cancelling, closing and the report. The EMT loop shares it.
import type { Response } from 'express';
import type { Node, NodeAPI, NodeStatus } from 'node-red';
import { messageOf } from '../../lib/base/input/input-error';
import type { CampaignResult } from '../../lib/mutation/results';
import type { Message, NodeParts } from '../../app/node-logic/shared/define-node';
import type { Summary } from './campaign';

export interface Progress {
  done: number;
  total: number;
  /** Milliseconds, if there is a time limit. */
  left?: number;
  /** Of the EMT loop. */
  generation?: number;
  /** The campaign is over, and these count the survivors that a search has killed. */
  searching?: boolean;
}

export interface Control {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/**
 * Besides its message, the node emits `campaign:progress` with a Progress, and `campaign:end` with a
 * CampaignResult, an Error, or nothing if it was cancelled.
 */
export interface CampaignNode extends Node {
  running?: { abort: AbortController; ended: Promise<unknown> };
}

/** What a finished campaign adds to a message. */
export interface Outcome {
  payload: Summary;
  report: string;
}

/** Takes an input message. Resolves with nothing if that cancels a campaign, or its own is cancelled. */
export type Runner = (
  msg: Message,
  conduct: (control: Control) => Promise<CampaignResult>,
) => Promise<Outcome | undefined>;

/** By the id in a report's path, and outside the nodes, so that a report outlives a deploy. */
const lastResults = new Map<string, CampaignResult>();

export const campaigns = (): Promise<typeof import('./campaign')> => import('./campaign.js');

export function sendReport(id: string, response: Response): void {
  const result = lastResults.get(id);
  if (!result) {
    response
      .status(404)
      .json({ code: 'no_report', message: 'There is no report yet. Run a campaign first.' });
    return;
  }
  campaigns()
    .then(({ renderHtmlReport }) => response.set('cache-control', 'no-store').send(renderHtmlReport(result)))
    .catch((error: unknown) => response.status(500).json({ code: 'failed', message: messageOf(error) }));
}

/** Runs one campaign at a time, whose report is at `shakedown/ROUTE/ID/report`. */
export function campaignRunner(
  RED: NodeAPI,
  { node: plain, show }: Pick<NodeParts<unknown>, 'node' | 'show'>,
  { route, id }: { route: string; id: string },
): Runner {
  const node: CampaignNode = plain;
  const adminRoot = String(RED.settings.httpAdminRoot || '').replace(/\/$/, '');
  const report = `${adminRoot}/shakedown/${route}/${encodeURIComponent(id)}/report`;

  const run = async (conduct: Parameters<Runner>[1], signal: AbortSignal): Promise<Outcome | undefined> => {
    show(() => ({ fill: 'blue', shape: 'ring', text: RED._('status.starting') }));
    const onProgress = (progress: Progress): void => {
      if (signal.aborted) return;
      const { searching, left, ...counts } = progress;
      const key = searching ? 'searching' : left === undefined ? 'progress' : 'timed';
      show(() => ({
        fill: 'blue',
        shape: 'dot',
        text: RED._(`status.${key}`, { ...counts, seconds: Math.ceil((left ?? 0) / 1000) }),
      }));
      node.emit('campaign:progress', progress);
    };
    try {
      const { summarise } = await campaigns();
      signal.throwIfAborted();
      const result = await conduct({ signal, onProgress });
      signal.throwIfAborted();
      const payload = summarise(result);
      lastResults.set(id, { ...result, finishedAt: Date.now() });
      show(() => scoreStatus(RED, payload));
      node.emit('campaign:end', result);
      return { payload, report };
    } catch (error) {
      const [fill, key] = signal.aborted ? (['grey', 'cancelled'] as const) : (['red', 'failed'] as const);
      show(() => ({ fill, shape: 'ring', text: RED._(`status.${key}`) }));
      node.emit('campaign:end', signal.aborted ? undefined : new Error(messageOf(error)));
      if (signal.aborted) return undefined;
      throw error;
    }
  };

  let closed = false;
  node.on('close', (removed: boolean, done: () => void) => {
    closed = true;
    if (removed) lastResults.delete(id);
    node.running?.abort.abort();
    void Promise.resolve(node.running?.ended).then(() => done());
  });

  return async (msg, conduct) => {
    // Nothing would cancel a campaign that began while the flow was stopping.
    if (msg.cancel || closed) return void node.running?.abort.abort();
    if (node.running) throw new Error('a campaign is already running; send msg.cancel to end it');
    const abort = new AbortController();
    const campaign = run(conduct, abort.signal).finally(() => (node.running = undefined));
    node.running = { abort, ended: campaign.catch(() => undefined) };
    return campaign;
  };
}

export const strongCount = (strong: Summary['strong']): number =>
  strong.potentiallyEquivalent.length + strong.difficultToKill.length;

function scoreStatus(
  RED: NodeAPI,
  { score, estimate, detected, undetected, counts, strong, warnings }: Summary,
): NodeStatus {
  if (score === null) return { fill: 'grey', shape: 'dot', text: RED._('status.noScore') };
  if (estimate) {
    const figures = {
      score: Math.round(score),
      low: Math.floor(estimate.low),
      high: Math.ceil(estimate.high),
    };
    return { fill: 'yellow', shape: 'dot', text: RED._('status.estimate', figures) };
  }
  // A sample's score is biased, so the status says what the search found.
  if (counts.Pending > 0) {
    const text = RED._('status.sample', { found: strongCount(strong), total: detected + undetected });
    return { fill: 'yellow', shape: 'dot', text };
  }
  // Rounded down, so that 100% means no survivor.
  const text = RED._('status.score', { score: Math.floor(score), detected, total: detected + undetected });
  return { fill: undetected === 0 && warnings.length === 0 ? 'green' : 'yellow', shape: 'dot', text };
}
