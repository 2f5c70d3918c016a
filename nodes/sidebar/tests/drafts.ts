// Tests that are not saved yet: trying one, and making one from what a scenario gives.
import path from 'node:path';
import { testScenarios } from '../../../app/jobs/test';
import { withPool } from '../../../app/subjects';
import type { TestScenario } from '../../../lib/base/events/event';
import { findScenarios, type ScenarioFile } from '../../../lib/base/events/scenario-files';
import { saveTests, testFromScenario, type Test } from '../../../lib/base/events/yaml-tests';
import { InputError } from '../../../lib/base/input/input-error';
import { jsonAsWritten } from '../../../lib/base/input/long-integer';
import { withScratchFolder } from '../../../lib/base/input/scratch';
import { renew } from '../../../lib/kernel/suite/renewal';
import { TEST_REVIEW_MARK } from '../../../lib/kernel/suite/review';
import { textOf } from '../../../lib/kernel/replay/steps';
import { lineOf } from '../tab/excerpts';
import { inOwnProcess } from '../tab/own-process';
import type { TabProject } from '../tab/tab-project';
import { withExpectation } from './expectation';
import { outputsOf, type Runner } from './outputs';
import { packTest, type Draft, type OutputChoice, type Trial } from './protocol';
import { failureOf, isNews, readDraft, testOf, withRow } from './steps';

const MOST_LISTED = 100;
/** A longer test is no easier to read than a recording. */
const MOST_STEPS = 200;
const MOST_OUTPUTS = 10_000;

function withRunner<Result>(
  tab: TabProject,
  signal: AbortSignal,
  task: (runner: Runner) => Promise<Result>,
): Promise<Result> {
  const project = tab.load('test');
  return inOwnProcess(signal, () =>
    withPool({ ...project, concurrency: 1, signal }, (pool) =>
      task({ pool, settings: project.settings, file: tab.testFile }),
    ),
  );
}

export function tryTest(tab: TabProject, given: Test, signal: AbortSignal): Promise<Trial> {
  const test = { ...given, name: given.name || 'a new test' };
  const read = readDraft(test, tab.testFile);
  return withRunner(tab, signal, async (runner) => {
    const trial: Trial = { passed: true, failures: [], warnings: [] };
    for (const scenario of read.scenarios) {
      const found = withRow(read, scenario);
      const inRow = (reason: string): string => (test.table ? `${scenario.name}:\n${reason}` : reason);
      const fail = (message: string): void => {
        const { step, reason } = failureOf(message, found);
        trial.passed = false;
        trial.failures.push({ step, reason: inRow(reason) });
      };
      try {
        const { scenarios } = await testScenarios(runner.pool, tab.load('test'), [scenario], {
          ...tab.options('test'),
          partial: true,
        });
        for (const { failures, warnings } of scenarios) {
          failures.forEach(fail);
          trial.warnings.push(
            ...warnings.filter(isNews).map((warning) => inRow(failureOf(warning, found).reason)),
          );
        }
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        fail(error.message);
        return trial;
      }
    }
    if (test.table) return trial;
    const outputs = await outputsOf(runner, test, MOST_LISTED + 1);
    return {
      ...trial,
      outputs: outputs.slice(0, MOST_LISTED).map(({ event, expect, ...place }) => ({
        ...lineOf(event),
        ...place,
        expect: jsonAsWritten(expect),
      })),
      hasMoreOutputs: outputs.length > MOST_LISTED,
    };
  });
}

/** A test that expects one output of a replay: the scenario's own test, or a new one with its inputs. */
export function expectInScenario(
  tab: TabProject,
  scenario: ScenarioFile,
  choice: OutputChoice,
  signal: AbortSignal,
): Promise<Draft> {
  return withRunner(tab, signal, async (runner) => {
    const found = scenario.test && testOf(scenario as TestScenario);
    const isOwn = found !== undefined && !found.test.table;
    const test = isOwn
      ? found.test
      : found
        ? { ...found.row, comment: undefined }
        : await inputsOf(runner, scenario, choice.time);
    const parts = await runner.pool.ask('names');
    const channels = parts
      .filter(({ id }) => choice.element === id || choice.element.endsWith(`-${id}`))
      .map(({ channel }) => channel);
    const outputs = (await outputsOf(runner, test, MOST_OUTPUTS)).filter(
      ({ event }) => event.time === choice.time && channels.includes(event.channel),
    );
    const alike = outputs.filter(({ event }) =>
      textOf(event.data).startsWith(choice.text.replace(/\uFFFD?…$/, '')),
    );
    const output = alike[choice.earlier] ?? alike[0] ?? (outputs.length === 1 ? outputs[0] : undefined);
    if (!output) throw new InputError('This output does not come now. Replay the scenario again.');
    if (output.isExpected) throw new InputError('This test expects that output already.');
    const expecting = withExpectation(test, { ...output, time: output.event.time });
    return {
      test: packTest(isOwn ? expecting.test : { ...expecting.test, name: '' }),
      added: expecting.added,
      replacing: isOwn ? scenario.name : undefined,
    };
  });
}

async function inputsOf({ pool, settings }: Runner, given: ScenarioFile, until: number): Promise<Test> {
  const scenario = await pool.withApproval(given, settings);
  const test = testFromScenario(scenario, { name: given.name, settings: { ...settings, until } });
  if (test.steps.length > MOST_STEPS)
    throw new InputError(
      `Up to this output, the scenario has more than ${MOST_STEPS} steps. That is too long for a test.`,
    );
  // These are for comparing whole traces.
  const kept = Object.entries(test.given ?? {}).filter(([key]) => key !== 'tolerance' && key !== 'ignore');
  return { ...test, given: Object.fromEntries(kept) };
}

/** An exact test as `test --update` would write it again, were it not reviewed. Its own file is left alone. */
export function expectAllNow(tab: TabProject, scenario: ScenarioFile, signal: AbortSignal): Promise<Draft> {
  if (!scenario.test) throw new InputError('This is a recording, and no test in YAML.');
  const { test } = testOf(scenario as TestScenario);
  return withRunner(tab, signal, ({ pool, settings }) =>
    withScratchFolder(async (folder) => {
      const file = path.join(folder, 'copy.test.yaml');
      saveTests(file, [{ ...test, comment: TEST_REVIEW_MARK }]);
      const renewed = await renew(
        pool,
        findScenarios([file])[0] as ScenarioFile,
        { settings },
        path.join(folder, 'trace'),
      );
      if (!renewed)
        throw new InputError('It is not only its outputs that fail this test. Mend the other cause first.');
      return {
        test: packTest({ ...testOf(renewed as TestScenario).test, comment: test.comment }),
        replacing: scenario.name,
      };
    }),
  );
}
