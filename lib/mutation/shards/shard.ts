import { InputError } from '../../base/input/input-error';
import type { Shard } from '../results';
import type { StrategyName } from '../strategies';

export const MOST_SHARDS = 1000;
/** The others choose each round by the results of the last, which a shard does not have. */
const SHARDABLE: StrategyName[] = ['all', 'random'];

export function parseShard(written: string): Shard {
  const [, index = 0, count = 0] = (/^\s*(\d+)\s*(?:\/|of)\s*(\d+)\s*$/i.exec(written) ?? []).map(Number);
  if (index >= 1 && index <= count && count <= MOST_SHARDS) return { index, count };
  throw new InputError(
    `"${written}" is not a shard; write 2/8 for the second of eight, count from 1, and make at most ${MOST_SHARDS}`,
  );
}

export const formatShard = ({ index, count }: Shard): string => `${index}/${count}`;

/** Mutants are dealt out in turn, as neighbours cost about the same. */
export const shardOf = (mutant: number, count: number): number => (mutant % count) + 1;

export function checkShardable(strategy: StrategyName): void {
  if (SHARDABLE.includes(strategy)) return;
  throw new InputError(
    `the ${strategy} strategy learns from every result, so it cannot be sharded; use --queue, or --strategy ${SHARDABLE.join(' or ')}`,
  );
}
