// Joins the engines, which know nothing of each other, for the commands, the nodes and the library.
import path from 'node:path';
import type { FlowOptions } from '../../lib/subjects/flow/model/options';
import { locateNodeRed } from '../../lib/subjects/flow/runtime/locate';
import { isModel } from '../../lib/subjects/graph/read/format';
import type { Source } from '../../lib/base/input/files';
import { conductCampaign, type CampaignOptions } from '../../lib/mutation/campaign';
import type { CampaignResult } from '../../lib/mutation/results';
import type { SubjectDescription } from '../../lib/kernel/subject';
import { WorkerPool, type PoolOptions } from '../../lib/kernel/workers/pool';

export interface SubjectOptions extends Omit<FlowOptions, 'nodeRed'> {
  /** A folder from which the Node-RED to run on can be found. */
  nodeRedNear?: string;
  /** For EPL: a mutant is also killed by the same rows at other times, or in another order. */
  compareTimes?: boolean;
  /** For a graph or machine: the most mutants to draw, and the seed of the draw. */
  sample?: number;
  seed?: number;
}

export function describeFlow(
  source: Source,
  { nodeRedNear, ...options }: SubjectOptions = {},
): SubjectDescription<FlowOptions> {
  const nodeRed = locateNodeRed(nodeRedNear === undefined ? ['.'] : [nodeRedNear, '.']);
  return { kind: 'flow', source, options: { ...options, nodeRed } };
}

export const isEplFile = (name: string): boolean => /\.epl$/i.test(name);

/** A subject's kind is known by the name of its file, and for JSON by what it holds. */
export function describeSubject(
  source: Source,
  { compareTimes, sample, seed, ...options }: SubjectOptions = {},
): SubjectDescription {
  if (/\.use$/i.test(source.name)) return { kind: 'classes', source, options: {} };
  if (isEplFile(source.name)) return { kind: 'epl', source, options: { compareTimes } };
  if (isModel(source)) return { kind: 'graph', source, options: { sample, seed } };
  return describeFlow(source, options);
}

/** A flow takes an event as a message's payload. Every other subject takes its fields as they are. */
export const takesFlatEvents = ({ kind }: SubjectDescription): boolean => kind !== 'flow';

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
