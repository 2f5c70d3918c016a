import type { Scenario } from '../../lib/base/events/event';
import { conductImprovement, type ImproveOptions as SearchOptions } from '../../lib/search/improve';
import type { Improvement } from '../../lib/search/improve/result';
import { withKillers } from '../../lib/search/killers';
import type { OptionsOf } from '../options/commands';
import type { ProjectFiles } from '../options/config';
import type { Project } from '../project';
import { withPool } from '../subjects';
import { kindOf } from '../subjects/kinds';
import { campaignBasis, makeFolders } from './mutate';

export type ImproveOptions = OptionsOf<'improve'> & Pick<SearchOptions, 'signal' | 'onProgress'>;

/** Searches for scenarios that kill the survivors. The caller writes them, and any report. */
export async function improve(
  project: Project,
  scenarios: Scenario[],
  options: ImproveOptions & ProjectFiles,
): Promise<Improvement> {
  const { time, tries, mutants, inputs, definitions = [], onProgress, out, report } = options;
  const campaign = campaignBasis(project, scenarios, options);
  const domains = await domainsFor(project, definitions);
  makeFolders(out, report);
  return withPool(campaign, async (pool) => {
    const improvement = await conductImprovement(pool, {
      ...campaign,
      time,
      tries,
      mutants,
      inputs,
      domains,
      onProgress,
    });
    // Only a report shows the traces of each kill.
    if (report === undefined) return improvement;
    return { ...improvement, before: await withKillers(pool, improvement, project.settings) };
  });
}

async function domainsFor({ subject }: Project, definitions: string[]): Promise<SearchOptions['domains']> {
  if (definitions.length === 0) return undefined;
  const { inputDomainsOf, readDefinitionFile } = await import('../../lib/generate/index.js');
  const read = definitions.map((file) => readDefinitionFile(file));
  const flat = kindOf(subject).takesFlatEvents;
  return (hints) => read.flatMap((definition) => inputDomainsOf(definition, { hints, flat }));
}
