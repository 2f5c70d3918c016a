import { conductImprovement, type ImproveOptions } from '../lib/mutation/improve';
import type { Improvement } from '../lib/mutation/improve/result';
import { withPool } from '.';

export interface ImprovementOptions extends Omit<ImproveOptions, 'domains'> {
  /** The files of generator definitions or JSON Schemas that events keep to. */
  definitions?: string[];
}

export async function runImprovement(options: ImprovementOptions): Promise<Improvement> {
  const domains = await domainsFor(options);
  return withPool(options, (pool) => conductImprovement(pool, { ...options, domains }));
}

async function domainsFor({
  definitions = [],
  subject,
}: ImprovementOptions): Promise<ImproveOptions['domains']> {
  if (definitions.length === 0) return undefined;
  const { inputDomainsOf, readDefinitionFile } = await import('../lib/generate/index.js');
  const read = definitions.map((file) => readDefinitionFile(file));
  return (hints) =>
    read.flatMap((definition) => inputDomainsOf(definition, { hints, flat: subject.kind === 'epl' }));
}
