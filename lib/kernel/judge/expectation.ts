// What a run of a scenario is compared with, and by which rules, after renamings.
import { renamed, type RunSettings, type Scenario, type TraceEvent } from '../../base/events/event';
import { approvedTraceOf } from '../../base/events/scenario-files';
import { readTrace } from '../../base/events/trace';

/** The events of a trace file. Those of the scenario's approved trace get today's channels. */
export function* expectedEvents(file: string, scenario: Scenario | undefined): Generator<TraceEvent> {
  const outputs = scenario?.approval?.outputs ?? {};
  if (!scenario || Object.keys(outputs).length === 0 || file !== approvedTraceOf(scenario))
    yield* readTrace(file);
  else for (const event of readTrace(file)) yield { ...event, channel: renamed(outputs, event.channel) };
}

/** Leaves out the debug channels that came or went, and lets `CHANNEL:field` use a former name. */
export function comparisonSettings(settings: RunSettings, scenario: Scenario | undefined): RunSettings {
  if (!scenario?.approval) return settings;
  const { inputs, outputs, unjudged } = scenario.approval;
  const former = { ...inputs, ...outputs };
  const today = (field: string): string => field.replace(/^.*(?=:)/s, (channel) => renamed(former, channel));
  const { ignore = [], tolerance = {} } = settings;
  return {
    ...settings,
    ignore: [...ignore.map(today), ...unjudged.map((channel) => `${channel}:*`)],
    tolerance: Object.fromEntries(Object.entries(tolerance).map(([field, amount]) => [today(field), amount])),
  };
}
