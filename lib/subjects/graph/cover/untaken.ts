import { counted } from '../../../base/text/words';
import {
  describeFinish,
  describeTransition,
  finishingNodes,
  finishPoint,
  slotOf,
  transitionsOf,
  type Model,
  type Transition,
} from '../model';
import { movesFrom, unfold, type Unfolding } from './unfold';

/** Says nothing of a model that lacks examples of a field, as only tests need them. */
export function untakenIn(model: Model): string[] {
  const canBeTried = [...model.fields.values()].flat().every(({ examples }) => examples.length > 0);
  return model.guarded && canBeTried ? describeUntaken(unfold(model)) : [];
}

/** A sentence for each arc that no test takes, with the reason. */
export function describeUntaken(unfolding: Unfolding): string[] {
  const { model, states, missed, isComplete } = unfolding;
  if (missed.size === 0) return [];
  const steps = states.flatMap((_, index) => movesFrom(unfolding, index)).map(({ step }) => step);
  const taken = new Set(steps.flatMap((step) => step.taken));
  const entered = new Set([0, states[0]?.situation.state, ...[...taken].map(({ to }) => to)]);
  const faults = states.flatMap(({ blocked }) =>
    blocked.map(({ step }) => step).filter(({ isFault }) => isFault),
  );
  const faultAt = new Map(faults.map((step) => [slotOf(step), step.obstacle]));
  const search = isComplete ? '' : ` in the ${counted(states.length, 'situation')} that were tried`;
  const values = model.fields.size > 0 ? ', with the example values of the events' : '';

  function reasonFor(transition: Transition): string {
    const { from, event, guard } = transition;
    if (taken.has(transition)) return `no final state can be reached after it${search}`;
    const fault = faultAt.get(slotOf({ from, event })) ?? (event ? undefined : faults[0]?.obstacle);
    if (fault !== undefined) return fault;
    if (!entered.has(from)) return `the guards let no test reach its source${search}${values}`;
    if (guard && !transition.rank) return `its guard is never true there${search}${values}`;
    return `it is never the first whose guard is true${search}${values}`;
  }
  return [
    ...transitionsOf(model)
      .filter((each) => missed.has(slotOf(each)))
      .map((each) => `no test takes ${describeTransition(model, each)}: ${reasonFor(each)}`),
    ...finishingNodes(model)
      .filter((state) => missed.has(finishPoint(state)))
      .map(
        (state) => `no test takes ${describeFinish(model, state)}: the guards let none end there${search}`,
      ),
  ];
}
