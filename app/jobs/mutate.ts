import fs from 'node:fs';
import path from 'node:path';
import type { Scenario } from '../../lib/base/events/event';
import { onFile } from '../../lib/base/input/files';
import { readAtRevision } from '../../lib/base/input/git';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import type { CampaignOptions } from '../../lib/mutation/campaign';
import type { CampaignResult } from '../../lib/mutation/results';
import { parseShard } from '../../lib/mutation/shards/shard';
import { TimeLimit } from '../../lib/mutation/time-limit';
import { conductImprovement, type ImproveProgress } from '../../lib/search/improve';
import { withKillers } from '../../lib/search/killers';
import type { OptionsOf } from '../options/commands';
import type { CAMPAIGN } from '../options/commands/mutation';
import type { ProjectFiles } from '../options/config';
import { CACHE_FOLDER, type JobValues } from '../options/declaration';
import type { Project } from '../project';
import { cacheIn } from '../project/cache';
import { withPool } from '../subjects';
import { withDiagnosis } from '../subjects/diagnosis';
import { editsSince } from '../subjects/edits';
import { marksFile, readMarks } from './mark';
import { conductAnywhere, queueAt, type ScaledOptions } from './scale';

/** Of the time that is left, so that the traces of a search's kills still fit. */
const SEARCH_SHARE = 0.9;

export interface MutateProgress {
  done: number;
  total: number;
  /** Milliseconds, if there is a `time`. */
  left?: number;
}

export interface MutateOptions
  extends OptionsOf<'mutate'>, Pick<ScaledOptions, 'signal' | 'interrupt' | 'onNotice'> {
  /** What the HTML report calls the subject; by default its file, and any tab. */
  title?: string;
  onProgress?: (progress: MutateProgress) => void;
  /** Of the search that `search` or `searchTries` asks for. */
  onSearchProgress?: (progress: ImproveProgress) => void;
}

/** Runs a campaign, and then any search for scenarios that kill its survivors. The caller writes the report. */
export async function mutate(
  project: Project,
  scenarios: Scenario[],
  options: MutateOptions & ProjectFiles,
): Promise<CampaignResult> {
  const { time, interrupt } = options;
  const limit = time === undefined ? undefined : new TimeLimit(time, interrupt);
  try {
    const since = await selectionOf(project, options.since);
    const campaign = { ...campaignOf(project, scenarios, options), since, interrupt };
    makeFolders(options.out);
    const result = await withPool(campaign, async (pool) => {
      const before = await conductAnywhere(pool, limit ? within(limit, campaign, options) : campaign);
      return before.search.stopped ? before : searchForKillers(pool, campaign, before, options, limit);
    });
    return await withDiagnosis(result, { ...project, scenarios });
  } finally {
    limit?.release();
  }
}

function within(limit: TimeLimit, campaign: ScaledOptions, { onProgress }: MutateOptions): ScaledOptions {
  return {
    ...campaign,
    isTimeUp: limit.isTimeUp,
    interrupt: limit.signal,
    onProgress(progress) {
      limit.allowFor(progress.total);
      onProgress?.({ ...progress, left: limit.left });
    },
  };
}

async function selectionOf(
  { subject }: Project,
  revision: string | undefined,
): Promise<CampaignOptions['since']> {
  if (revision === undefined) return undefined;
  const earlier = readAtRevision(subject.source.name, revision);
  const edits = earlier && (await editsSince(subject, earlier));
  return { revision, edits };
}

/** For `mutate`, and for the EMT loop, which runs the campaign a step at a time. */
export function campaignOf(
  project: Project,
  scenarios: Scenario[],
  options: MutateOptions & ProjectFiles,
): ScaledOptions {
  const { strategy, fitness, budget, fullMatrix, narrow, shard, queue, onProgress, onNotice, tab } = options;
  return {
    ...campaignBasis(project, scenarios, options),
    ...{ strategy, fitness, budget, fullMatrix, narrow, onProgress, onNotice },
    title: options.title ?? (tab === undefined ? undefined : `${project.subject.source.name} › ${tab}`),
    shard: typeof shard === 'string' ? parseShard(shard) : shard,
    queue: queue === undefined ? undefined : queueAt(queue),
  };
}

/** What every job with a campaign in it shares: the marks, the cache and the oracle. */
export function campaignBasis(
  project: Project,
  scenarios: Scenario[],
  options: JobValues<typeof CAMPAIGN> & ProjectFiles & { signal?: AbortSignal },
): Omit<CampaignOptions, 'onProgress'> {
  const {
    oracle,
    strict,
    signal,
    projectFolder = '.',
    cacheDir = path.join(projectFolder, CACHE_FOLDER),
  } = options;
  const marks = readMarks(marksFile(options), project.subject);
  return {
    ...project,
    scenarios,
    oracle,
    strict,
    signal,
    marks,
    cache: options.cache ? cacheIn(cacheDir) : undefined,
  };
}

/** Before a job, so that its work is not lost to a folder that cannot be made. */
export function makeFolders(...folders: (string | undefined)[]): void {
  for (const folder of folders)
    if (folder !== undefined) onFile(folder, () => fs.mkdirSync(folder, { recursive: true }));
}

async function searchForKillers(
  pool: WorkerPool,
  campaign: ScaledOptions,
  before: CampaignResult,
  { search, searchTries: tries, onSearchProgress: onProgress }: MutateOptions,
  limit?: TimeLimit,
): Promise<CampaignResult> {
  if (search === undefined && tries === undefined) return before;
  if (campaign.shard) {
    campaign.onNotice?.('note: a shard does not search for scenarios; "shakedown improve" does');
    return before;
  }
  const time = limit ? Math.min(search ?? Infinity, SEARCH_SHARE * limit.leftToWork) : search;
  const improvement = await conductImprovement(pool, { ...campaign, time, tries, onProgress, before });
  const result = await withKillers(
    pool,
    improvement,
    campaign.settings,
    campaign.interrupt?.aborted ? 0 : limit?.leftToWork,
  );
  const failures = improvement.bugs.map(
    ({ reason }) => `the search found a scenario on which the original fails: ${reason}`,
  );
  return { ...result, warnings: [...failures, ...result.warnings] };
}
