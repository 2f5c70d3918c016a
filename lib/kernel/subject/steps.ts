import type { ScenarioLine } from '../../base/events/event';
import type { JsonObject } from '../../base/input/json';
import type { RunObserver } from './run';

/** Tells the observer that the run has come to a step of a test. `context` has the values that the step checks. */
export function announceStep(
  { step, time }: ScenarioLine,
  observer: RunObserver,
  context: JsonObject = {},
): void {
  if (step && observer.hasSpecification && !observer.stopped)
    observer.observe(context, time, { isStep: true });
}
