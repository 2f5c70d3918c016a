import path from 'node:path';
import { InputError } from '../../lib/base/input/input-error';
import type { ReplayRequest } from '../../lib/kernel/replay';
import type { Excerpt, Replay } from '../../lib/kernel/replay/model';
import { withScratchFolder } from '../../lib/base/input/scratch';
import { WorkerDied } from '../../lib/kernel/workers/child';
import type { PoolOptions, WorkerPool } from '../../lib/kernel/workers/pool';
import { withPool } from '../subjects';
import type { RunSettings, Scenario } from '../../lib/base/events/event';
import { deadEnds } from '../../lib/kernel/replay/dead-ends';

const MOST_ENDS = 10;

/** Replays a scenario in a process of its own. With `around`, it gives only that excerpt. */
export function runReplay(
  options: PoolOptions & Omit<ReplayRequest, 'scratchFile'>,
): Promise<Replay | Excerpt> {
  const { scenario, settings, mutant, variant, around } = options;
  return withPool({ ...options, concurrency: 1 }, (pool) =>
    replayIn(pool, { scenario, settings, mutant, variant, around }),
  ).catch((error: unknown) => {
    throw error instanceof WorkerDied ? new InputError(`the run was stopped: ${error.message}`) : error;
  });
}

/** Says how far the messages got in a run that gave no output. */
export async function explainSilence(
  pool: WorkerPool,
  { scenario, settings }: { scenario?: Scenario; settings: RunSettings },
): Promise<string> {
  const ends = scenario ? deadEnds(((await replayIn(pool, { scenario, settings })) as Replay).excerpt) : [];
  return `nothing came out${ends.length > 0 ? `; the messages got as far as ${ends.slice(0, MOST_ENDS).join(', ')}` : ''}`;
}

function replayIn(pool: WorkerPool, request: Omit<ReplayRequest, 'scratchFile'>): Promise<Replay | Excerpt> {
  return withScratchFolder((folder) => pool.replay({ ...request, scratchFile: path.join(folder, 'trace') }));
}
