// Shards and queues in the library. docs/guide/scale.md describes them.
import { runWorker, type ScaledOptions, type WorkerOptions } from '../jobs/scale';
import { QueueAddress } from '../../lib/mutation/queue/address';
import { tally, type CampaignResult, type Tally } from '../../lib/mutation/results';
import { readShards } from '../../lib/mutation/shards/files';
import { mergeShards } from '../../lib/mutation/shards/merge';
import { parseShard } from '../../lib/mutation/shards/shard';
import { writeReports } from '../../lib/report';

export type { WorkerOptions } from '../jobs/scale';

export interface ScaleOptions extends Pick<ScaledOptions, 'onNotice'> {
  /** Such as `2/8`. With `out`, the shard's file is written there, for `merge`. */
  shard?: string;
  /** Such as `redis://host:6379`. */
  queue?: string;
}

export function scaleOf({ shard, queue, onNotice }: ScaleOptions): Pick<ScaledOptions, keyof ScaleOptions> {
  return {
    shard: shard === undefined ? undefined : parseShard(shard),
    queue: queue === undefined ? undefined : new QueueAddress(queue),
    onNotice,
  };
}

/** Takes shards' files, or folders that hold them. `out` is a folder for `mutation.json` and `index.html`. */
export function merge(paths: string | string[], { out }: { out?: string } = {}): CampaignResult & Tally {
  const { result } = mergeShards(readShards([paths].flat()));
  if (out !== undefined) writeReports(result, out);
  return { ...result, ...tally(result.results) };
}

/** Serves a queue until the signal. */
export async function work(queue: string, options: WorkerOptions): Promise<void> {
  await runWorker(new QueueAddress(queue), options);
}
