import fs from 'node:fs';
import path from 'node:path';
import type { RunSettings, Scenario } from '../../base/events/event';
import { checkScenario } from '../../base/events/scenario';
import { approvedTraceOf, approvedTracePath } from '../../base/events/scenario-files';
import { onFile } from '../../base/input/files';
import { measureCoverage, type Coverage } from './coverage';
import { countByType, type Fault } from '../subject/faults';
import { awaitsReview } from './review';
import { describeError, type RunResult } from '../judge';
import { withScratchFolder } from '../../base/input/scratch';
import type { WorkerPool } from '../workers/pool';

export interface SuiteOptions {
  scenarios: Scenario[];
  settings: RunSettings;
  hasSpecification: boolean;
  /** Approves each trace instead of comparing it. */
  update?: boolean;
  /** Fails a scenario that leaves the specification pending. */
  strict?: boolean;
  /** Stops at the first scenario that does not pass. */
  bail?: boolean;
}

export interface ScenarioResult {
  name: string;
  passed: boolean;
  /** It went wrong while it was setting up, so its test never ran. That is no pass. */
  inconclusive?: boolean;
  failures: string[];
  /** Those of the failures that the subject itself found. */
  faults?: Fault[];
  warnings: string[];
  milliseconds: number;
  /** The approved trace that was written, if one was. */
  approved?: string;
}

export interface SuiteResult {
  passed: boolean;
  scenarios: ScenarioResult[];
  /** The names of the scenarios that did not run, after `bail`. */
  skipped?: string[];
  /** How many faults of each type were found, if any has a type. */
  faults?: { type: string; count: number }[];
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
    const test = async (scenario: Scenario, index: number): Promise<ScenarioResult> => {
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
    };
    const scenarios = await (options.bail
      ? untilFailure(options.scenarios, test)
      : pool.map(options.scenarios, test));
    const skipped = options.scenarios.slice(scenarios.length).map(({ name }) => name);
    const faults = countByType(scenarios.flatMap((scenario) => scenario.faults ?? []));
    const coverage = measureCoverage(await pool.ask('coverageGoals'), reached);
    return {
      passed: scenarios.every(({ passed }) => passed),
      scenarios,
      ...(skipped.length > 0 && { skipped }),
      ...(faults.length > 0 && { faults }),
      coverage,
      notes: [...notes],
    };
  });
}

/** One at a time, so that where it stops does not depend on the workers. */
async function untilFailure(
  scenarios: Scenario[],
  test: (scenario: Scenario, index: number) => Promise<ScenarioResult>,
): Promise<ScenarioResult[]> {
  const results: ScenarioResult[] = [];
  for (const [index, scenario] of scenarios.entries()) {
    results.push(await test(scenario, index));
    if (!results[index]?.passed) break;
  }
  return results;
}

function judge(
  scenario: Scenario,
  run: RunResult,
  options: SuiteOptions & { hasTrace: boolean },
): ScenarioResult {
  const { name } = scenario;
  const isJudged = options.hasTrace || options.hasSpecification;
  const faults = (run.faults ?? []).filter(({ unlessJudged }) => !(unlessJudged && isJudged));
  const failures = [
    ...run.failures.map(({ reason }) => reason),
    ...run.constraints.filter((broken) => broken !== null),
    ...faults.filter(({ unlessJudged }) => unlessJudged).map(({ reason }) => reason),
  ];
  const warnings = [...run.warnings, ...run.errors.map(describeError)];
  if (run.pending && options.strict) failures.push(PENDING);
  else if (run.pending) warnings.push(`${name}: ${PENDING}`);
  if (awaitsReview(scenario)) warnings.push(`${name}: not reviewed yet; see the comment on its first line`);
  const judgedOtherwise = options.hasSpecification || run.constraints.length > 0;
  if (!options.hasTrace && !judgedOtherwise && failures.length === 0) failures.push(UNJUDGED);
  if (options.update && run.outputs === 0 && failures.length === 0)
    warnings.push(`${name}: nothing came out`);
  const passed = failures.length === 0;
  const { milliseconds } = run;
  return {
    name,
    passed,
    ...(faults[0]?.inFixture && { inconclusive: true }),
    failures,
    ...(faults.length > 0 && { faults }),
    warnings,
    milliseconds,
  };
}

function approve(scenario: Scenario, traceFile: string): string | undefined {
  if (!('file' in scenario)) return undefined;
  const target = approvedTracePath(scenario);
  onFile(target, () => fs.copyFileSync(traceFile, target));
  return target;
}
