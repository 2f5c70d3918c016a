// Campaigns beyond one machine: as a shard, on a queue, and as that queue's worker.
import os from 'node:os';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import { conductCampaign, type CampaignOptions } from '../../lib/mutation/campaign';
import { digestOf, identityOf, type Portable } from '../../lib/mutation/identity';
import { QueueAddress } from '../../lib/mutation/queue/address';
import type { CampaignResult } from '../../lib/mutation/results';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import { openPool } from '../subjects';
import { buildDigest } from '../project/cache';
import { withoutPaths, withPaths } from '../subjects/portable';
import type { OptionsOf } from '../options/commands';

export interface ScaledOptions extends CampaignOptions {
  queue?: QueueAddress;
  /** Hears what a person should know while the campaign runs, such as that it waits for a worker. */
  onNotice?: (text: string) => void;
}

export interface WorkerOptions extends Omit<OptionsOf<'worker'>, 'queue'> {
  /** Stops the worker. The mutants in hand go back on the queue. */
  signal: AbortSignal;
  onNotice?: (text: string) => void;
}

export const queueAt = (address: string | QueueAddress): QueueAddress =>
  typeof address === 'string' ? new QueueAddress(address) : address;

export async function conductAnywhere(pool: WorkerPool, options: ScaledOptions): Promise<CampaignResult> {
  const { queue, shard, fullMatrix = false, marks = [] } = options;
  const portable = async (): Promise<Portable> => ({
    platform: (await pool.ask('dependencies'))?.platform,
    subject: withoutPaths(options.subject, await pool.ask('portableOptions')),
    build: buildDigest(),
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
    'set of mutants': digestOf(result.results.map(({ mutant }) => mutant.id)),
  };
  return { ...result, shard: { ...shard, identity } };
}

/** Runs the mutants of any campaign on the queue, until the signal. */
export async function work(queue: string | QueueAddress, options: WorkerOptions): Promise<void> {
  const { serveQueue } = await import('../../lib/mutation/queue/worker.js').catch(explainAbsence);
  const { concurrency = os.availableParallelism() } = options;
  await serveQueue(
    queueAt(queue),
    { build: buildDigest(), concurrency, openPool, localise: (subject) => withPaths(subject, options) },
    options,
  );
}

function explainAbsence(error: unknown): never {
  if (!/^Cannot find module '(bullmq|ioredis)'/.test(messageOf(error))) throw error;
  throw new InputError(
    'a queue needs two optional packages; add them beside Shakedown with "npm install bullmq ioredis"',
  );
}
