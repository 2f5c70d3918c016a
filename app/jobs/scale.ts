// Campaigns beyond one machine: as a shard, on a queue, and as that queue's worker.
import os from 'node:os';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import { conductCampaign, type CampaignOptions } from '../../lib/mutation/campaign';
import { digestOf, identityOf, type Portable } from '../../lib/mutation/identity';
import type { QueueAddress } from '../../lib/mutation/queue/address';
import type { CampaignResult } from '../../lib/mutation/results';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import { openPool } from '../subjects';
import { CACHE_FOLDER, cacheIn } from '../project/cache';
import { withoutPaths, withPaths, type Machine } from '../subjects/portable';

export interface ScaledOptions extends CampaignOptions {
  queue?: QueueAddress;
  /** Hears what a person should know while the campaign runs, such as that it waits for a worker. */
  onNotice?: (text: string) => void;
}

export interface WorkerOptions extends Machine {
  /** The most mutants at once; by default one for each core. */
  concurrency?: number;
  /** Stops the worker. The mutants in hand go back on the queue. */
  signal: AbortSignal;
  onNotice?: (text: string) => void;
}

const ownBuild = (): string => cacheIn(CACHE_FOLDER).build;

export async function conductAnywhere(pool: WorkerPool, options: ScaledOptions): Promise<CampaignResult> {
  const { queue, shard, fullMatrix = false, marks = [] } = options;
  const portable = async (): Promise<Portable> => ({
    platform: (await pool.ask('dependencies'))?.platform,
    subject: withoutPaths(options.subject),
    build: ownBuild(),
  });
  const result = queue
    ? await (
        await import('../../lib/mutation/queue/campaign.js').catch(explainAbsence)
      ).conductQueuedCampaign(pool, queue, portable, options)
    : await conductCampaign(pool, options);
  if (!shard) return result;
  const { strategy, budget } = result.search;
  const identity = {
    ...identityOf(await portable(), options),
    'strategy, budget or --full-matrix': digestOf([strategy, budget, fullMatrix]),
    'set of marks': digestOf(marks),
  };
  return { ...result, shard: { ...shard, identity } };
}

/** Runs the mutants of any campaign on the queue, until the signal. */
export async function runWorker(queue: QueueAddress, options: WorkerOptions): Promise<void> {
  const { serveQueue } = await import('../../lib/mutation/queue/worker.js').catch(explainAbsence);
  const { concurrency = os.availableParallelism() } = options;
  await serveQueue(
    queue,
    { build: ownBuild(), concurrency, openPool, localise: (subject) => withPaths(subject, options) },
    options,
  );
}

function explainAbsence(error: unknown): never {
  if (!/^Cannot find module '(bullmq|ioredis)'/.test(messageOf(error))) throw error;
  throw new InputError(
    'a queue needs two optional packages; add them beside Shakedown with "npm install bullmq ioredis"',
  );
}
