import fs from 'node:fs';
import path from 'node:path';
import type { RunSettings, Scenario } from '../events/event';
import { checkScenario } from '../events/scenario';
import { approvedTraceOf, approvedTracePath } from '../events/scenario-files';
import { onFile } from '../input/files';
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
  /** The approved trace that was written, if one was. */
  approved?: string;
}

const PENDING = 'the specification still waits for an event at the end';

/** Judges each scenario by its approved trace, the specification, and the subject's own constraints. */
export function runSuite(pool: WorkerPool, options: SuiteOptions): Promise<ScenarioResult[]> {
  const { scenarios, settings, update } = options;
  return withScratchFolder((folder) => {
    for (const scenario of scenarios) checkScenario(scenario, settings);
    return pool.map(scenarios, async (scenario, index) => {
      const expectedTrace = update ? undefined : approvedTraceOf(scenario);
      const saveTrace = update ? path.join(folder, `${index}`) : undefined;
      const run = await pool.run({ scenario, settings, expectedTrace, saveTrace, useSpecification: true });
      const failures = failuresOf(run, options);
      const judged =
        update || expectedTrace !== undefined || options.hasSpecification || run.constraints.length > 0;
      if (!judged && failures.length === 0) {
        failures.push(
          'nothing judges it: look at its trace with "shakedown run", then approve that with --update',
        );
      }
      const approved =
        saveTrace !== undefined && failures.length === 0 ? approve(scenario, saveTrace) : undefined;
      const warnings = [...run.warnings, ...run.errors.map(describeError)];
      if (run.pending && !options.strict) warnings.push(`${scenario.name}: ${PENDING}`);
      return { name: scenario.name, passed: failures.length === 0, failures, warnings, approved };
    });
  });
}

function failuresOf(run: RunResult, { strict }: SuiteOptions): string[] {
  const failures = [
    ...run.failures.map(({ reason }) => reason),
    ...run.constraints.filter((broken) => broken !== null),
  ];
  return run.pending && strict ? [...failures, PENDING] : failures;
}

function approve(scenario: Scenario, traceFile: string): string | undefined {
  if (!('file' in scenario)) return undefined;
  const target = approvedTracePath(scenario);
  onFile(target, () => fs.copyFileSync(traceFile, target));
  return target;
}
