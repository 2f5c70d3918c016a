import { limitIn } from '../values/no-value';
import { runsOut } from '../state/build';
import type { State, Term } from '../state/state';
import type { Terms } from '../state/terms';

const MAX_PARTS_SEARCHED = 1000;
const INSTANCES_SAMPLED = 50;

/** Some of the uses and quiet periods at the front of a state; with `owed`, of those that keep it from ending. */
export function awaitedBy(terms: Terms, root: State, owed: boolean): Term[] {
  const found: Term[] = [];
  const open = [root];
  try {
    for (
      let searched = 0, state = open.pop();
      state && searched < MAX_PARTS_SEARCHED;
      state = open.pop(), searched++
    ) {
      if (owed && state.halts) continue;
      if (state.kind === 'quiet') found.push(state.origin);
      else if (state.kind === 'term' && terms.expressionOf(state).kind === 'use') found.push(state);
      else open.push(...frontOf(terms, state, owed).reverse());
    }
  } catch (thrown) {
    limitIn(thrown);
  }
  return found;
}

function frontOf(terms: Terms, state: State, owed: boolean): State[] {
  if (state.kind === 'term') return [terms.expand(state) ?? []].flat();
  if (state.kind === 'chain') {
    const instances = state.instances.list(INSTANCES_SAMPLED, (instance) => !owed || !instance.state.halts);
    return [...instances.map((instance) => instance.state), state.body];
  }
  if (state.kind === 'concatenation')
    return state.left.halts ? [state.left, state.started ?? state.right] : [state.left];
  if ('left' in state) return [state.left, state.right];
  return 'body' in state ? [state.body] : [];
}

/** When the last of the timers runs out that keep a state from ending. */
export function owedUntil(root: State): number | undefined {
  let last: number | undefined;
  const open = [root];
  for (let state = open.pop(); state; state = open.pop()) {
    if (state.halts || state.due === Infinity) continue;
    if (state.kind === 'quiet' || state.kind === 'deadline')
      last = Math.max(last ?? -Infinity, state.kind === 'quiet' ? state.due : runsOut(state.timer));
    if (state.kind === 'chain')
      for (const instance of state.instances.dueBy(Number.MAX_VALUE)) open.push(instance.state);
    if ('body' in state) open.push(state.body);
    if ('left' in state) open.push(state.left, ('started' in state && state.started) || state.right);
  }
  return last;
}
