import { DEFAULT_SETTINGS, type Scenario } from '../base/events/event';
import { readScenario, scenarioSettings } from '../base/events/scenario';
import { mergeSettings } from '../base/events/settings';
import { fromTagged } from '../base/events/tagged';
import type { Verdict } from './verdict';
import type { Veritas } from './veritas';

/** What `adapt` prints. The channel is the test's name. */
export interface VerdictEvent {
  time: number;
  channel: string;
  data: Verdict;
}

/** Runs the tests over a scenario's events. Ticks and control lines have no data, and are passed over. */
export function* replay(
  veritas: Veritas,
  scenario: Scenario,
  { timezone, until = Infinity }: { timezone?: string; until?: number } = {},
): Generator<VerdictEvent> {
  const settings = scenarioSettings(scenario, mergeSettings(DEFAULT_SETTINGS, { timezone }));
  for (const { time, channel, data } of readScenario(scenario, settings.timezone)) {
    if (time > until) return;
    if (data === undefined) continue;
    for (const { test, verdict } of veritas.judge(fromTagged(data, BigInt), { time, channel }))
      yield { time, channel: test, data: verdict };
  }
}
