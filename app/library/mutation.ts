import type { CampaignResult } from '../../lib/mutation/results';
import { scoreOf, type Score } from '../../lib/mutation/results/estimate';
import { readShards } from '../../lib/mutation/shards/files';
import { mergeShards } from '../../lib/mutation/shards/merge';
import { writeReports } from '../../lib/report';
import { writeImprovement } from '../../lib/search/improve/files';
import type { Improvement } from '../../lib/search/improve/result';
import * as improving from '../jobs/improve';
import * as mutating from '../jobs/mutate';
import type { OptionsOf } from '../options/commands';
import { load, toScenarios, type Options, type ScenarioInput, type SubjectInput } from './inputs';

export { work, type WorkerOptions } from '../jobs/scale';

/** Files are written only if `out` or `report` names a folder. */
export type MutateOptions = mutating.MutateOptions & Options;
export type ImproveOptions = improving.ImproveOptions & Options;
export type ScaleOptions = Pick<MutateOptions, 'shard' | 'queue' | 'onNotice'>;
/** Results are reused only if `cache` is set, or `cacheDir` is. */
export type StoreOptions = Pick<MutateOptions, 'marks' | 'cache' | 'cacheDir'> & Options;

export async function mutate(
  subject: SubjectInput,
  scenarios: string | ScenarioInput[],
  given: MutateOptions = {},
): Promise<CampaignResult & Score> {
  const [project, options] = load('mutate', subject, given);
  if (options.since !== undefined && typeof subject !== 'string')
    throw new TypeError('"since" reads a file from git, so give the subject as its path');
  return concluded(await mutating.mutate(project, toScenarios(scenarios), withCache(options)), options.out);
}

export async function improve(
  subject: SubjectInput,
  scenarios: string | ScenarioInput[] = [],
  given: ImproveOptions = {},
): Promise<Improvement> {
  const [project, options] = load('improve', subject, given);
  const improvement = await improving.improve(project, toScenarios(scenarios), withCache(options));
  if (options.out !== undefined) writeImprovement(improvement, options.out);
  if (options.report !== undefined) writeReports(improvement.before, options.report);
  return improvement;
}

/** Takes shards' files, or folders that hold them. */
export function merge(paths: string | string[], { out }: OptionsOf<'merge'> = {}): CampaignResult & Score {
  return concluded(mergeShards(readShards([paths].flat())).result, out);
}

function withCache<Given extends StoreOptions>(options: Given): Given {
  return { ...options, cache: options.cache ?? options.cacheDir !== undefined };
}

function concluded(result: CampaignResult, out?: string): CampaignResult & Score {
  if (out !== undefined) writeReports(result, out);
  return { ...result, ...scoreOf(result) };
}
