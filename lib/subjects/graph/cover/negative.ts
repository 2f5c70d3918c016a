import { labelsOf } from '../inputs';
import { exitsOf } from '../model';
import { arcsOnFrom, arcsTo, eventsOf, pathsFromStart } from '../paths';
import { slotOfStep } from '../walk';
import { checkEventCount } from './postman';
import type { UnfoldedState, Unfolding } from './unfold';

/**
 * For each state: the way there, every event that it refuses, and the way out, which shows that it was not left.
 * An event that a guard refuses is tried again in each situation where the guard fails in a new way.
 */
export function negativeTests(unfolding: Unfolding): string[][] {
  const { model, states, toFinal } = unfolding;
  const fromStart = pathsFromStart(unfolding);
  const [visited, tried] = [new Set<number>(), new Set<string>()];
  const isNew = (goal: string): boolean => tried.size < tried.add(goal).size;
  let total = 0;
  return [...fromStart.keys()].flatMap((index) => {
    if (!toFinal.has(index)) return [];
    const { situation, blocked } = states[index] as UnfoldedState;
    const absent = visited.has(situation.state)
      ? []
      : model.events.filter((event) => !exitsOf(model, situation.state).has(event));
    visited.add(situation.state);
    const illegal = [
      ...absent.flatMap((event) => labelsOf(model, event).slice(0, 1)),
      ...eventsOf(
        blocked.filter(
          ({ step, goals }) => !step.isFault && [slotOfStep(step), ...goals].filter(isNew).length > 0,
        ),
      ),
    ];
    if (illegal.length === 0) return [];
    const events = [
      ...eventsOf(arcsTo(fromStart, index)),
      ...illegal,
      ...eventsOf(arcsOnFrom(toFinal, index)),
    ];
    checkEventCount((total += events.length));
    return [events];
  });
}
