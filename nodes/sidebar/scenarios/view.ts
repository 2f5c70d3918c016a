import type { TestScenario } from '../../../lib/base/events/event';
import { readScenario, openingComment, scenarioSettings } from '../../../lib/base/events/scenario';
import { approvedTraceOf, type ScenarioFile } from '../../../lib/base/events/scenario-files';
import { readTrace } from '../../../lib/base/events/trace';
import { testFromScenario } from '../../../lib/base/events/yaml-tests';
import { InputError } from '../../../lib/base/input/input-error';
import { awaitsReview, REVIEW_MARK, TEST_REVIEW_MARK } from '../../../lib/kernel/suite/review';
import { UNJUDGED } from '../../../lib/kernel/suite';
import { ACCEPT_ADVICE } from '../../../lib/kernel/suite/update';
import type { TabSession } from '../tab/tab-session';
import type { Stamps } from '../tab/stamps';
import { excerptOf, MOST_LINES } from '../tab/excerpts';
import type { ScenarioDetail, ScenarioRow } from '../tab/state';
import type { TabProject } from '../tab/tab-project';
import { packTest } from '../tests/protocol';
import { isNews, testOf } from '../tests/steps';

export function rowOf(scenario: ScenarioFile, { verdicts }: TabSession, stamps: Stamps): ScenarioRow {
  const row = {
    name: scenario.name,
    isTest: scenario.test !== undefined,
    toReview: unlessBroken(() => awaitsReview(scenario)) ?? false,
  };
  const kept = verdicts.get(scenario.name);
  if (!kept) return row;
  const { passed, failures, warnings } = kept.result;
  const verdict = {
    passed,
    unjudged: failures.includes(UNJUDGED),
    hasErrors: failures.some((failure) => failure.endsWith(ACCEPT_ADVICE)),
    // The page has buttons for what these advise.
    failures:
      kept.failures ??
      failures.flatMap((failure) =>
        failure === UNJUDGED ? [] : { reason: failure.replace(ACCEPT_ADVICE, '').trim() },
      ),
    warnings: warnings.filter(isNews),
    stale: kept.stamp !== stamps.ofScenario(scenario),
  };
  return { ...row, verdict };
}

export function detailOf(tab: TabProject, { verdicts }: TabSession, scenario: ScenarioFile): ScenarioDetail {
  if (scenario.test) {
    const { test, row, line } = testOf(scenario as TestScenario);
    const story = { test: packTest(row), canRenew: test.exact === true && !test.table };
    return {
      file: `${tab.relative(scenario.file)}:${line}`,
      comment: withoutReviewMark(test.comment),
      story,
    };
  }
  const approved = approvedTraceOf(scenario);
  const { actual, changes } = verdicts.get(scenario.name) ?? {};
  return {
    file: tab.relative(scenario.file),
    comment: withoutReviewMark(unlessBroken(() => openingComment(scenario))),
    story: unlessBroken(() => storyOf(tab, scenario)),
    inputs: excerptOf(readScenario(scenario, tab.options('test').timezone ?? 'UTC')),
    approved: approved === undefined ? undefined : excerptOf(readTrace(approved)),
    actual,
    changes,
  };
}

export const withoutReviewMark = (comment = ''): string | undefined =>
  comment
    .replace(REVIEW_MARK, '')
    .replace(TEST_REVIEW_MARK, '')
    .replace(/^To review:/, '')
    .trim() || undefined;

/** The start of a scenario and its approved trace, as a test. */
function storyOf(tab: TabProject, scenario: ScenarioFile): ScenarioDetail['story'] {
  const { settings } = tab.load('test');
  const approved = approvedTraceOf(scenario);
  const trace = approved === undefined ? undefined : firstOf(readTrace(approved));
  const lines = firstOf(readScenario(scenario, scenarioSettings(scenario, settings).timezone));
  const until = Math.min(
    ...[lines, trace].map((events) => events?.[MOST_LINES]?.time ?? settings.until ?? Infinity),
  );
  const { steps, ...test } = testFromScenario(scenario, {
    name: scenario.name,
    trace: trace?.filter(({ time }) => time <= until),
    settings: until === Infinity ? settings : { ...settings, until },
  });
  return {
    test: packTest({ ...test, steps: steps.slice(0, MOST_LINES) }),
    isCut: steps.length > MOST_LINES || lines.length > MOST_LINES,
  };
}

/** With one more than is shown, if there is one. */
function firstOf<Item>(items: Iterable<Item>): Item[] {
  const first: Item[] = [];
  for (const item of items) if (first.push(item) > MOST_LINES) break;
  return first;
}

/** A broken scenario is still listed. Running or opening it says what is wrong. */
function unlessBroken<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
