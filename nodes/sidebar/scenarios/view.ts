import { readScenario, openingComment } from '../../../lib/base/events/scenario';
import { approvedTraceOf, type ScenarioFile } from '../../../lib/base/events/scenario-files';
import { readTrace } from '../../../lib/base/events/trace';
import { InputError } from '../../../lib/base/input/input-error';
import { isJsonObject, type Json } from '../../../lib/base/input/json';
import { awaitsReview, REVIEW_MARK } from '../../../lib/kernel/suite/review';
import { shorten } from '../../../lib/base/text/splice';
import { UNJUDGED } from '../../../lib/kernel/suite';
import { ACCEPT_ADVICE } from '../../../lib/kernel/suite/update';
import type { TabSession } from '../tab/tab-session';
import type { Stamps } from '../tab/stamps';
import type { EventLine, Excerpt, ScenarioDetail, ScenarioRow } from '../tab/state';
import type { TabProject } from '../tab/tab-project';

const MOST_LINES = 100;
const LONGEST_TEXT = 300;

export function rowOf(scenario: ScenarioFile, { verdicts }: TabSession, stamps: Stamps): ScenarioRow {
  const row = {
    name: scenario.name,
    hasTrace: approvedTraceOf(scenario) !== undefined,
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
    failures: failures.flatMap((failure) =>
      failure === UNJUDGED ? [] : failure.replace(ACCEPT_ADVICE, '').trim(),
    ),
    // The row has a sign of its own for this.
    warnings: warnings.filter((warning) => !warning.includes(': not reviewed yet;')),
    stale: kept.stamp !== stamps.ofScenario(scenario),
  };
  return { ...row, verdict };
}

export function detailOf(tab: TabProject, { verdicts }: TabSession, scenario: ScenarioFile): ScenarioDetail {
  const approved = approvedTraceOf(scenario);
  const { actual, changes } = verdicts.get(scenario.name) ?? {};
  return {
    file: tab.relative(scenario.file),
    comment: unlessBroken(() => openingComment(scenario))
      ?.replace(REVIEW_MARK, '')
      .trim(),
    inputs: excerptOf(readScenario(scenario, tab.options('test').timezone ?? 'UTC')),
    approved: approved === undefined ? undefined : excerptOf(readTrace(approved)),
    actual,
    changes,
  };
}

/** The first events that carry data or press a button. */
export function excerptOf(
  events: Iterable<{ time: number; channel?: string; data?: Json; control?: Json }>,
): Excerpt {
  const lines: Excerpt['lines'] = [];
  try {
    for (const { time, channel, data, control } of events) {
      const isPress = channel !== undefined && control === undefined;
      if (data === undefined && !isPress) continue;
      if (lines.length === MOST_LINES) return { lines, more: true };
      lines.push(lineOf({ time, channel, data }));
    }
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { lines, more: false, fault: error.message };
  }
  return { lines, more: false };
}

export const lineOf = ({
  time,
  channel,
  data,
}: {
  time: number;
  channel?: string;
  data?: Json;
}): EventLine => ({
  time,
  channel: channel ?? 'MQTT',
  text: data === undefined ? 'pressed' : shorten(gistOf(data), LONGEST_TEXT),
});

function gistOf(data: Json): string {
  if (!isJsonObject(data)) return JSON.stringify(data);
  const fields = Object.entries(data).filter(([key, value]) => key !== 'topic' || value !== '');
  return fields.map(([key, value]) => `${key}: ${JSON.stringify(value)}`).join(', ') || '{}';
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
