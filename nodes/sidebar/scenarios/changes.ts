// What approving a trace would change, by the rules that the test compares with.
import { setImmediate as nextTurn } from 'node:timers/promises';
import type { RunSettings, Scenario, TraceEvent } from '../../../lib/base/events/event';
import { scenarioSettings } from '../../../lib/base/events/scenario';
import { approvedTraceOf } from '../../../lib/base/events/scenario-files';
import { readTrace } from '../../../lib/base/events/trace';
import { alignTraces, type Pair } from '../../../lib/kernel/comparison/alignment';
import { FieldRules } from '../../../lib/kernel/comparison/field-rules';
import { comparisonSettings, expectedEvents } from '../../../lib/kernel/judge/expectation';
import { isIncidental } from '../../../lib/subjects/flow/run/incidental';
import { lineOf } from '../tab/excerpts';
import type { Changes } from '../tab/state';

const MOST_EVENTS = 50_000;
/** Live flows share this process, and get a turn after so many events. */
const BATCH = 1000;
const MOST_CHANGES = 100;

const timeOf = ({ expected, actual }: Pair): number => (expected ?? actual)?.time ?? 0;

/** Nothing, if the scenario has no approved trace, or that is the same. The scenario must have its approval. */
export async function changesOf(
  scenario: Scenario,
  settings: RunSettings,
  traceFile: string,
): Promise<Changes | undefined> {
  const approved = approvedTraceOf(scenario);
  if (approved === undefined) return undefined;
  const traces = [
    await firstOf(expectedEvents(approved, scenario)),
    await firstOf(readTrace(traceFile)),
  ] as const;
  const cutAt = Math.min(...traces.map((events) => events[MOST_EVENTS - 1]?.time ?? Infinity));
  const rules = new FieldRules({
    ...comparisonSettings(scenarioSettings(scenario, settings), scenario),
    incidental: isIncidental,
  });
  const pairs = [...alignTraces(...traces, rules).values()]
    .flat()
    .filter((pair) => timeOf(pair) < cutAt)
    .sort((one, other) => timeOf(one) - timeOf(other));
  const isCut = cutAt !== Infinity;
  return isCut || pairs.some(({ same }) => !same)
    ? { ...aroundChanges(pairs), ...(isCut && { cutAt }) }
    : undefined;
}

async function firstOf(events: Iterable<TraceEvent>): Promise<TraceEvent[]> {
  const taken: TraceEvent[] = [];
  for (const event of events) {
    if (taken.push(event) === MOST_EVENTS) break;
    if (taken.length % BATCH === 0) await nextTurn();
  }
  return taken;
}

function aroundChanges(pairs: Pair[]): Changes {
  const changes: Changes = { lines: [], more: 0 };
  const { lines } = changes;
  let shown = 0;
  for (const [at, { expected, actual, same }] of pairs.entries()) {
    if (shown >= MOST_CHANGES) changes.more += Number(!same);
    else if (!same) {
      shown += 1;
      if (expected) lines.push({ ...lineOf(expected), change: 'removed' });
      if (actual) lines.push({ ...lineOf(actual), change: 'added' });
    } else if ([pairs[at - 1], pairs[at + 1]].some((near) => near && !near.same))
      lines.push(lineOf(actual as TraceEvent));
    else lines.push(typeof lines.at(-1) === 'number' ? (lines.pop() as number) + 1 : 1);
  }
  return changes;
}
