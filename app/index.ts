// The library: what the commands do, for use from mocha or any other code. docs/reference/library.md describes it.
import { CACHE_FOLDER, cacheIn } from './project/cache';
import { runCampaignAndSearch, runImprovement, type ImprovementOptions } from './jobs/improve';
import { MARKS_FILE, readMarks } from './jobs/mark';
import { loadProject, type Project } from './project';
import { createEngine } from '../lib/subjects/epl';
import type { Engine, EngineOptions } from '../lib/subjects/epl/engine';
import type { CampaignOptions, SearchOptions } from '../lib/mutation/campaign';
import { writeImprovement } from '../lib/search/improve/files';
import type { Improvement } from '../lib/search/improve/result';
import { tally, type CampaignResult, type Tally } from '../lib/mutation/results';
import type { SuiteResult } from '../lib/kernel/suite';
import { writeReports } from '../lib/report';
import { toScenarios, toSource, type ScenarioInput, type SubjectInput } from './library/inputs';
import type { MarkOptions } from './library/marks';
import { scaleOf, type ScaleOptions } from './library/scale';
import { Session, type Options, type Run, type TestOptions } from './library/session';

export type { Engine as EplEngine, StatementInfo as EplStatement } from '../lib/subjects/epl/engine';
export type { EplEvent as EplRow } from '../lib/subjects/epl/types';
export { InputError, type Place } from '../lib/base/input/input-error';
export { UnsoundOriginal } from '../lib/mutation/runs/baseline';
export type { Coverage } from '../lib/kernel/suite/coverage';
export type { Bug, Improvement, NewScenario } from '../lib/search/improve/result';
export type { Killer, Killers } from '../lib/search/killers';
export type { Mark, PlacedMark } from '../lib/mutation/marks';
export { analyseMatrix, type MatrixFindings } from '../lib/mutation/results/matrix';
export type { Mutant } from '../lib/kernel/subject/mutant';
export type { CampaignResult, Grade, MutantResult, MutantStatus, Tally } from '../lib/mutation/results';
export type { StrategyName } from '../lib/mutation/strategies';
export type { RunError } from '../lib/kernel/subject';
export type { ScenarioResult, SuiteResult } from '../lib/kernel/suite';
export type { EventFilter, Rule, Selector } from '../lib/spec/templates';
export * from './library/adaptive';
export * from './library/classes';
export { generate, type DefinitionInput, type Generated, type GenerateOptions } from './library/generate';
export type { ScenarioEvent, ScenarioInput, SubjectInput } from './library/inputs';
export { listMarks, mark, unmark, type MarkOptions } from './library/marks';
export * from './library/model';
export { merge, work, type ScaleOptions, type WorkerOptions } from './library/scale';
export type { Options, OutputEvent, Run, Session, TestOptions } from './library/session';

export interface StoreOptions extends MarkOptions {
  /** Reuses results from earlier campaigns, and keeps these. On only if it is set, or `cacheDir` is. */
  cache?: boolean;
  /** By default `.shakedown-cache` in the current folder. */
  cacheDir?: string;
}

export interface MutateOptions extends StoreOptions, SearchOptions, ScaleOptions {
  /** A folder for `mutation.json` and `index.html`. */
  out?: string;
  /** Milliseconds of search for scenarios that kill the survivors, which come as `killers`. */
  search?: number;
  searchTries?: number;
  signal?: AbortSignal;
  onProgress?: (progress: { done: number; total: number }) => void;
}

export interface ImproveOptions
  extends
    StoreOptions,
    Pick<
      ImprovementOptions,
      'oracle' | 'time' | 'tries' | 'mutants' | 'inputs' | 'definitions' | 'signal' | 'onProgress'
    > {
  /** A folder for the new scenarios. Without it, nothing is written. */
  out?: string;
  /** A folder for a report that shows the traces of each kill. */
  report?: string;
}

export type EplOptions = Omit<EngineOptions, 'twins'>;

/** Compiles EPL into an engine in this process, whose clock moves only when it is told to. */
export function createEplEngine(text: string, options: EplOptions): Engine {
  return createEngine({ name: 'query', text }, options);
}

/** Keeps a subject's workers alive for many runs. Close it when done. */
export function open(subject: SubjectInput, options: Options = {}): Session {
  return new Session(loadProject(toSource(subject), options));
}

export function run(subject: SubjectInput, scenario: ScenarioInput, options: Options = {}): Promise<Run> {
  return withSession(subject, options, (session) => session.run(scenario));
}

export function test(
  subject: SubjectInput,
  scenarios: string | ScenarioInput[],
  options: Options & TestOptions = {},
): Promise<SuiteResult> {
  return withSession(subject, options, (session) => session.test(scenarios, options));
}

export async function mutate(
  subject: SubjectInput,
  scenarios: string | ScenarioInput[],
  options: MutateOptions = {},
): Promise<CampaignResult & Tally> {
  const { strategy, budget, fullMatrix, oracle, narrow, signal, onProgress, out } = options;
  const project = loadProject(toSource(subject), options);
  const result = await runCampaignAndSearch(
    {
      ...project,
      ...storedFor(project, options),
      scenarios: toScenarios(scenarios),
      strategy,
      budget,
      fullMatrix,
      oracle,
      narrow,
      ...scaleOf(options),
      signal,
      onProgress,
    },
    { time: options.search, tries: options.searchTries },
  );
  if (out !== undefined) writeReports(result, out);
  return { ...result, ...tally(result.results) };
}

export async function improve(
  subject: SubjectInput,
  scenarios: string | ScenarioInput[] = [],
  options: ImproveOptions = {},
): Promise<Improvement> {
  const { out, oracle, time, tries, mutants, inputs, definitions, signal, onProgress } = options;
  const project = loadProject(toSource(subject), options);
  const improvement = await runImprovement({
    ...project,
    ...storedFor(project, options),
    scenarios: toScenarios(scenarios),
    withTraces: options.report !== undefined,
    ...{ oracle, time, tries, mutants, inputs, definitions, signal, onProgress },
  });
  if (out !== undefined) writeImprovement(improvement, out);
  if (options.report !== undefined) writeReports(improvement.before, options.report);
  return improvement;
}

function storedFor({ subject }: Project, options: StoreOptions): Pick<CampaignOptions, 'marks' | 'cache'> {
  const { marks = MARKS_FILE, cacheDir, cache = cacheDir !== undefined } = options;
  return { marks: readMarks(marks, subject), cache: cache ? cacheIn(cacheDir ?? CACHE_FOLDER) : undefined };
}

async function withSession<Result>(
  subject: SubjectInput,
  options: Options,
  task: (session: Session) => Promise<Result>,
): Promise<Result> {
  const session = open(subject, options);
  try {
    return await task(session);
  } finally {
    await session.close();
  }
}
