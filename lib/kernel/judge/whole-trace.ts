// Runs in a worker: a scenario's trace in memory, to explain a failure or to find a renamed output.
import type { RunSettings, Scenario, TraceEvent } from '../../base/events/event';
import { approvedTraceOf } from '../../base/events/scenario-files';
import { formatDuration } from '../../base/time/duration';
import { explainDifferences } from '../comparison/explanation';
import type { FieldRules } from '../comparison/field-rules';
import { scenarioSettings } from '../../base/events/scenario';
import { placeOfChannel, type Reply } from '../subject';
import { comparisonSettings, expectedEvents } from './expectation';
import { placeOfReply, type JudgeContext, type RunRequest } from '.';

const MOST_EVENTS = 200_000;

export type ScenarioRequest = Pick<RunRequest, 'settings' | 'workLimit'> & { scenario: Scenario };

export interface BothTraces {
  expected: TraceEvent[];
  actual: (TraceEvent & { reply?: Reply })[];
  rules: FieldRules;
  /** Where both were cut off, if one is too long or the run was stopped. */
  until: number;
}

/** The approved trace, and what comes out now. */
export async function bothTraces(
  request: ScenarioRequest,
  { subject, progress }: JudgeContext,
): Promise<BothTraces> {
  const { scenario, workLimit } = request;
  const settings: RunSettings = scenarioSettings(scenario, request.settings);
  const [expected, actual]: [TraceEvent[], BothTraces['actual']] = [[], []];
  let [until, now] = [Infinity, 0];
  for (const event of expectedEvents(approvedTraceOf(scenario) as string, scenario)) {
    if (expected.push(event) < MOST_EVENTS) continue;
    until = event.time;
    break;
  }
  const { runaway } = await subject.run(
    { scenario, settings, workLimit },
    {
      get stopped(): boolean {
        return now >= until;
      },
      traceUse: 'compared',
      output(event, reply) {
        if (actual.push({ ...event, reply }) === MOST_EVENTS) until = event.time;
      },
      advance: (time) => void (now = time),
      observe() {},
      error() {},
      progress,
    },
  );
  if (runaway !== undefined) until = now;
  const inTime = ({ time }: TraceEvent): boolean => time < until;
  const { rules } = subject.compare([], comparisonSettings(settings, scenario));
  return { expected: expected.filter(inTime), actual: actual.filter(inTime), rules, until };
}

/** Every difference from the approved trace, a line for each. */
export async function explainFailure(request: ScenarioRequest, context: JudgeContext): Promise<string[]> {
  const { capabilities } = context.subject;
  const { expected, actual, rules, until } = await bothTraces(request, context);
  const debug = new Set(
    capabilities.names?.().flatMap(({ role, channel }) => (role === 'debug' ? channel : [])),
  );
  const lines = explainDifferences(expected, actual, rules, {
    placeOf: ({ channel, reply }: BothTraces['actual'][number]) =>
      placeOfReply(placeOfChannel(capabilities, channel), reply),
    isDebug: (channel) => debug.has(channel),
  });
  return lines.length > 0 && until !== Infinity
    ? [...lines, `… compared up to ${formatDuration(until)}`]
    : lines;
}
