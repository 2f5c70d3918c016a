// Describes a subject of any kind, and starts the workers that run it.
import path from 'node:path';
import type { FlowOptions } from '../../lib/subjects/flow/model/options';
import type { Source } from '../../lib/base/input/files';
import { conductCampaign, type CampaignOptions } from '../../lib/mutation/campaign';
import type { CampaignResult } from '../../lib/mutation/results';
import type { SubjectDescription } from '../../lib/kernel/subject';
import { WorkerPool, type PoolOptions } from '../../lib/kernel/workers/pool';
import { flow, kindOf, KINDS, type SubjectOptions } from './kinds';

export function describeFlow(source: Source, options: SubjectOptions = {}): SubjectDescription<FlowOptions> {
  return { kind: 'flow', source, options: flow.options(options) };
}

export function describeSubject(source: Source, options: SubjectOptions = {}): SubjectDescription {
  const [kind = 'flow'] = Object.entries(KINDS).find(([, each]) => each.recognises(source)) ?? [];
  const own = kindOf({ kind });
  return { kind, source: own.complete?.(source) ?? source, options: own.options(options) };
}

export function openPool(options: PoolOptions): WorkerPool {
  return new WorkerPool(path.join(__dirname, 'worker.js'), options);
}

/** Lends a pool, and leaves no process behind. */
export async function withPool<Result>(
  options: PoolOptions,
  task: (pool: WorkerPool) => Promise<Result>,
): Promise<Result> {
  const pool = openPool(options);
  try {
    return await task(pool);
  } finally {
    await pool.close();
  }
}

export function runCampaign(options: CampaignOptions): Promise<CampaignResult> {
  return withPool(options, (pool) => conductCampaign(pool, options));
}
