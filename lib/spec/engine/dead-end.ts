import type { Expression } from '../syntax/tree';
import { NoValue } from '../values/no-value';
import type { State } from '../state/state';
import type { Terms } from '../state/terms';

/**
 * Why a condition or an argument at the very front of a state has no value. Such a state could
 * neither go on nor end, so the event that brought the bad value is the one to refuse.
 */
export function noValueAhead(terms: Terms, root: State): NoValue | undefined {
  let state = root;
  for (;;) {
    if (state.kind === 'closure' || state.kind === 'deadline') state = state.body;
    else if (state.kind === 'concatenation') state = state.left;
    else if (state.kind === 'filter' && state.right.kind === 'all') state = state.left;
    else break;
  }
  if (state.kind !== 'term') return undefined;
  let expression = terms.expressionOf(state);
  let { bindings } = state;
  for (;;) {
    expression = foremost(expression);
    if (expression.kind !== 'reference' && expression.kind !== 'if') return undefined;
    const resolved = terms.resolve(expression, bindings);
    if (resolved instanceof NoValue) return resolved.cause === 'unbound' ? undefined : resolved;
    if (!resolved) return undefined;
    [expression, bindings] = resolved;
  }
}

/** Looks into an expression as it is written, as `noValueAhead` does into a state. */
function foremost(expression: Expression): Expression {
  if (expression.kind === 'closure' || expression.kind === 'within') return foremost(expression.body);
  const waitsForLeft =
    expression.kind === 'concatenation' || (expression.kind === 'filter' && expression.right.kind === 'all');
  return waitsForLeft ? foremost(expression.left) : expression;
}
