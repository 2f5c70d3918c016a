import type { Scenario } from '../base/events/event';
import { readScenario } from '../base/events/scenario';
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
  { timezone = 'UTC', until = Infinity }: { timezone?: string; until?: number } = {},
): Generator<VerdictEvent> {
  for (const { time, channel, data } of readScenario(scenario, timezone)) {
    if (time > until) return;
    if (data === undefined) continue;
    for (const { test, verdict } of veritas.judge(fromTagged(data), { time, channel }))
      yield { time, channel: test, data: verdict };
  }
}
