import type { RunSettings } from '../../base/events/event';
import type { Baseline } from './baseline';
import type { Failure, RunResult } from '../../kernel/judge';
import { workLimitOf } from '../../kernel/judge/work-limit';
import type { Variant } from '../../kernel/subject';
import type { NarrowRequest } from '../../kernel/judge/narrowing';
import type { WorkerPool } from '../../kernel/workers/pool';

const STALL_ALLOWANCE_MS = 1500;

export interface KillRules {
  settings: RunSettings;
  oracle: 'trace' | 'specification';
  ignoreErrors?: boolean;
  /** False: as in a test, a specification that still waits at the end is no failure. */
  strict?: boolean;
  /** False runs the whole subject for every mutant. */
  narrow?: boolean;
}

export interface Verdict {
  failure?: Failure;
  run: RunResult;
}

/** Runs a variant on the baseline's scenario, and says what killed it, if anything did. */
export async function runMutant(
  pool: WorkerPool,
  variant: Variant,
  baseline: Baseline,
  rules: KillRules,
): Promise<Failure | undefined> {
  return (await judgeMutant(pool, variant, baseline, rules)).failure;
}

export async function judgeMutant(
  pool: WorkerPool,
  variant: Variant,
  baseline: Baseline,
  { settings, oracle, ignoreErrors, strict }: KillRules,
  extras: Pick<NarrowRequest, 'original' | 'footprint' | 'saveTrace' | 'savesAtOnce' | 'stopAtFailure'> = {},
): Promise<Verdict> {
  const request = {
    variant,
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
  const {
    failures,
    pending,
    awaited: [reason = ''],
  } = run;
  if (failures[0] || !pending || baseline.pending || strict === false) return { failure: failures[0], run };
  return { failure: { by: 'specification', reason }, run };
}
