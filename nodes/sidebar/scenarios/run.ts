import { withPool } from '../../../app/subjects';
import type { TestScenario } from '../../../lib/base/events/event';
import type { ScenarioResult } from '../../../lib/kernel/suite';
import type { ScenarioFile } from '../../../lib/base/events/scenario-files';
import { readTrace } from '../../../lib/base/events/trace';
import { InputError } from '../../../lib/base/input/input-error';
import type { WorkerPool } from '../../../lib/kernel/workers/pool';
import type { TabSession, KeptVerdict, Work } from '../tab/tab-session';
import { Stamps } from '../tab/stamps';
import type { TabProject } from '../tab/tab-project';
import { changesOf } from './changes';
import { failureOf, isNews, testOf } from '../tests/steps';
import { excerptOf } from '../tab/excerpts';
import { runScenario } from '../../../app/jobs/run';
import { testScenarios, type TestOptions } from '../../../app/jobs/test';
import type { Project } from '../../../app/project';

/** Judges scenarios as `shakedown test` does, or with `update` approves their traces, and keeps the verdicts. */
export async function runScenarios(
  tab: TabProject,
  session: TabSession,
  { signal, report }: Work,
  {
    scenarios,
    update,
    acceptErrors,
  }: { scenarios: ScenarioFile[] } & Pick<TestOptions, 'update' | 'acceptErrors'>,
): Promise<void> {
  const project = tab.load('test');
  const stamps = new Stamps(tab);
  const options = { ...tab.options('test'), update, acceptErrors };
  const progress = { phase: 'test' as const, done: 0, total: scenarios.length };
  report({ ...progress });
  await withPool({ ...project, signal }, async (pool) => {
    // A fault in the flow ends the job here, once, and is not laid at every scenario's door.
    await pool.ask('coverageGoals');
    await pool.map(scenarios, async (scenario) => {
      const before = stamps.ofScenario(scenario);
      const judged = await judge(pool, project, scenario, options);
      session.verdicts.set(scenario.name, {
        ...(scenario.test ? bySteps(judged.result, scenario as TestScenario) : judged),
        stamp: update ? stamps.ofScenario(scenario) : before,
      });
      progress.done += 1;
      report({ ...progress });
    });
  });
}

function bySteps(result: ScenarioResult, scenario: TestScenario): Omit<KeptVerdict, 'stamp'> {
  if (result.failures.length + result.warnings.filter(isNews).length === 0) return { result };
  const test = testOf(scenario);
  const warnings = result.warnings.map((warning) => failureOf(warning, test).reason);
  return {
    result: { ...result, warnings },
    failures: result.failures.map((failure) => failureOf(failure, test)),
  };
}

/** One at a time, so that a broken file fails its own scenario only. */
async function judge(
  pool: WorkerPool,
  project: Project,
  scenario: ScenarioFile,
  options: TestOptions,
): Promise<Omit<KeptVerdict, 'stamp'>> {
  try {
    const [result] = (await testScenarios(pool, project, [scenario], { ...options, partial: true }))
      .scenarios;
    if (!result) throw new Error(`"${scenario.name}" did not run`);
    if (result.passed || scenario.test) return { result };
    // What the user would be approving.
    const { settings } = project;
    return await runScenario(pool, { scenario, settings }, async ({ failures }, traceFile) => {
      if (failures.length > 0) return { result };
      const changes = await changesOf(await pool.withApproval(scenario, settings), settings, traceFile);
      return changes ? { result, changes } : { result, actual: excerptOf(readTrace(traceFile)) };
    });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const result = {
      name: scenario.name,
      passed: false,
      failures: [error.message],
      warnings: [],
      milliseconds: 0,
    };
    return { result };
  }
}
