// Goes on after a scenario's end, until the deadlines that are still open have been met or missed.
import type { ScenarioLine } from '../../base/events/event';
import { readScenario } from '../../base/events/scenario';
import type { CarriedMonitor, RunObserver, SubjectRun } from './run';

const FIRST_STEP_MS = 1000;
/** On top of the run's own limit, which was set with no thought of deadlines. */
const WORK_ALLOWANCE = 500_000;

/** What to play from `end` on: ticks, and the lines that `until` cut off, as one of them may be what is awaited. */
export function* overtimeLines(
  job: SubjectRun,
  observer: RunObserver,
  end: number,
  carried: () => CarriedMonitor[] = () => [],
): Generator<ScenarioLine> {
  let until = observer.overtime?.(carried());
  if (until === undefined) return;
  if (job.workLimit !== undefined) job.workLimit += WORK_ALLOWANCE;
  const cutOff = linesCutOff(job);
  try {
    let next = cutOff.next();
    // The steps double, as most deadlines are met long before they run out.
    for (let now = end; until !== undefined && !observer.stopped; until = observer.overtime?.(carried())) {
      now = Math.max(now + 1, Math.min(Math.ceil(until), now + Math.max(FIRST_STEP_MS, now - end)));
      for (; !next.done && next.value.time <= now; next = cutOff.next()) yield next.value;
      yield { time: now, line: 0 };
    }
  } finally {
    cutOff.return(undefined);
  }
}

function* linesCutOff({ scenario, settings: { until, timezone } }: SubjectRun): Generator<ScenarioLine> {
  if (!scenario || until === undefined) return;
  for (const line of readScenario(scenario, timezone)) if (line.time > until) yield line;
}
