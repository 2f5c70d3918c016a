import fs from 'node:fs';
import path from 'node:path';
import {
  approvedTraceOf,
  approvedTracePath,
  type ScenarioFile,
} from '../../../lib/base/events/scenario-files';
import { isScenarioName } from '../../../lib/base/events/scenario-name';
import type { TestScenario } from '../../../lib/base/events/event';
import { saveTests, type Test } from '../../../lib/base/events/yaml-tests';
import { onFile, readSource, replaceFile } from '../../../lib/base/input/files';
import { InputError } from '../../../lib/base/input/input-error';
import { awaitsReview } from '../../../lib/kernel/suite/review';
import type { TabSession } from '../tab/tab-session';
import { keepingResults } from '../tab/stamps';
import type { TabProject } from '../tab/tab-project';
import { recordApprovals, recordedFor } from '../../../lib/kernel/approval/file';
import { readDraft, testOf } from '../tests/steps';
import { withoutReviewMark } from './view';

/** With its approved trace, and never over another file. Gives the name that the scenario now has. */
export function renameScenario(
  tab: TabProject,
  session: TabSession,
  scenario: ScenarioFile,
  typed: string,
): string {
  if (scenario.test) throw new InputError('To rename a test, edit it.');
  const name = typed.trim().replace(/\.jsonl$/i, '');
  if (!isScenarioName(name))
    throw new InputError(
      'A name has up to 80 letters, digits, spaces, dashes, underscores and dots, and starts with a letter or digit.',
    );
  const folder = path.dirname(scenario.file);
  const renamed = { name, file: path.join(folder, `${name}.jsonl`) };
  const filesOf = (each: ScenarioFile): string[] =>
    [each.file, approvedTracePath(each)].map((file) => path.basename(file));
  const others = fs.readdirSync(folder).filter((file) => !filesOf(scenario).includes(file));
  // Many file systems ignore case.
  const wanted = filesOf(renamed).map((file) => file.toLowerCase());
  const isTaken =
    others.some((file) => wanted.includes(file.toLowerCase())) ||
    tab.scenarios().some((other) => other.name === name && other.file !== scenario.file);
  if (isTaken) throw new InputError(`There is already a scenario called "${name}".`);

  const trace = approvedTraceOf(scenario);
  const recorded = recordedFor(scenario.file);
  onFile(renamed.file, () => {
    fs.renameSync(scenario.file, renamed.file);
    if (trace !== undefined) fs.renameSync(trace, approvedTracePath(renamed));
  });
  recordApprovals([[renamed.file, recorded]]);
  carryResults(session, scenario, renamed);
  return name;
}

function carryResults(session: TabSession, old: ScenarioFile, renamed: ScenarioFile): void {
  const { verdicts, campaign, written, recorded } = session;
  const verdict = verdicts.get(old.name);
  verdicts.delete(old.name);
  if (verdict) verdicts.set(renamed.name, verdict);
  if (recorded?.name === old.name) session.recorded = undefined;
  const rename = (name: string): string => (name === old.name ? renamed.name : name);
  if (written) written.scenarios = written.scenarios.map(rename);
  if (!campaign) return;
  campaign.result.scenarios = campaign.result.scenarios.map(rename);
  for (const result of campaign.result.results) {
    result.coveredBy = result.coveredBy.map(rename);
    for (const detection of result.detections) detection.scenario = rename(detection.scenario);
  }
}

/** In the place of the test of the scenario called `replacing`, or else in the tab's file of tests. Gives its scenarios. */
export function saveTest(
  tab: TabProject,
  session: TabSession,
  test: Test,
  replacing: unknown,
): ScenarioFile[] {
  const all = tab.scenarios();
  // One that was deleted in the meantime is saved anew, so that the user's work is not lost.
  const old = all.find(({ name }) => name === replacing)?.test;
  const file = old?.file ?? tab.testFile;
  const isOf = (name: string | undefined) => (scenario: ScenarioFile) =>
    scenario.test?.file === file && scenario.test.name === name;
  const names = new Set(readDraft(test, file).scenarios.map(({ name }) => name));
  const namesake = all.find((other) => names.has(other.name) && !isOf(old?.name)(other));
  if (namesake) throw new InputError(`there is a test "${namesake.name}" already`);
  if (!old) tab.makeScenarioFolder();
  saveTests(file, [test], old?.name);
  for (const { name } of all.filter(isOf(old?.name))) session.verdicts.delete(name);
  return tab.scenarios().filter(isOf(test.name));
}

/** A test goes with all the rows of its table. */
export function deleteScenario(tab: TabProject, session: TabSession, scenario: ScenarioFile): void {
  if (scenario.test) saveTests(scenario.file, [], scenario.test.name);
  else {
    for (const file of [scenario.file, approvedTracePath(scenario)])
      onFile(file, () => fs.rmSync(file, { force: true }));
    recordApprovals([[scenario.file, undefined]]);
  }
  const left = new Set(tab.scenarios().map(({ name }) => name));
  for (const name of session.verdicts.keys()) if (!left.has(name)) session.verdicts.delete(name);
}

/** Takes the request for a review out of the opening comment, and keeps the rest. */
export function markReviewed(tab: TabProject, session: TabSession, scenario: ScenarioFile): void {
  if (!awaitsReview(scenario)) return;
  keepingResults(tab, session, () => {
    if (scenario.test) {
      const { test } = testOf(scenario as TestScenario);
      return saveTests(scenario.file, [{ ...test, comment: withoutReviewMark(test.comment) }], test.name);
    }
    const text = readSource(scenario.file).text.replace(/\S.*/, (line) => {
      const first = JSON.parse(line) as { comment: string };
      return JSON.stringify({ ...first, comment: withoutReviewMark(first.comment) });
    });
    onFile(scenario.file, () => replaceFile(scenario.file, text));
  });
}
