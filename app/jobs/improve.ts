import type { Scenario } from '../../lib/base/events/event';
import { approvedTraceOf } from '../../lib/base/events/scenario-files';
import { UNJUDGED } from '../../lib/kernel/suite';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import { closingTime } from '../../lib/mutation/time-limit';
import { conductImprovement, type ImproveOptions as SearchOptions } from '../../lib/search/improve';
import type { Improvement } from '../../lib/search/improve/result';
import { withKillers } from '../../lib/search/killers';
import type { OptionsOf } from '../options/commands';
import type { ProjectFiles } from '../options/config';
import type { Project } from '../project';
import { withPool } from '../subjects';
import { kindOf } from '../subjects/kinds';
import { campaignBasis, makeFolders } from './mutate';
import { testScenarios } from './test';

export type ImproveOptions = OptionsOf<'improve'> &
  Pick<SearchOptions, 'signal' | 'interrupt' | 'onProgress' | 'propose'>;

const DEFAULT_TIME_MS = 30_000;
/** Of the time, for the traces that a report shows of each kill. */
const TRACES_SHARE = 0.02;

/** A number of tries alone has no limit of time, so that it repeats. */
export const timeFor = ({ time, tries }: Pick<ImproveOptions, 'time' | 'tries'>): number | undefined =>
  time ?? (tries === undefined ? DEFAULT_TIME_MS : undefined);

/** Searches for scenarios that kill the survivors. The caller writes them, and any report. */
export async function improve(
  project: Project,
  scenarios: Scenario[],
  options: ImproveOptions & ProjectFiles,
): Promise<Improvement & Pick<ImproveOptions, 'writeAs'>> {
  const { tries, mutants, inputs, definitions = [], interrupt, propose, onProgress, out, report } = options;
  const [time, began] = [timeFor(options), performance.now()];
  const forTraces = time === undefined ? undefined : report === undefined ? 0 : TRACES_SHARE * time;
  const campaign = campaignBasis(project, scenarios, options);
  const domains = await domainsFor(project, definitions);
  makeFolders(out, report);
  return withPool(campaign, async (pool) => {
    const approved = out === undefined ? [] : await approveUnjudged(pool, project, scenarios);
    const found = await conductImprovement(pool, {
      ...campaign,
      time: time && Math.max(0, began + time - performance.now()),
      reserve: (count) => (forTraces ?? 0) + closingTime(report === undefined ? 0 : count),
      interrupt,
      propose,
      tries,
      mutants,
      inputs,
      domains,
      onProgress,
    });
    const improvement = { ...found, approved, writeAs: options.writeAs };
    // Only a report shows the traces of each kill.
    if (report === undefined) return improvement;
    return {
      ...improvement,
      before: await withKillers(pool, improvement, project.settings, interrupt?.aborted ? 0 : forTraces),
    };
  });
}

/** The score counts what such a scenario kills, and without a trace it would only fail the suite. */
async function approveUnjudged(pool: WorkerPool, project: Project, scenarios: Scenario[]): Promise<string[]> {
  const bare = scenarios.filter(
    (scenario) => 'file' in scenario && !scenario.test && !approvedTraceOf(scenario),
  );
  if (bare.length === 0 || project.specification) return [];
  const tested = await testScenarios(pool, project, bare, { partial: true });
  const unjudged = bare.filter((_, at) => tested.scenarios[at]?.failures.join() === UNJUDGED);
  if (unjudged.length === 0) return [];
  const updated = await testScenarios(pool, project, unjudged, { partial: true, update: true });
  return updated.scenarios.flatMap(({ approved }) => approved ?? []);
}

async function domainsFor({ subject }: Project, definitions: string[]): Promise<SearchOptions['domains']> {
  if (definitions.length === 0) return undefined;
  const { inputDomainsOf, readDefinitionFile } = await import('../../lib/generate/index.js');
  const read = definitions.map((file) => readDefinitionFile(file));
  const flat = kindOf(subject).takesFlatEvents;
  return (hints) => read.flatMap((definition) => inputDomainsOf(definition, { hints, flat }));
}
