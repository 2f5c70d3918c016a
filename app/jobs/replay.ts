import path from 'node:path';
import { InputError } from '../../lib/base/input/input-error';
import type { ReplayRequest } from '../../lib/kernel/replay';
import type { Excerpt, Replay } from '../../lib/kernel/replay/model';
import { withScratchFolder } from '../../lib/base/input/scratch';
import { WorkerDied } from '../../lib/kernel/workers/child';
import type { PoolOptions } from '../../lib/kernel/workers/pool';
import { withPool } from '../subjects';

/** Replays a scenario in a process of its own. With `around`, it gives only that excerpt. */
export function runReplay(
  options: PoolOptions & Omit<ReplayRequest, 'scratchFile'>,
): Promise<Replay | Excerpt> {
  const { scenario, settings, mutant, around } = options;
  return withScratchFolder((folder) =>
    withPool({ ...options, concurrency: 1 }, (pool) =>
      pool.replay({ scenario, settings, mutant, around, scratchFile: path.join(folder, 'trace') }),
    ),
  ).catch((error: unknown) => {
    throw error instanceof WorkerDied ? new InputError(`the run was stopped: ${error.message}`) : error;
  });
}
