import path from 'node:path';
import { withPool } from '../../../app/subjects';
import type { ScenarioFile } from '../../../lib/base/events/scenario-files';
import { readTrace } from '../../../lib/base/events/trace';
import { InputError } from '../../../lib/base/input/input-error';
import { withScratchFolder } from '../../../lib/base/input/scratch';
import { runSuite, type SuiteOptions } from '../../../lib/kernel/suite';
import type { WorkerPool } from '../../../lib/kernel/workers/pool';
import type { Workbench, KeptVerdict, Work } from '../workbench';
import { Stamps } from '../stamps';
import type { Excerpt } from '../state';
import type { TabProject } from '../tab-project';
import { excerptOf } from './view';

/** Judges scenarios as `shakedown test` does, or with `update` approves their traces, and keeps the verdicts. */
export async function runScenarios(
  tab: TabProject,
  bench: Workbench,
  { signal, report }: Work,
  { scenarios, update }: { scenarios: ScenarioFile[]; update?: boolean },
): Promise<void> {
  const project = tab.load('test');
  const stamps = new Stamps(tab);
  const options = {
    settings: project.settings,
    hasSpecification: project.specification !== undefined,
    strict: tab.options('test').strict,
    update,
  };
  const progress = { phase: 'test' as const, done: 0, total: scenarios.length };
  report({ ...progress });
  await withPool({ ...project, signal }, async (pool) => {
    // A fault in the flow ends the job here, once, and is not laid at every scenario's door.
    await pool.ask('coverageGoals');
    await pool.map(scenarios, async (scenario) => {
      const before = stamps.ofScenario(scenario);
      const judged = await judge(pool, scenario, options);
      bench.verdicts.set(scenario.file, { ...judged, stamp: update ? stamps.ofScenario(scenario) : before });
      progress.done += 1;
      report({ ...progress });
    });
  });
}

/** One at a time, so that a broken file fails its own scenario only. */
async function judge(
  pool: WorkerPool,
  scenario: ScenarioFile,
  options: Omit<SuiteOptions, 'scenarios'>,
): Promise<Omit<KeptVerdict, 'stamp'>> {
  try {
    const [result] = (await runSuite(pool, { ...options, scenarios: [scenario] })).scenarios;
    if (!result) throw new Error(`"${scenario.name}" did not run`);
    return { result, actual: result.passed ? undefined : await traceOf(pool, scenario, options) };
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

/** What the user would be approving. */
function traceOf(
  pool: WorkerPool,
  scenario: ScenarioFile,
  { settings }: Pick<SuiteOptions, 'settings'>,
): Promise<Excerpt | undefined> {
  return withScratchFolder(async (folder) => {
    const saveTrace = path.join(folder, 'trace');
    const { failures } = await pool.run({ scenario, settings, saveTrace });
    return failures.length > 0 ? undefined : excerptOf(readTrace(saveTrace));
  });
}
