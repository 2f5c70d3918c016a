import type { Json } from '../../base/input/json';
import { operandsOf, rebuild } from './build';
import type { State, Term } from './state';
import type { Terms } from './terms';

/** Gives a variable its value wherever it is unbound, with no recursion on the size of the state. */
export function substitute(terms: Terms, root: State, name: string, value: Json): State {
  if (!root.unbound.includes(name)) return root;
  const bind = ({ id, bindings, rounds }: Term): Term =>
    terms.term(id, { name, value, rest: bindings }, rounds);
  if (root.kind === 'term') return bind(root);
  const replaced = new Map<State, State>();
  const after = (state: State): State => replaced.get(state) ?? state;
  const affected: State[] = [root];
  for (const state of affected) {
    for (const operand of operandsOf(state)) if (operand.unbound.includes(name)) affected.push(operand);
  }
  for (const state of affected.reverse()) {
    replaced.set(state, state.kind === 'term' ? bind(state) : rebuild(state, after));
  }
  return after(root);
}
