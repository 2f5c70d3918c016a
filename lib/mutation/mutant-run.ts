import type { RunSettings } from '../events/event';
import type { Baseline } from './baseline';
import type { Failure } from './judge';
import type { Mutant } from './mutant';
import type { WorkerPool } from './workers/pool';

// A mutant has run away when it works this many times harder than the original, plus an allowance for short runs.
const RUNAWAY_FACTOR = 20;
const WORK_ALLOWANCE = 5000;
const STALL_ALLOWANCE_MS = 1500;

export interface KillRules {
  settings: RunSettings;
  oracle: 'trace' | 'specification';
  ignoreErrors?: boolean;
}

/** Runs a mutant on the baseline's scenario, and says what killed it, if anything did. */
export async function runMutant(
  pool: WorkerPool,
  mutant: Mutant,
  baseline: Baseline,
  { settings, oracle, ignoreErrors }: KillRules,
): Promise<Failure | undefined> {
  const request = {
    mutant,
    scenario: baseline.scenario,
    settings,
    useSpecification: true,
    expectedTrace: oracle === 'trace' ? baseline.traceFile : undefined,
    knownErrors: ignoreErrors ? undefined : baseline.errorKeys,
    workLimit: baseline.work * RUNAWAY_FACTOR + WORK_ALLOWANCE,
    stopAtFailure: true,
  };
  const stallLimit = Math.min(pool.stallLimit * 2, baseline.milliseconds * 5 + STALL_ALLOWANCE_MS);
  const { failures, pending } = await pool.run(request, stallLimit);
  if (failures[0] || !pending || baseline.pending) return failures[0];
  return { by: 'specification', reason: 'the specification still waits for an event at the end' };
}
