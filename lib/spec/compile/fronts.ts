import { addTo } from '../../base/structures/groups';
import type { Expression } from '../syntax/tree';
import type { Resolve } from './facts';

/** The operands that are due as soon as the expression is, and that it cannot do without. */
export function frontOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'closure':
    case 'within':
    case 'let':
      return [expression.body];
    case 'concatenation':
      return [expression.left];
    case 'filter':
    case 'shuffle':
    case 'intersection':
      return [expression.left, expression.right];
    default:
      return [];
  }
}

/** The expressions with a condition or a computed argument at their front, which may have no value. */
export function findComputing(reachable: Expression[], resolve: Resolve): Set<Expression> {
  const computes = (part: Expression): boolean =>
    part.kind === 'if' || (part.kind === 'reference' && part.args.some((arg) => 'operands' in arg));
  return leadingTo(reachable.filter(computes), reachable, resolve);
}

/** These expressions, and those that have one of them at their front, whichever way their conditions go. */
export function leadingTo(ends: Expression[], reachable: Expression[], resolve: Resolve): Set<Expression> {
  const behind = new Map<Expression, Expression[]>();
  for (const expression of reachable) {
    const target = resolve(expression);
    const front = expression.kind === 'if' ? [expression.left, expression.right] : frontOf(expression);
    for (const part of target ? [target.body] : front) addTo(behind, part, expression);
  }
  const found = new Set(ends);
  for (const part of found) for (const outer of behind.get(part) ?? []) found.add(outer);
  return found;
}
