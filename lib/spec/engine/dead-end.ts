import { frontOf } from '../compile/fronts';
import { compiledAt } from '../compile/program';
import type { Expression } from '../syntax/tree';
import { without, type Bindings } from '../values/bindings';
import { NoValue } from '../values/no-value';
import type { State } from '../state/state';
import type { Terms } from '../state/terms';

/**
 * Why a condition or an argument at the front of a state, or of one of its instances, has no value. That part
 * could never go on, so the event that brought the bad value is the one to refuse.
 */
export function noValueAhead(terms: Terms, root: State): NoValue | undefined {
  if (!terms.program.computes) return undefined;
  let open: State[] | undefined;
  for (let state: State | undefined = root; state;) {
    switch (state.kind) {
      case 'chain':
        // The other instances were looked at when they last changed.
        for (const edit of state.edits) (open ??= []).push(edit.state);
        state = state.body;
        continue;
      case 'closure':
      case 'deadline':
      case 'let':
        state = state.body;
        continue;
      case 'filter':
      case 'shuffle':
      case 'intersection':
      case 'concatenation':
        if (state.kind !== 'concatenation' && state.right.kind !== 'all') (open ??= []).push(state.right);
        state = state.left;
        continue;
      case 'term': {
        // Finding that it can end has computed them already.
        if (state.halts && !compiledAt(terms.program, state.id).haltsUncomputed) break;
        const noValue = noValueIn(terms, terms.expressionOf(state), state.bindings);
        if (noValue) return noValue;
      }
    }
    state = open?.pop();
  }
  return undefined;
}

/** Looks into an expression as it is written. */
function noValueIn(terms: Terms, start: Expression, outer: Bindings): NoValue | undefined {
  let expression: Expression | undefined = start;
  let bindings = outer;
  while (expression && compiledAt(terms.program, expression.id).computes) {
    if (expression.kind === 'reference' || expression.kind === 'if') {
      const resolved = terms.resolve(expression, bindings);
      if (resolved instanceof NoValue) return resolved.cause === 'unbound' ? undefined : resolved;
      if (!resolved) return undefined;
      [expression, bindings] = resolved;
      continue;
    }
    if (expression.kind === 'let') bindings = without(bindings, expression.name);
    const front = frontOf(expression);
    const noValue = front[1] && noValueIn(terms, front[1], bindings);
    if (noValue) return noValue;
    expression = front[0];
  }
  return undefined;
}
