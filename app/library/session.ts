import { AssertionError } from 'node:assert';
import path from 'node:path';
import { openPool } from '../subjects';
import type { Project, ProjectOptions } from '../project';
import { mergeSettings, type WrittenSettings } from '../../lib/base/events/settings';
import { fromTagged } from '../../lib/base/events/tagged';
import { readTrace } from '../../lib/base/events/trace';
import { withScratchFolder } from '../../lib/base/input/scratch';
import type { RunError } from '../../lib/kernel/subject';
import { runSuite, type SuiteOptions, type SuiteResult } from '../../lib/kernel/suite';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import { formatSuite } from '../../lib/report/suite';
import { toScenario, toScenarios, type ScenarioInput } from './inputs';

export type Options = ProjectOptions;
export type TestOptions = Pick<SuiteOptions, 'update' | 'strict' | 'bail'>;

/** An event of a trace, with Buffers and Dates as themselves. */
export interface OutputEvent {
  time: number;
  channel: string;
  data: Record<string, unknown>;
  /** Marks a row of an EPL statement's remove stream. */
  removed?: boolean;
}

export interface Run {
  trace: OutputEvent[];
  /** The first of each kind of error that the subject did not catch. */
  errors: RunError[];
  warnings: string[];
}

/** One subject with its workers. Every run starts from a clean state. */
export class Session {
  private readonly pool: WorkerPool;

  constructor(private readonly project: Project) {
    this.pool = openPool(project);
  }

  /** Rejects if the run had to be stopped, as in an endless loop. */
  run(scenario: ScenarioInput, settings: WrittenSettings = {}): Promise<Run> {
    return withScratchFolder(async (folder) => {
      const saveTrace = path.join(folder, 'trace');
      const request = {
        scenario: toScenario(scenario),
        settings: mergeSettings(this.project.settings, settings),
        saveTrace,
      };
      const { failures, errors, warnings } = await this.pool.run(request);
      if (failures[0]) throw new Error(failures[0].reason);
      const trace = [...readTrace(saveTrace)].map((event) => ({
        ...event,
        data: fromTagged(event.data) as OutputEvent['data'],
      }));
      return { trace, errors, warnings };
    });
  }

  async test(
    scenarios: string | ScenarioInput[],
    { update, strict, bail }: TestOptions = {},
  ): Promise<SuiteResult> {
    const { settings, specification } = this.project;
    return runSuite(this.pool, {
      scenarios: toScenarios(scenarios),
      settings,
      hasSpecification: Boolean(specification),
      update,
      strict,
      bail,
    });
  }

  /** Like `test`, but rejects with an AssertionError when a scenario fails. */
  async verify(scenarios: string | ScenarioInput[], options?: TestOptions): Promise<void> {
    const result = await this.test(scenarios, options);
    const failed = result.scenarios.filter(({ passed }) => !passed);
    if (failed.length > 0)
      throw new AssertionError({ message: formatSuite({ ...result, scenarios: failed, coverage: [] }) });
  }

  close(): Promise<void> {
    return this.pool.close();
  }
}
