import path from 'node:path';
import type { RunSettings, Scenario } from '../../base/events/event';
import { checkScenario, scenarioSettings } from '../../base/events/scenario';
import { approvedTracePath } from '../../base/events/scenario-files';
import { placed } from '../../base/input/input-error';
import { withScratchFolder } from '../../base/input/scratch';
import { untriggered, type Trigger } from '../../spec/session';
import { describeError, errorKey, type RunRequest, type RunResult } from '../judge';
import { approvedOracles } from '../judge/approved';
import { STRICT_ADVICE } from '../judge/specification';
import type { NamedPart } from '../subject';
import { countByType, type Fault } from '../subject/faults';
import type { WorkerPool } from '../workers/pool';
import { measureCoverage, type Coverage } from './coverage';
import { awaitsReview } from './review';
import { checkAnyLeft, selectScenarios, withApproval } from './selection';
import { ACCEPT_ADVICE, approve, isApprovedAlready, objectionToReplies, type Candidate } from './update';

const UNREVIEWED = ': not reviewed yet;';
export const asksForReview = (warning: string): boolean => warning.includes(UNREVIEWED);

export interface SuiteOptions {
  scenarios: Scenario[];
  settings: RunSettings;
  hasSpecification: boolean;
  /** Approves each trace instead of comparing it. */
  update?: boolean;
  /** Lets `update` approve new uncaught errors, and a suite of error replies. */
  acceptErrors?: boolean;
  /** False lets a scenario pass that ends while a specification still waits for an event. */
  strict?: boolean;
  /** These are only some of the suite's scenarios. Each result then has `triggers`, for `untriggeredRules`. */
  partial?: boolean;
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
  /** The approved trace that was written, if one was. For a test in YAML that was written again, its file. */
  approved?: string;
  /** With `partial`, and if it ran to its end: what came of the events that the rules need. */
  triggers?: Trigger[];
}

export interface SuiteResult {
  passed: boolean;
  scenarios: ScenarioResult[];
  /** A failure for each rule that no scenario triggered. */
  untriggered?: string[];
  /** The names of the scenarios that did not run, after `bail`. */
  skipped?: string[];
  /** How many faults of each type were found, if any has a type. */
  faults?: { type: string; count: number }[];
  coverage: Coverage[];
  /** What it ran on, such as `Node-RED 4.1.0`. */
  runtime?: string;
  /** How the subject ran, such as what was mocked. */
  notes: string[];
}

export const UNJUDGED =
  'nothing judges it: look at its trace with "shakedown run", then approve that with --update';

const UNCHECKED = 'this test checks nothing: give it an "expect", a "never" or a "check"';
const ALLOW_ADVICE = 'If that is meant, expect it, or list it under "allowErrors"';

const MOST_ERRORS_SHOWN = 5;

const ALL_FOCUSED = 'the specification checked nothing: every scenario has a focus. Add one without';

const isFocused = (scenario: Scenario, settings: RunSettings): boolean =>
  scenarioSettings(scenario, settings).focus !== undefined;

interface Tested {
  scenario: Scenario;
  run: RunResult;
  result: ScenarioResult;
  traceFile?: string;
}

/** Judges each scenario by its approved trace, the specification, and the subject's own constraints. */
export function runSuite(pool: WorkerPool, options: SuiteOptions): Promise<SuiteResult> {
  return withScratchFolder(async (folder) => {
    for (const scenario of options.scenarios) checkScenario(scenario, options.settings);
    // A scenario that is asked for by itself is not skipped.
    const selection = options.partial
      ? { scenarios: options.scenarios, notes: [] }
      : await selectScenarios(pool, options.scenarios, options.settings);
    checkAnyLeft(selection);
    const test = (scenario: Scenario, index: number): Promise<Tested> =>
      scenario.test
        ? judgeTest(pool, scenario, options, path.join(folder, `${index}`))
        : testScenario(pool, scenario, options, options.update ? path.join(folder, `${index}`) : undefined);
    const tested = await (options.bail
      ? untilFailure(selection.scenarios, test)
      : pool.map(selection.scenarios, test));
    if (options.update) approvePassing(tested, options, await pool.ask('names'));
    const scenarios = tested.map(({ result }) => result);
    const skipped = selection.scenarios.slice(scenarios.length).map(({ name }) => name);
    const faults = countByType(scenarios.flatMap((scenario) => scenario.faults ?? []));
    const reached = new Set(tested.flatMap(({ run }) => run.reached ?? []));
    const notes = tested.flatMap(({ run, scenario }) => [
      ...run.notes,
      ...((!options.update && scenario.approval?.notes) || []),
    ]);
    const runtime = tested.find(({ run }) => run.runtime)?.run.runtime;
    const isWhole = !options.partial && skipped.length === 0;
    const idle = isWhole ? untriggeredRules(tested.map(({ run }) => run)) : [];
    const isUnused =
      tested.length > 0 && tested.every(({ scenario }) => isFocused(scenario, options.settings));
    if (isWhole && options.hasSpecification && isUnused && idle.length === 0) idle.push(ALL_FOCUSED);
    return {
      passed: scenarios.every(({ passed }) => passed) && idle.length === 0,
      scenarios,
      ...(idle.length > 0 && { untriggered: idle }),
      ...(skipped.length > 0 && { skipped }),
      ...(faults.length > 0 && { faults }),
      coverage: measureCoverage(await pool.ask('coverageGoals'), reached),
      ...(runtime !== undefined && { runtime }),
      notes: [...new Set([...notes, ...selection.notes])],
    };
  });
}

/** A failure for each rule that none of a whole suite's runs triggered. A run that broke off might have, so then none. */
export function untriggeredRules(results: Pick<ScenarioResult, 'triggers'>[]): string[] {
  return results.every(({ triggers }) => triggers)
    ? untriggered(results.map(({ triggers = [] }) => triggers))
    : [];
}

/** One at a time, so that where it stops does not depend on the workers. */
async function untilFailure(
  scenarios: Scenario[],
  test: (scenario: Scenario, index: number) => Promise<Tested>,
): Promise<Tested[]> {
  const all: Tested[] = [];
  for (const [index, scenario] of scenarios.entries()) {
    all.push(await test(scenario, index));
    if (!all[index]?.result.passed) break;
  }
  return all;
}

/** A test in YAML has no trace to approve. */
async function judgeTest(
  pool: WorkerPool,
  given: Scenario,
  options: SuiteOptions,
  traceFile: string,
): Promise<Tested> {
  const renewed = options.update
    ? await (await import('./renewal.js')).renew(pool, given, options, traceFile)
    : undefined;
  const tested = await testScenario(pool, renewed ?? given, { ...options, update: false });
  if (renewed) tested.result.approved = renewed.test?.file;
  return tested;
}

/** With `traceFile`, the trace is saved there to be approved, and not compared. */
async function testScenario(
  pool: WorkerPool,
  given: Scenario,
  options: SuiteOptions,
  traceFile?: string,
): Promise<Tested> {
  const { settings } = options;
  const scenario = await withApproval(pool, given, settings);
  const { expectedTrace, workLimit } = options.update
    ? ({} as Partial<RunRequest>)
    : approvedOracles(scenario);
  const request = { scenario, settings, workLimit };
  const run = await pool.run({
    ...request,
    expectedTrace,
    saveTrace: traceFile,
    useSpecification: true,
    coverage: 'goals',
  });
  const difference = run.failures.find(({ by }) => by === 'trace');
  const lines = difference ? await pool.explain(request) : [];
  if (difference && lines.length > 0) difference.reason = lines.join('\n');
  const result = judge(scenario, run, {
    ...options,
    hasSpecification: options.hasSpecification && !isFocused(scenario, settings),
    hasTrace: (traceFile ?? expectedTrace) !== undefined,
  });
  return { scenario, run, result, traceFile };
}

function judge(
  scenario: Scenario,
  run: RunResult,
  options: SuiteOptions & { hasTrace: boolean },
): ScenarioResult {
  const { name } = scenario;
  const isJudged = options.hasTrace || options.hasSpecification || run.hasExpectations;
  const faults = (run.faults ?? []).filter(({ unlessJudged }) => !(unlessJudged && isJudged));
  const failures = [
    // Causes come before the differences that follow from them.
    ...(run.unchecked ?? []),
    ...(scenario.test || (options.update && options.acceptErrors) ? [] : newErrors(scenario, run)),
    ...run.failures
      .filter(({ reason }) => !run.unchecked?.includes(reason))
      .map(({ by, reason }) => (scenario.test && by === 'error' ? `${reason}\n  ${ALLOW_ADVICE}` : reason)),
    ...run.constraints.filter((broken) => broken !== null),
    ...faults.filter(({ unlessJudged }) => unlessJudged).map(({ reason }) => reason),
  ];
  const warnings = [...run.warnings];
  if (options.strict === false) warnings.push(...run.awaited.map((text) => `${name}: ${text}`));
  else failures.push(...run.awaited.map((text) => `${text}. ${STRICT_ADVICE}`));
  if (awaitsReview(scenario))
    warnings.push(`${name}${UNREVIEWED} see the comment ${scenario.test ? 'above it' : 'on its first line'}`);
  if (!isJudged && run.constraints.length === 0 && failures.length === 0)
    failures.push(
      scenario.test
        ? placed(UNCHECKED, { file: scenario.test.file, line: scenario.test.lines[0] })
        : UNJUDGED,
    );
  const passed = failures.length === 0;
  if (passed && options.update && run.outputs === 0) warnings.push(`${name}: nothing came out`);
  if (passed && !scenario.test)
    warnings.push(...run.errors.map((error) => `${name} has an approved error: ${describeError(error)}`));
  return {
    name,
    passed,
    ...(faults[0]?.inFixture && { inconclusive: true }),
    failures,
    ...(faults.length > 0 && { faults }),
    warnings,
    milliseconds: run.milliseconds,
    ...(options.partial && { triggers: run.triggers }),
  };
}

/** One failure for all the uncaught errors that were not there at approval. */
function newErrors({ approval }: Scenario, { errors }: RunResult): string[] {
  const lines = errors.filter((error) => !approval?.errorKeys?.includes(errorKey(error))).map(describeError);
  if (lines.length === 0) return [];
  const rest = lines.length > MOST_ERRORS_SHOWN ? [`… and ${lines.length - MOST_ERRORS_SHOWN} more`] : [];
  return [[...lines.slice(0, MOST_ERRORS_SHOWN), ...rest, ACCEPT_ADVICE].join('\n')];
}

function approvePassing(tested: Tested[], { acceptErrors }: SuiteOptions, parts: NamedPart[]): void {
  const objection = acceptErrors ? undefined : objectionToReplies(tested.map(({ run }) => run));
  const approved: Candidate[] = [];
  for (const { scenario, run, result, traceFile } of tested) {
    if (!result.passed || !('file' in scenario) || traceFile === undefined) continue;
    const candidate = { scenario, run, traceFile };
    if (objection !== undefined && run.replies.errors > 0 && !isApprovedAlready(candidate)) {
      Object.assign(result, { passed: false, failures: [objection] });
    } else {
      approved.push(candidate);
      result.approved = approvedTracePath(scenario);
    }
  }
  approve(approved, parts);
}
