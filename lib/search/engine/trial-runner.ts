// Runs scripts on the original and on variants.
import path from 'node:path';
import type { Approval, RunSettings, Scenario } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { describeError, errorKey, type RunRequest, type RunResult } from '../../kernel/judge';
import type { Variant } from '../../kernel/subject';
import type { Clue, Stored } from '../../kernel/subject/clues';
import type { WorkerPool } from '../../kernel/workers/pool';
import { baselineOf, type Baseline } from '../../mutation/runs/baseline';
import { judgeMutant, type KillRules, type Verdict } from '../../mutation/runs/mutant-run';
import { allStepsOf, type Script } from '../inputs/script';
import { textOf } from '../inputs/text';

export type Oracle = KillRules['oracle'];

/** What the original itself did wrong. */
export interface OriginalFailure {
  /** The same for two that are of one kind. */
  key: string;
  by: 'specification' | 'constraint' | 'error';
  reason: string;
  /** Of an error: the part that raised it. */
  element?: string;
}

/** A run of the original. */
export interface Trial extends Pick<RunResult, 'watchResults' | 'compared' | 'evidence'> {
  script: Script;
  baseline: Baseline;
  reached: ReadonlySet<string>;
  clues: Clue[];
  stored: Stored[];
  /** Those that are the subject's own, and no doing of the search. */
  originalFailures: OriginalFailure[];
  /** All that broke a rule, whoever is to blame. */
  violations: OriginalFailure[];
  /** Whether the script gave all that the subject asked for. */
  isWhole: boolean;
  /** Whether it could be a passing test. Its uncaught errors would be approved with it. */
  passes: boolean;
  /** Whether it has input of a bad day. */
  isRough: boolean;
}

export interface PlayOptions extends Pick<RunRequest, 'clues' | 'evidence' | 'workLimit'> {
  /** Saves the trace, until the name is next used. */
  traceName?: string;
  watch?: Variant[];
  /** Measures nothing, as a test would not. */
  isPlain?: boolean;
  /** An earlier run of the script, which this one must repeat. */
  repeats?: Baseline;
}

/** A try that takes more work than this is passed over, as are days of a timer that ticks each second. */
const WORK_LIMIT = 20_000;
const WORK_LIMIT_IN_FOCUS = 4000;

/** A violation ends with the rule that it broke, or else with the event that broke it. */
export function causeOf(reason: string): string {
  const rule = /^the rule "(.*)" is violated/.exec(reason)?.[1];
  if (rule !== undefined) return rule;
  const end = reason.split(/\n\s*by line \d+: |, but got /).at(-1) as string;
  return end.replace(/\bat( [\d.]+ [a-z]+)+/g, '');
}

function violationsOf({ failures, constraints }: RunResult): OriginalFailure[] {
  const broken = (by: OriginalFailure['by'], reason: string): OriginalFailure => ({
    by,
    reason,
    key: causeOf(reason).replace(/-?\d[\d.]*/g, '#'),
  });
  return [
    ...failures.map(({ reason }) => broken('specification', reason)),
    ...constraints.flatMap((reason) => (reason === null ? [] : broken('constraint', reason))),
  ];
}

const errorsOf = ({ errors }: RunResult): OriginalFailure[] =>
  errors.map((error) => ({
    key: errorKey(error),
    by: 'error',
    reason: describeError(error),
    element: error.element,
  }));

export interface TrialOptions extends Pick<KillRules, 'strict'> {
  /** That of one of the user's scenarios. */
  approval?: Approval;
  /** The most that one of them takes. Tries may take twice as much. */
  usualWork?: number;
}

export class TrialRunner {
  private traces = 0;
  private readonly approval?: Approval;

  constructor(
    readonly pool: WorkerPool,
    readonly settings: RunSettings,
    private readonly folder: string,
    private readonly options: TrialOptions = {},
  ) {
    // The rules may still use the former names of parts.
    const former = { ...options.approval?.inputs, ...options.approval?.outputs };
    if (Object.keys(former).length > 0)
      this.approval = { inputs: {}, tabs: {}, outputs: former, unjudged: [], notes: [] };
  }

  scenarioOf(script: Script): Scenario {
    return { name: 'try', text: textOf(script), ...(this.approval && { approval: this.approval }) };
  }

  newTraceName(): string {
    return `trace-${this.traces++}`;
  }

  traceFile(traceName: string): string {
    return path.join(this.folder, traceName);
  }

  /** Undefined if the subject refuses the script, it takes too much work, or it does not repeat as it should. */
  async play(script: Script, options: PlayOptions = {}): Promise<Trial | undefined> {
    const {
      traceName,
      watch,
      isPlain,
      repeats,
      clues,
      evidence,
      workLimit = this.workLimitOf(script),
    } = options;
    const scenario = this.scenarioOf(script);
    const saveTrace = traceName && this.traceFile(traceName);
    const request: RunRequest = {
      scenario,
      settings: this.settings,
      saveTrace,
      useSpecification: true,
      workLimit,
      clues,
      evidence,
      coverage: isPlain ? undefined : 'mutants',
      watch: watch?.length ? watch.map(({ id }) => id) : undefined,
      expectedTrace: repeats?.traceFile,
      knownErrors: repeats?.errorKeys,
    };
    const run = await this.pool.run(request).catch((error: unknown) => {
      if (!(error instanceof InputError)) throw error;
    });
    if (!run || run.failures.some(({ by }) => by === 'runaway' || repeats)) return undefined;
    // A made-up reading that misleads a controller shows no fault of the flow.
    if (run.overruled && run.failures.length > 0) return undefined;
    const violations = violationsOf(run);
    const isRough = allStepsOf(script).some(({ kind, data }) => kind?.isRough(data));
    const baseline = baselineOf(scenario, saveTrace ?? '', run, run.reached);
    return {
      script,
      baseline,
      reached: baseline.reached ?? new Set(),
      clues: run.clues ?? [],
      stored: run.stored ?? [],
      watchResults: run.watchResults,
      compared: run.compared,
      evidence: run.evidence,
      violations,
      isWhole: !run.lacksInput && !run.unchecked?.length,
      // What the search itself left out or spoiled is no fault of the subject's.
      originalFailures:
        run.lacksInput || run.unchecked?.length || isRough ? [] : [...violations, ...errorsOf(run)],
      passes:
        !run.unchecked?.length &&
        (run.awaited.length === 0 || this.options.strict === false) &&
        violations.length === 0 &&
        !(run.lacksInput && run.errors.length > 0),
      isRough,
    };
  }

  judge(baseline: Baseline, variant: Variant, oracle: Oracle): Promise<Verdict> {
    return judgeMutant(this.pool, variant, baseline, {
      settings: this.settings,
      oracle,
      strict: this.options.strict,
    });
  }

  workLimitOf({ settings }: Script): number {
    return settings?.focus ? WORK_LIMIT_IN_FOCUS : Math.max(WORK_LIMIT, 2 * (this.options.usualWork ?? 0));
  }
}
