import type { RunSettings } from '../../base/events/event';
import type { Baseline } from './baseline';
import type { Failure, RunResult } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import type { NarrowRequest } from '../../kernel/judge/narrowing';
import type { WorkerPool } from '../../kernel/workers/pool';

// A mutant has run away when it works this many times harder than the original, plus an allowance for short runs.
const RUNAWAY_FACTOR = 20;
const WORK_ALLOWANCE = 5000;
const STALL_ALLOWANCE_MS = 1500;

export interface KillRules {
  settings: RunSettings;
  oracle: 'trace' | 'specification';
  ignoreErrors?: boolean;
  /** False runs the whole subject for every mutant. */
  narrow?: boolean;
}

export interface Verdict {
  failure?: Failure;
  run: RunResult;
}

export const workLimitOf = ({ work }: Pick<Baseline, 'work'>): number =>
  work * RUNAWAY_FACTOR + WORK_ALLOWANCE;

/** Runs a mutant on the baseline's scenario, and says what killed it, if anything did. */
export async function runMutant(
  pool: WorkerPool,
  mutant: Mutant,
  baseline: Baseline,
  rules: KillRules,
): Promise<Failure | undefined> {
  return (await judgeMutant(pool, mutant, baseline, rules)).failure;
}

export async function judgeMutant(
  pool: WorkerPool,
  mutant: Mutant,
  baseline: Baseline,
  { settings, oracle, ignoreErrors }: KillRules,
  extras: Pick<NarrowRequest, 'original' | 'footprint' | 'saveTrace' | 'stopAtFailure'> = {},
): Promise<Verdict> {
  const request = {
    mutant,
    scenario: baseline.scenario,
    settings,
    useSpecification: true,
    expectedTrace: oracle === 'trace' ? baseline.traceFile : undefined,
    knownErrors: ignoreErrors ? undefined : baseline.errorKeys,
    workLimit: workLimitOf(baseline),
    stopAtFailure: true,
    ...extras,
  };
  const stallLimit = Math.min(pool.stallLimit * 2, baseline.milliseconds * 5 + STALL_ALLOWANCE_MS);
  const run = await pool.run(request, stallLimit);
  const { failures, pending } = run;
  if (failures[0] || !pending || baseline.pending) return { failure: failures[0], run };
  const reason = 'the specification still waits for an event at the end';
  return { failure: { by: 'specification', reason }, run };
}
