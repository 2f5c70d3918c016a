// Runs scripts on the original and on mutants.
import path from 'node:path';
import type { RunSettings } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { baselineOf, type Baseline } from '../../mutation/runs/baseline';
import { describeError, errorKey, type Failure, type RunResult } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import { runMutant, type KillRules } from '../../mutation/runs/mutant-run';
import type { WorkerPool } from '../../kernel/workers/pool';
import { type Script, textOf } from '../inputs/script';

export type Oracle = KillRules['oracle'];

/** Something that the original did wrong. */
export interface Misdeed {
  /** The same for two that are of one kind. */
  key: string;
  by: 'specification' | 'constraint' | 'error';
  reason: string;
}

/** A run of the original. */
export interface Play extends Pick<RunResult, 'watchResults' | 'compared'> {
  script: Script;
  baseline: Baseline;
  misdeeds: Misdeed[];
  /** Whether it could be a passing test. An uncaught error only gives a warning there. */
  passes: boolean;
}

/** A try that takes more work than this is passed over, as are days of a timer that ticks each second. */
const WORK_LIMIT = 20_000;

/** A violation ends with the rule that it broke, or else with the event that broke it. */
export function gistOf(reason: string): string {
  const rule = /^the rule "(.*)" is violated/.exec(reason)?.[1];
  if (rule !== undefined) return rule;
  const end = reason.split(/\n\s*by line \d+: |, but got /).at(-1) as string;
  return end.replace(/\bat( [\d.]+ [a-z]+)+/g, '');
}

function misdeedsOf({ failures, constraints, errors }: RunResult): Misdeed[] {
  const broken = (by: Misdeed['by'], reason: string): Misdeed => ({
    by,
    reason,
    key: gistOf(reason).replace(/-?\d[\d.]*/g, '#'),
  });
  return [
    ...failures.map(({ reason }) => broken('specification', reason)),
    ...constraints.flatMap((reason) => (reason === null ? [] : broken('constraint', reason))),
    ...errors.map((error): Misdeed => ({ key: errorKey(error), by: 'error', reason: describeError(error) })),
  ];
}

export class Lab {
  private workLimit = WORK_LIMIT;

  constructor(
    readonly pool: WorkerPool,
    readonly settings: RunSettings,
    private readonly folder: string,
  ) {}

  /** The trace of a bench lasts until that bench is next used. */
  traceFile(bench: string): string {
    return path.join(this.folder, bench);
  }

  /** Undefined if the subject refuses the script, or it takes too much work. */
  async play(
    script: Script,
    bench: string,
    watch?: Mutant[],
    workLimit = this.workLimit,
  ): Promise<Play | undefined> {
    const scenario = { name: bench, text: textOf(script) };
    const saveTrace = this.traceFile(bench);
    const watching = watch && { watch: watch.map(({ id }) => id), coverage: 'mutants' as const };
    const request = {
      scenario,
      settings: this.settings,
      saveTrace,
      useSpecification: true,
      workLimit,
      ...watching,
    };
    const run = await this.pool.run(request).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!run || run.failures.some(({ by }) => by === 'runaway')) return undefined;
    const misdeeds = misdeedsOf(run);
    return {
      script,
      baseline: baselineOf(scenario, saveTrace, run, run.reached),
      watchResults: run.watchResults,
      compared: run.compared,
      misdeeds,
      passes: misdeeds.every(({ by }) => by === 'error'),
    };
  }

  /** Plays one of the user's own scripts, and from then on allows tries that take as much work. */
  async calibrate(script: Script, bench: string, watch: Mutant[]): Promise<Play | undefined> {
    const play = await this.play(script, bench, watch, Number.MAX_SAFE_INTEGER);
    this.workLimit = Math.max(this.workLimit, 2 * (play?.baseline.work ?? 0));
    return play;
  }

  kills(baseline: Baseline, mutant: Mutant, oracle: Oracle): Promise<Failure | undefined> {
    return runMutant(this.pool, mutant, baseline, { settings: this.settings, oracle });
  }
}
