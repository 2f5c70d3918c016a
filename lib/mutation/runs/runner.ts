import type { Baseline } from './baseline';
import type { Failure, RunResult } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import { judgeMutant, type KillRules } from './mutant-run';
import type { NarrowRequest } from '../../kernel/judge/narrowing';
import type { WorkerPool } from '../../kernel/workers/pool';

/** What a campaign keeps of one mutant's run on one scenario. Plain JSON. */
export interface Outcome {
  failure?: Failure;
  run: Pick<RunResult, 'footprint' | 'work'>;
}

export interface RowRequest {
  /** Goes on after the first scenario that kills the mutant. */
  whole: boolean;
  footprint: boolean;
  /** Nobody waits for the row any more, so no further run of it need start. */
  abandoned?: AbortSignal;
}

/** Where a campaign's mutants run: in this machine's pool, or behind a queue. */
export interface Runner {
  /** How many mutants it takes at once. */
  readonly capacity: number;
  /** Tries the scenarios in order, and gives an outcome for each that ran. */
  run(mutant: Mutant, baselines: Baseline[], request: RowRequest): Promise<Outcome[]>;
}

const originalOf = ({
  traceFile,
  errorKeys,
  pending,
  work,
  footprint,
}: Baseline): NarrowRequest['original'] => footprint && { traceFile, errorKeys, pending, work, footprint };

export function poolRunner(pool: WorkerPool, rules: KillRules): Runner {
  return {
    capacity: pool.capacity,
    async run(mutant, baselines, { whole, footprint, abandoned }) {
      const runOn = async (baseline: Baseline): Promise<Outcome> => {
        abandoned?.throwIfAborted();
        const original = rules.narrow === false ? undefined : originalOf(baseline);
        const { failure, run } = await judgeMutant(pool, mutant, baseline, rules, { footprint, original });
        return { failure, run: { footprint: run.footprint, work: run.work } };
      };
      if (whole) return pool.map(baselines, runOn);
      const outcomes: Outcome[] = [];
      for (const baseline of baselines) {
        outcomes.push(await runOn(baseline));
        if (outcomes.at(-1)?.failure) break;
      }
      return outcomes;
    },
  };
}
