import { exitsOf, type Model } from './model';

/** One event as a model takes it. An illegal event leaves the state as it was. */
export interface Step {
  from: number;
  event: string;
  to: number;
  legal: boolean;
}

export function stepOf(model: Model, from: number, event: string): Step {
  const to = exitsOf(model, from).get(event)?.to;
  return { from, event, to: to ?? from, legal: to !== undefined };
}

export function walk(model: Model, events: readonly string[]): Step[] {
  let state = 0;
  return events.map((event) => {
    const step = stepOf(model, state, event);
    state = step.to;
    return step;
  });
}

/** Stands for a state and an event, whether or not the state takes it. */
export const slotOf = ({ from, event }: Pick<Step, 'from' | 'event'>): string => `${from} ${event}`;
