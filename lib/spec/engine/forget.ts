import { chain, rebuild } from '../state/build';
import type { Instance } from '../state/instances';
import { NO_EDITS, type State } from '../state/state';

/** The state without up to `most` of the instances that `isIdle` picks. It looks where rules have theirs. */
export function forget(state: State, isIdle: (instance: Instance) => boolean, most: number): State {
  if (state.kind === 'chain') {
    const { instances } = state;
    for (const instance of instances.list(most, isIdle)) instances.remove(instance);
    return chain(instances, state.body, NO_EDITS);
  }
  if (state.kind !== 'filter' && state.kind !== 'shuffle') return state;
  return rebuild(state, (operand) => forget(operand, isIdle, most));
}
