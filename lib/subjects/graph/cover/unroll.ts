import { InputError } from '../../../base/input/input-error';
import { LIMITS, stateAt, transitionsFrom, type Model, type Transition } from '../model';

/**
 * The same behaviour, in a model whose states remember their last `memory` transitions. To cover its arcs is to cover
 * the original's paths of `memory + 1` arcs, and the shorter ones that open a test.
 */
export function unroll(model: Model, memory: number): Model {
  if (memory === 0) return model;
  const numbers = new Map(model.events.map((event, index) => [event, index]));
  const histories: Transition[][] = [[]];
  const indexes = new Map<string, number>();
  const unrolled: Model = { ...model, states: [], exits: [] };
  let size = 0;
  for (const [from, history] of histories.entries()) {
    const state = history.at(-1)?.to ?? 0;
    const row = new Map<string, Transition[]>();
    for (const step of transitionsFrom(model, state)) {
      const next = [...history, step].slice(-memory);
      const key = [next[0]?.from, ...next.map(({ event }) => numbers.get(event))].join();
      if (!indexes.has(key)) indexes.set(key, histories.push(next) - 1);
      row.set(step.event, [{ from, event: step.event, to: indexes.get(key) as number }]);
    }
    if ((size += row.size) > LIMITS.transitions)
      throw new InputError(
        `there are more sequences of that length than the limit of ${LIMITS.transitions}; choose a shorter one`,
      );
    unrolled.states.push(stateAt(model, state));
    unrolled.exits.push(row);
  }
  return unrolled;
}
