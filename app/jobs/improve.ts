import { conductImprovement, type ImproveOptions } from '../../lib/search/improve';
import type { Improvement } from '../../lib/search/improve/result';
import { withKillers } from '../../lib/search/killers';
import type { CampaignResult } from '../../lib/mutation/results';
import { takesFlatEvents, withPool } from '../subjects';
import { conductAnywhere, type ScaledOptions } from './scale';

export interface ImprovementOptions extends Omit<ImproveOptions, 'domains' | 'before'> {
  /** Also gives `before.killers`, which a report shows. */
  withTraces?: boolean;
  /** The files of generator definitions or JSON Schemas that events keep to. */
  definitions?: string[];
}

export async function runImprovement(options: ImprovementOptions): Promise<Improvement> {
  const domains = await domainsFor(options);
  return withPool(options, async (pool) => {
    const improvement = await conductImprovement(pool, { ...options, domains });
    if (!options.withTraces) return improvement;
    return { ...improvement, before: await withKillers(pool, improvement, options.settings) };
  });
}

/** With neither a time nor a number of tries, there is no search. */
export type KillerSearch = Pick<ImproveOptions, 'time' | 'tries' | 'onProgress'>;

/** A campaign, and then a search for scenarios that kill its survivors. */
export function runCampaignAndSearch(options: ScaledOptions, search: KillerSearch): Promise<CampaignResult> {
  return withPool(options, async (pool) => {
    const before = await conductAnywhere(pool, options);
    if (search.time === undefined && search.tries === undefined) return before;
    if (options.shard) {
      options.onNotice?.('note: a shard does not search for scenarios; "shakedown improve" does');
      return before;
    }
    const improvement = await conductImprovement(pool, {
      ...options,
      onProgress: undefined,
      ...search,
      before,
    });
    const result = await withKillers(pool, improvement, options.settings);
    const failures = improvement.bugs.map(
      ({ reason }) => `the search found a scenario on which the original fails: ${reason}`,
    );
    return { ...result, warnings: [...failures, ...result.warnings] };
  });
}

async function domainsFor({
  definitions = [],
  subject,
}: ImprovementOptions): Promise<ImproveOptions['domains']> {
  if (definitions.length === 0) return undefined;
  const { inputDomainsOf, readDefinitionFile } = await import('../../lib/generate/index.js');
  const read = definitions.map((file) => readDefinitionFile(file));
  return (hints) =>
    read.flatMap((definition) => inputDomainsOf(definition, { hints, flat: takesFlatEvents(subject) }));
}
