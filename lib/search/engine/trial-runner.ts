// Runs scripts on the original and on variants.
import path from 'node:path';
import type { Approval, RunSettings, Scenario } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { baselineOf, type Baseline } from '../../mutation/runs/baseline';
import { describeError, errorKey, type Failure, type RunResult } from '../../kernel/judge';
import type { Variant } from '../../kernel/subject';
import { runMutant, type KillRules } from '../../mutation/runs/mutant-run';
import type { WorkerPool } from '../../kernel/workers/pool';
import { type Script, textOf } from '../inputs/script';

export type Oracle = KillRules['oracle'];

/** What the original itself did wrong. */
export interface OriginalFailure {
  /** The same for two that are of one kind. */
  key: string;
  by: 'specification' | 'constraint' | 'error';
  reason: string;
}

/** A run of the original. */
export interface Trial extends Pick<RunResult, 'watchResults' | 'compared'> {
  script: Script;
  baseline: Baseline;
  originalFailures: OriginalFailure[];
  /** Whether it could be a passing test. Its uncaught errors would be approved with it. */
  passes: boolean;
}

/** A try that takes more work than this is passed over, as are days of a timer that ticks each second. */
const WORK_LIMIT = 20_000;

/** A violation ends with the rule that it broke, or else with the event that broke it. */
export function causeOf(reason: string): string {
  const rule = /^the rule "(.*)" is violated/.exec(reason)?.[1];
  if (rule !== undefined) return rule;
  const end = reason.split(/\n\s*by line \d+: |, but got /).at(-1) as string;
  return end.replace(/\bat( [\d.]+ [a-z]+)+/g, '');
}

function failuresOf({ failures, constraints, errors }: RunResult): OriginalFailure[] {
  const broken = (by: OriginalFailure['by'], reason: string): OriginalFailure => ({
    by,
    reason,
    key: causeOf(reason).replace(/-?\d[\d.]*/g, '#'),
  });
  return [
    ...failures.map(({ reason }) => broken('specification', reason)),
    ...constraints.flatMap((reason) => (reason === null ? [] : broken('constraint', reason))),
    ...errors.map((error): OriginalFailure => ({
      key: errorKey(error),
      by: 'error',
      reason: describeError(error),
    })),
  ];
}

export interface TrialOptions extends Pick<KillRules, 'strict'> {
  /** That of one of the user's scenarios. */
  approval?: Approval;
}

export class TrialRunner {
  private workLimit = WORK_LIMIT;

  constructor(
    readonly pool: WorkerPool,
    readonly settings: RunSettings,
    private readonly folder: string,
    private readonly options: TrialOptions = {},
  ) {}

  /** A script as a scenario, in which the rules may still use the former names of parts. */
  scenarioOf(script: Script, name: string): Scenario {
    const { inputs, outputs } = this.options.approval ?? {};
    const former = { ...inputs, ...outputs };
    const approval = { inputs: {}, tabs: {}, outputs: former, unjudged: [], notes: [] };
    return { name, text: textOf(script), ...(Object.keys(former).length > 0 && { approval }) };
  }

  /** A trace lasts until its name is next used. */
  traceFile(traceName: string): string {
    return path.join(this.folder, traceName);
  }

  /** Undefined if the subject refuses the script, or it takes too much work. */
  async play(
    script: Script,
    traceName: string,
    watch?: Variant[],
    workLimit = this.workLimit,
  ): Promise<Trial | undefined> {
    const scenario = this.scenarioOf(script, traceName);
    const saveTrace = this.traceFile(traceName);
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
    // A made-up reading that misleads a controller shows no fault of the flow.
    if (run.overruled && run.failures.length > 0) return undefined;
    const failures = failuresOf(run);
    // What the search itself left out is no fault of the subject's.
    const originalFailures = run.lacksInput ? [] : failures;
    return {
      script,
      baseline: baselineOf(scenario, saveTrace, run, run.reached),
      watchResults: run.watchResults,
      compared: run.compared,
      originalFailures,
      passes:
        !run.unchecked?.length &&
        (run.awaited.length === 0 || this.options.strict === false) &&
        failures.every(({ by }) => by === 'error' && !run.lacksInput),
    };
  }

  /** Plays one of the user's own scripts, and from then on allows tries that take as much work. */
  async calibrate(script: Script, traceName: string, watch: Variant[]): Promise<Trial | undefined> {
    const play = await this.play(script, traceName, watch, Number.MAX_SAFE_INTEGER);
    this.workLimit = Math.max(this.workLimit, 2 * (play?.baseline.work ?? 0));
    return play;
  }

  kills(baseline: Baseline, variant: Variant, oracle: Oracle): Promise<Failure | undefined> {
    return runMutant(this.pool, variant, baseline, {
      settings: this.settings,
      oracle,
      strict: this.options.strict,
    });
  }
}
