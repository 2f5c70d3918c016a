import { AssertionError } from 'node:assert';
import { mergeSettings, type WrittenSettings } from '../../lib/base/events/settings';
import { fromTagged } from '../../lib/base/events/tagged';
import { readTrace } from '../../lib/base/events/trace';
import type { RunError } from '../../lib/kernel/subject';
import type { SuiteResult } from '../../lib/kernel/suite';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import { formatSuite } from '../../lib/report/terminal/suite';
import { runScenario } from '../jobs/run';
import { testScenarios, type TestOptions } from '../jobs/test';
import type { Project, ProjectOptions } from '../project';
import { openPool } from '../subjects';
import { toScenario, toScenarios, type ScenarioInput } from './inputs';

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

  constructor(
    private readonly project: Project,
    private readonly options: ProjectOptions & TestOptions,
  ) {
    this.pool = openPool(project);
  }

  /** Rejects if the run had to be stopped, as in an endless loop. */
  async run(scenario: ScenarioInput, settings: WrittenSettings = {}): Promise<Run> {
    const request = {
      scenario: toScenario(scenario),
      settings: mergeSettings(this.project.settings, settings),
    };
    return runScenario(this.pool, request, ({ failures, errors, warnings, unchecked = [] }, traceFile) => {
      if (failures[0]) throw new Error(failures[0].reason);
      const trace = [...readTrace(traceFile)].map((event) => ({
        ...event,
        data: fromTagged(event.data) as OutputEvent['data'],
      }));
      return { trace, errors, warnings: [...warnings, ...unchecked] };
    });
  }

  async test(scenarios: string | ScenarioInput[], options: TestOptions = {}): Promise<SuiteResult> {
    // Traces are approved only by the call that asks for it.
    const { strict, bail } = this.options;
    return testScenarios(this.pool, this.project, toScenarios(scenarios), { strict, bail, ...options });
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
