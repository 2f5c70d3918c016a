import { clip } from '../../lib/base/text/clip';
import type { Specification, Violation } from '../../lib/spec';
import { checkedScenarioOf, flowScenarioOf } from '../../lib/spec/violation-scenario';
import type { NumberedViolation } from '../observer';
import { channelOfViolation } from './channel';
import { preview } from './preview';
import type { Explanation, SourceLine, ViolationRow } from './protocol';

const TEXT_LENGTH = 300;
const EVENT_LENGTH = 800;
const ITEMS = 20;
const LINES_AROUND = 8;

export function rowOf(violation: NumberedViolation): ViolationRow {
  const { id, specification, session, kind, time, reason } = violation;
  const channel = channelOfViolation(violation);
  return { id, specification, session, kind, time, channel, reason: clip(reason, TEXT_LENGTH) };
}

export function explain(violation: NumberedViolation, specification: Specification): Explanation {
  const { event, expected, rule, history, device } = violation;
  // The variables and lines of a rule's expansion are none that its author wrote.
  const isRule = rule?.name !== undefined;
  const variables = isRule ? (device === undefined ? {} : { device }) : violation.variables;
  const { reproduces, note } = checkedScenarioOf(violation, specification);
  return {
    ...rowOf(violation),
    event: event === undefined ? undefined : preview(event, EVENT_LENGTH),
    expected: expected.slice(0, ITEMS).map((text) => clip(text, TEXT_LENGTH)),
    variables: Object.entries(variables)
      .slice(0, ITEMS)
      .map(([name, value]) => [clip(name, TEXT_LENGTH), preview(value, TEXT_LENGTH)]),
    source: isRule ? [] : sourceAround(rule, specification.source.text),
    history: history.slice(-ITEMS).map(({ time, event }) => ({ time, text: preview(event, TEXT_LENGTH) })),
    scenario: {
      reproduces,
      note: clip(note, 2 * TEXT_LENGTH),
      forFlow: flowScenarioOf(violation) !== undefined,
    },
  };
}

function sourceAround(rule: Violation['rule'], text: string): SourceLine[] {
  const lines = text.trimEnd().split(/\r\n?|\n/);
  const first = Math.max(0, (rule?.line ?? 0) - 1 - LINES_AROUND);
  // A violation that was stored under an earlier text has only its own line to show.
  if (rule && !lines[rule.line - 1]?.includes(rule.text.trim().replace(/^…|…$/g, ''))) {
    return [{ number: rule.line, text: clip(rule.text, TEXT_LENGTH), marked: true }];
  }
  return lines.slice(first, first + 2 * LINES_AROUND + 1).map((line, index) => {
    const number = first + index + 1;
    const marked = number === rule?.line;
    const skipped = marked && line.length > TEXT_LENGTH ? rule.column - TEXT_LENGTH / 2 : 0;
    return { number, marked, text: clip(skipped > 0 ? `…${line.slice(skipped)}` : line, TEXT_LENGTH) };
  });
}
