import type { Expression } from './expression-tree';

/** The key under which a tree holds what is not to be changed: names to assign to, and text kept for printing. */
const FIXED = new Set(['annotations', 'declarations', 'declaration', 'written', 'target']);

const REPLACEABLE = new Set(['chain', 'wildcard', 'lambda', 'subquery', 'exists', 'in', 'quantified']);

/** A copy of a tree in which `change` has had each outermost chain, wildcard, lambda and possible subquery. */
export function rewritten<Tree extends object>(tree: Tree, change: (node: Expression) => Expression): Tree {
  const visit = (child: unknown): unknown => {
    if (typeof child !== 'object' || child === null) return child;
    return 'kind' in child && REPLACEABLE.has(child.kind as string)
      ? change(child as Expression)
      : rewritten(child, change);
  };
  // What does not change stays the same object, since mutation testing knows an expression by its identity.
  let copy = tree;
  for (const [key, child] of Object.entries(tree) as [string, unknown][]) {
    const changed = FIXED.has(key) ? child : visit(child);
    if (changed === child) continue;
    if (copy === tree) copy = (Array.isArray(tree) ? [...tree] : { ...tree }) as Tree;
    Reflect.set(copy, key, changed);
  }
  return copy;
}
