import type { Scenario } from '../../lib/base/events/event';
import { runSuite, type SuiteOptions, type SuiteResult } from '../../lib/kernel/suite';
import type { WorkerPool } from '../../lib/kernel/workers/pool';
import type { OptionsOf } from '../options/commands';
import type { Project, ProjectOptions } from '../project';

export type TestOptions = Omit<OptionsOf<'test'>, keyof ProjectOptions>;

/** Judges scenarios in a pool of the project's. */
export function testScenarios(
  pool: WorkerPool,
  { settings, specification }: Project,
  scenarios: Scenario[],
  { update, acceptErrors, strict, bail, partial }: TestOptions & Pick<SuiteOptions, 'partial'>,
): Promise<SuiteResult> {
  return runSuite(pool, {
    scenarios,
    settings,
    hasSpecification: specification !== undefined,
    update,
    acceptErrors,
    strict,
    bail,
    partial,
  });
}
