import fs from 'node:fs';
import path from 'node:path';
import type { RunSettings, Scenario } from '../events/event';
import { checkScenario } from '../events/scenario';
import { approvedTraceOf, approvedTracePath } from '../events/scenario-files';
import { onFile } from '../input/files';
import { measureCoverage, type Coverage } from './coverage';
import { awaitsReview } from './improve/review';
import { describeError, type RunResult } from './judge';
import { withScratchFolder } from './scratch';
import type { WorkerPool } from './workers/pool';

export interface SuiteOptions {
  scenarios: Scenario[];
  settings: RunSettings;
  hasSpecification: boolean;
  /** Approves each trace instead of comparing it. */
  update?: boolean;
  /** Fails a scenario that leaves the specification pending. */
  strict?: boolean;
}

export interface ScenarioResult {
  name: string;
  passed: boolean;
  failures: string[];
  warnings: string[];
  milliseconds: number;
  /** The approved trace that was written, if one was. */
  approved?: string;
}

export interface SuiteResult {
  passed: boolean;
  scenarios: ScenarioResult[];
  coverage: Coverage[];
  /** How the subject ran, such as what was mocked. */
  notes: string[];
}

const PENDING = 'the specification still waits for an event at the end';
export const UNJUDGED =
  'nothing judges it: look at its trace with "shakedown run", then approve that with --update';

/** Judges each scenario by its approved trace, the specification, and the subject's own constraints. */
export function runSuite(pool: WorkerPool, options: SuiteOptions): Promise<SuiteResult> {
  const { settings, update } = options;
  const reached = new Set<string>();
  const notes = new Set<string>();
  return withScratchFolder(async (folder) => {
    for (const scenario of options.scenarios) checkScenario(scenario, settings);
    const scenarios = await pool.map(options.scenarios, async (scenario, index) => {
      const expectedTrace = update ? undefined : approvedTraceOf(scenario);
      const saveTrace = update ? path.join(folder, `${index}`) : undefined;
      const run = await pool.run({
        scenario,
        settings,
        expectedTrace,
        saveTrace,
        useSpecification: true,
        coverage: 'goals',
      });
      for (const point of run.reached ?? []) reached.add(point);
      for (const note of run.notes) notes.add(note);
      const result = judge(scenario, run, {
        ...options,
        hasTrace: update === true || expectedTrace !== undefined,
      });
      return saveTrace !== undefined && result.passed
        ? { ...result, approved: approve(scenario, saveTrace) }
        : result;
    });
    const coverage = measureCoverage(await pool.ask('coverageGoals'), reached);
    return { passed: scenarios.every(({ passed }) => passed), scenarios, coverage, notes: [...notes] };
  });
}

function judge(
  scenario: Scenario,
  run: RunResult,
  options: SuiteOptions & { hasTrace: boolean },
): ScenarioResult {
  const { name } = scenario;
  const failures = [
    ...run.failures.map(({ reason }) => reason),
    ...run.constraints.filter((broken) => broken !== null),
  ];
  const warnings = [...run.warnings, ...run.errors.map(describeError)];
  if (run.pending && options.strict) failures.push(PENDING);
  else if (run.pending) warnings.push(`${name}: ${PENDING}`);
  if (awaitsReview(scenario)) warnings.push(`${name}: not reviewed yet; see the comment on its first line`);
  const judgedOtherwise = options.hasSpecification || run.constraints.length > 0;
  if (!options.hasTrace && !judgedOtherwise && failures.length === 0) failures.push(UNJUDGED);
  if (options.update && run.outputs === 0 && failures.length === 0)
    warnings.push(`${name}: nothing came out`);
  return { name, passed: failures.length === 0, failures, warnings, milliseconds: run.milliseconds };
}

function approve(scenario: Scenario, traceFile: string): string | undefined {
  if (!('file' in scenario)) return undefined;
  const target = approvedTracePath(scenario);
  onFile(target, () => fs.copyFileSync(traceFile, target));
  return target;
}
