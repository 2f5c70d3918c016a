import { readShards } from '../../lib/mutation/shards/files';
import { mergeShards } from '../../lib/mutation/shards/merge';
import { concludeCampaign } from './campaign-report';
import type { Invocation } from '../shared/invocation';

export async function execute({ args, options }: Invocation<'merge'>): Promise<void> {
  const { result, minScore } = mergeShards(readShards(args));
  await concludeCampaign(result, { minScore, ...options });
}
