import type { Expression } from '../syntax/tree';
import { partsOf, type Facts, type Resolve } from './facts';
import { depthFirst } from './graph';

export type Hole = 'left' | 'right';

/**
 * Finds the operators at which instances pile up. In `Main = {let id; open(id) (close(id) | Main)}?`, each round
 * leaves a `close(id)` beside the next round: that operand is an instance, and the other is the hole.
 */
export function findHoles(
  expressions: Expression[],
  factsOf: (expression: Expression) => Facts,
  resolve: Resolve,
): Map<Expression, Hole> {
  const cycleOf = cycles(expressions, (expression) => partsOf(expression, resolve));
  const holes = new Map<Expression, Hole>();
  for (const expression of expressions) {
    if (expression.kind !== 'shuffle' && expression.kind !== 'intersection' && expression.kind !== 'filter')
      continue;
    const recurs = (hole: Hole): boolean => cycleOf.get(expression[hole]) === cycleOf.get(expression);
    const hole = (['right', 'left'] as const).find(recurs);
    if (!hole || (expression.kind === 'filter' && hole === 'left')) continue;
    // With no variable, the rounds of an intersection are all alike, and the state keeps only one.
    const other = hole === 'left' ? expression.right : expression.left;
    if (expression.kind !== 'intersection' || factsOf(other).free.length > 0) holes.set(expression, hole);
  }
  return holes;
}

/** The expressions that have such an operator in force from the moment they are due. */
export function findSpawners(
  expressions: Expression[],
  holes: Map<Expression, Hole>,
  resolve: Resolve,
): Set<Expression> {
  const inForce = (expression: Expression): Expression[] => {
    if (expression.kind === 'concatenation') return [expression.left];
    return ['union', 'star', 'plus', 'optional', 'times'].includes(expression.kind)
      ? []
      : partsOf(expression, resolve);
  };
  return new Set(depthFirst(holes.keys(), reversed(expressions, inForce)));
}

/** Gives each item a representative of its strongly connected component, by Kosaraju's two passes. */
function cycles<T>(items: T[], nextOf: (item: T) => T[]): Map<T, T> {
  const previousOf = reversed(items, nextOf);
  const representatives = new Map<T, T>();
  const unassigned = (item: T): T[] => previousOf(item).filter((other) => !representatives.has(other));
  for (const root of depthFirst(items, nextOf).reverse()) {
    if (representatives.has(root)) continue;
    for (const item of depthFirst([root], unassigned)) representatives.set(item, root);
  }
  return representatives;
}

function reversed<T>(items: T[], nextOf: (item: T) => T[]): (item: T) => T[] {
  const previous = new Map<T, T[]>(items.map((item) => [item, []]));
  for (const item of items) for (const next of nextOf(item)) previous.get(next)?.push(item);
  return (item) => previous.get(item) ?? [];
}
