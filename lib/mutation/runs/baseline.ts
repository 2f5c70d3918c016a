import type { RunSettings, Scenario } from '../../base/events/event';
import { describeError, errorKey, type RunResult } from '../../kernel/judge';
import { approvedOracles } from '../../kernel/judge/approved';
import type { SpecificationOutcome } from '../../kernel/judge/specification';
import type { Footprint, RunError, WatchResult } from '../../kernel/subject';
import type { WorkerPool } from '../../kernel/workers/pool';

/** The original fails or does not repeat, so a score would mean nothing. */
export class UnsoundOriginal extends Error {
  override readonly name = 'UnsoundOriginal';
}

/** What the original does on one scenario. */
export interface Baseline extends SpecificationOutcome {
  scenario: Scenario;
  traceFile: string;
  outputs: number;
  /** Absent when it could not be measured, in which case anything may have been reached. */
  reached?: ReadonlySet<string>;
  footprint?: Footprint;
  /** By id, of the mutants that its second run watched. */
  watched?: Record<string, WatchResult>;
  /** Those of its errors, and those that were approved. */
  errorKeys: string[];
  errors: RunError[];
  runtime?: string;
  work: number;
  milliseconds: number;
  notes: string[];
  warnings: string[];
}

/**
 * Runs the original twice: once against its oracles, and once to see that it repeats and what it reaches.
 * The second run also watches the mutants that `toWatch` names, which costs far less than a run of its own.
 */
export async function runBaseline(
  pool: WorkerPool,
  scenario: Scenario,
  settings: RunSettings,
  traceFile: string,
  toWatch?: (footprint: Footprint | undefined) => Promise<string[]>,
): Promise<Baseline> {
  const request = { scenario, settings, useSpecification: true };
  const approved = approvedOracles(scenario);
  const first = await pool.run({
    ...request,
    saveTrace: traceFile,
    footprint: true,
    ...approved,
  });
  const failure =
    firstFailure(first) ??
    (approved.expectedTrace && first.unchecked?.[0]) ??
    first.constraints.find((broken) => broken !== null);
  if (failure !== undefined) {
    const advice =
      'All tests must pass first. Mend the flow or that test, or move it out of the folder for now';
    throw new UnsoundOriginal(
      `No score: the original fails the scenario "${scenario.name}": ${failure}\n${advice}`,
    );
  }

  const again = { ...request, expectedTrace: traceFile, knownErrors: first.errors.map(errorKey) };
  const watch = (await toWatch?.(first.footprint)) ?? [];
  if (watch.length > 0) {
    const {
      failures,
      pending,
      reached = [],
      watchResults,
    } = await pool.run({ ...again, coverage: 'mutants', watch });
    if (failures.length === 0 && pending === first.pending)
      return { ...baselineOf(scenario, traceFile, first, reached), watched: watchResults };
  }
  const covered = await pool.run({ ...again, coverage: 'mutants' });
  // Measuring coverage moves code, which shows in the columns of error messages. So a plain run has the last word.
  const difference = firstFailure(covered) && firstFailure(await pool.run(again));
  if (difference !== undefined) {
    throw new UnsoundOriginal(
      `No score: the original does not repeat on the scenario "${scenario.name}": ${difference}`,
    );
  }

  return baselineOf(
    scenario,
    traceFile,
    first,
    covered.failures.length === 0 ? (covered.reached ?? []) : undefined,
  );
}

export function baselineOf(
  scenario: Scenario,
  traceFile: string,
  run: RunResult,
  reached: string[] | undefined,
): Baseline {
  return {
    scenario,
    traceFile,
    outputs: run.outputs,
    reached: reached && new Set(reached),
    footprint: run.footprint,
    errorKeys: [...new Set([...run.errors.map(errorKey), ...(scenario.approval?.errorKeys ?? [])])],
    errors: run.errors,
    runtime: run.runtime,
    pending: run.pending,
    awaited: run.awaited,
    triggers: run.triggers,
    work: run.work,
    milliseconds: run.milliseconds,
    notes: run.notes,
    warnings: [...run.warnings, ...(run.unchecked ?? []), ...run.errors.map(describeError)],
  };
}

function firstFailure(result: RunResult): string | undefined {
  return result.failures[0]?.reason;
}
