// The library: what the commands do, for use from mocha or any other code. docs/reference/library.md describes it.
import type { SuiteResult } from '../lib/kernel/suite';
import { createEngine } from '../lib/subjects/epl';
import type { Engine, EngineOptions } from '../lib/subjects/epl/engine';
import type { TestOptions } from './jobs/test';
import { load, type Options, type ScenarioInput, type SubjectInput } from './library/inputs';
import { Session, type Run } from './library/session';

export type {
  Engine as EplEngine,
  EngineState as EplState,
  StatementInfo as EplStatement,
} from '../lib/subjects/epl/engine';
export type { EplEvent as EplRow } from '../lib/subjects/epl/types';
export { InputError, type Place } from '../lib/base/input/input-error';
export { UnsoundOriginal } from '../lib/mutation/runs/baseline';
export type { Coverage } from '../lib/kernel/suite/coverage';
export type { Bug, NewScenario } from '../lib/mutation/results/killers';
export type { Improvement } from '../lib/search/improve/result';
export type { Killer, Killers } from '../lib/mutation/results/killers';
export type { Mark, PlacedMark } from '../lib/mutation/marks';
export { analyseMatrix, type MatrixFindings } from '../lib/mutation/results/matrix';
export type { Mutant } from '../lib/kernel/subject/mutant';
export type { Estimate } from '../lib/mutation/results/estimate';
export type { CampaignResult, Grade, MutantResult, MutantStatus, Tally } from '../lib/mutation/results';
export type { StrategyName } from '../lib/mutation/strategies';
export type { RunError } from '../lib/kernel/subject';
export type { ScenarioResult, SuiteResult } from '../lib/kernel/suite';
export type { EventFilter, Rule, Selector } from '../lib/spec/templates';
export {
  defineDevice,
  type Command,
  type Device,
  type DeviceType,
  type Join,
} from '../lib/subjects/flow/devices/device-type';
export { defineMock, type MockExchange, type MockType } from '../lib/subjects/flow/mocks/mock-type';
export * from './library/adaptive';
export * from './library/classes';
export * from './library/diff';
export { generate, type DefinitionInput, type Generated, type GenerateOptions } from './library/generate';
export type { Options, ScenarioEvent, ScenarioInput, SubjectInput, TestInput } from './library/inputs';
export * from './library/marks';
export * from './library/model';
export * from './library/mutation';
export * from './library/scan';
export type { OutputEvent, Run, Session } from './library/session';
export type { TestOptions };

export type EplOptions = Omit<EngineOptions, 'watchedVariants'>;

/** Compiles EPL into an engine in this process, whose clock moves only when it is told to. */
export function createEplEngine(text: string, options: EplOptions): Engine {
  return createEngine({ name: 'query', text }, options);
}

/** Keeps a subject's workers alive for many runs. Close it when done. */
export function open(subject: SubjectInput, options: Options = {}): Session {
  return new Session(...load('test', subject, options));
}

export async function run(
  subject: SubjectInput,
  scenario: ScenarioInput,
  options: Options = {},
): Promise<Run> {
  const session = new Session(...load('run', subject, options));
  return session.run(scenario).finally(() => session.close());
}

export async function test(
  subject: SubjectInput,
  scenarios: string | ScenarioInput[],
  options: Options & TestOptions = {},
): Promise<SuiteResult> {
  const session = open(subject, options);
  return session.test(scenarios, options).finally(() => session.close());
}
