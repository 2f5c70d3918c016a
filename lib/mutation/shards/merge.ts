import { InputError } from '../../base/input/input-error';
import { markWarnings } from '../results/marks';
import type { CampaignResult, MutantResult } from '../results';
import type { ShardFile } from './files';
import { formatShard, shardOf } from './shard';

const MOST_NAMED = 20;

export interface Merged {
  /** What the campaign would have given in one piece. */
  result: CampaignResult;
  /** The highest that any shard was given. */
  minScore?: number;
}

export function mergeShards(files: ShardFile[]): Merged {
  const shards = inOrder(files).map(({ result }) => result);
  const { results: own, staleMarks = [], warnings } = shards[0] as CampaignResult;
  const results = own.map((_, at) => shards[shardOf(at, shards.length) - 1]?.results[at] as MutantResult);
  // Only the warnings about marks rest on results.
  const general = warnings.slice(markWarnings(own, staleMarks).length);
  const result: CampaignResult = {
    ...(shards[0] as CampaignResult),
    results,
    warnings: [...markWarnings(results, staleMarks), ...general],
  };
  const stopped = shards.flatMap(({ search }) => search.stopped ?? []);
  if (stopped.length > 0)
    result.search = { ...result.search, stopped: { fair: stopped.every(({ fair }) => fair) } };
  const diagnosed = shards.map((shard) => shard.diagnosed);
  if (diagnosed.every((ids) => ids !== undefined)) result.diagnosed = diagnosed.flat();
  else delete result.diagnosed;
  delete result.shard;
  delete result.reuse;
  const minScores = shards.flatMap(({ shard }) => shard.minScore ?? []);
  return { result, minScore: minScores.length > 0 ? Math.max(...minScores) : undefined };
}

/** Each shard of one campaign, once. */
function inOrder(files: ShardFile[]): ShardFile[] {
  const model = mostTypical(files);
  const byIndex = new Map<number, ShardFile>();
  for (const each of files) {
    const { file, result } = each;
    const name = `shard ${formatShard(result.shard)}`;
    const difference = differenceOf(each, model);
    if (difference !== undefined)
      throw new InputError(
        `${name} is of another campaign than ${model.file}: it has another ${difference}`,
        { file },
      );
    const twin = byIndex.get(result.shard.index);
    if (twin) throw new InputError(`${name} is there twice: ${twin.file} holds it too`, { file });
    byIndex.set(result.shard.index, each);
  }
  const { count } = model.result.shard;
  const indexes = Array.from({ length: count }, (_, at) => at + 1);
  const missing = indexes
    .filter((index) => !byIndex.has(index))
    .map((index) => formatShard({ index, count }));
  if (missing.length === 0) return indexes.map((index) => byIndex.get(index) as ShardFile);
  const rest = missing.length > MOST_NAMED ? ` and ${missing.length - MOST_NAMED} more` : '';
  throw new InputError(
    missing.length === 1
      ? `shard ${missing[0]} is missing; run "shakedown mutate --shard ${missing[0]}"`
      : `shards ${missing.slice(0, MOST_NAMED).join(', ')}${rest} are missing; run "shakedown mutate --shard" for each`,
  );
}

/** So that the odd one out is the one that gets named. */
function mostTypical(files: ShardFile[]): ShardFile {
  const alike = (one: ShardFile): number => files.filter((other) => !differenceOf(one, other)).length;
  const counts = files.map(alike);
  const model = files[counts.indexOf(Math.max(...counts))];
  if (!model) throw new InputError('name the shards to merge, or a folder that holds them');
  return model;
}

function differenceOf(
  { result: { shard } }: ShardFile,
  { result: { shard: other } }: ShardFile,
): string | undefined {
  if (shard.count !== other.count) return 'number of shards';
  return Object.keys(shard.identity).find((facet) => shard.identity[facet] !== other.identity[facet]);
}
