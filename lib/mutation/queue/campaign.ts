import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { scenarioLabel } from '../../base/events/scenario';
import { onFile } from '../../base/input/files';
import type { Baseline } from '../runs/baseline';
import { conductCampaign, type CampaignOptions } from '../campaign';
import { digestOf, identityOf, type Portable } from '../identity';
import type { KillRules } from '../runs/mutant-run';
import type { CampaignResult } from '../results';
import type { WorkerPool } from '../../kernel/workers/pool';
import type { QueueAddress } from './address';
import { Dispatcher, type Assignment, type DispatcherOptions } from './dispatcher';
import { FIELD, type Brief } from './protocol';

/** Runs the original in the pool, and the mutants on the queue's workers. */
export async function conductQueuedCampaign(
  pool: WorkerPool,
  address: QueueAddress,
  portable: () => Promise<Portable>,
  options: CampaignOptions & DispatcherOptions,
): Promise<CampaignResult> {
  const dispatcher = await Dispatcher.open(address, options);
  let result: CampaignResult | undefined;
  try {
    result = await conductCampaign(pool, {
      ...options,
      runner: async (baselines, rules) =>
        dispatcher.begin(assign(await portable(), options, baselines, rules)),
    });
    return result;
  } finally {
    await dispatcher.close(result !== undefined && !result.search.stopped);
  }
}

function assign(
  portable: Portable,
  options: CampaignOptions,
  baselines: Baseline[],
  rules: KillRules,
): Assignment {
  const { specification, stallLimit, memoryLimitMb, cache, shard } = options;
  const scenarios = baselines.map(({ scenario, errorKeys, pending, work }) => ({
    name: scenario.name,
    approval: scenario.approval,
    label: scenarioLabel(scenario),
    errorKeys,
    pending,
    work,
  }));
  const brief: Brief = { ...portable, specification, stallLimit, memoryLimitMb, rules, scenarios };
  const read = (file: string): Buffer => onFile(file, () => fs.readFileSync(file));
  const fields: Assignment['fields'] = [[FIELD.brief, JSON.stringify(brief)]];
  for (const [index, { scenario, traceFile }] of baselines.entries()) {
    fields.push(
      [FIELD.scenario(index), gzipSync('file' in scenario ? read(scenario.file) : scenario.text)],
      [FIELD.trace(index), gzipSync(read(traceFile))],
    );
  }
  // Earlier results are taken up on the same terms as the cache's.
  const resumes = cache !== undefined && portable.platform !== undefined;
  return { key: resumes ? digestOf([identityOf(portable, options), shard]) : undefined, fields, baselines };
}
