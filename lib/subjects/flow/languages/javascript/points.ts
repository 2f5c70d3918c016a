// Which statements and branches report that they ran, and which of them vouches for a mutant.
import type { AnyNode } from 'acorn';
import { calledName, isFunction, isLoop, type Syntax } from './syntax';
import { isQuoted } from './wrapping';

/** A statement in a list, a statement that stands alone as a body, or a branch of an expression that no error quotes. */
export type PointKind = 'listed' | 'body' | 'branch';

export function pointKind(node: AnyNode, syntax: Syntax): PointKind | undefined {
  const parent = syntax.parentOf(node);
  // Function declarations are hoisted, and a directive must stay first.
  if (!parent || node.type === 'FunctionDeclaration' || 'directive' in node) return undefined;
  switch (parent.type) {
    case 'BlockStatement':
    case 'StaticBlock':
      return 'listed';
    case 'SwitchCase':
      return node === parent.test ? undefined : 'listed';
    case 'IfStatement':
      return node === parent.test || node.type === 'BlockStatement' ? undefined : 'body';
    case 'ConditionalExpression':
      return node === parent.test || isQuoted(node, syntax) ? undefined : 'branch';
    case 'LogicalExpression':
      return node === parent.right && !isQuoted(node, syntax) ? 'branch' : undefined;
    case 'ArrowFunctionExpression':
      return parent.expression && node === parent.body ? 'branch' : undefined;
    default:
      return isLoopBody(node, syntax) && node.type !== 'BlockStatement' ? 'body' : undefined;
  }
}

export function isLoopBody(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  return parent !== undefined && isLoop(parent) && 'body' in parent && parent.body === node;
}

/** The nodes that hold something which has an effect even if it never runs. */
function holdersOfHoisted(syntax: Syntax): Set<AnyNode> {
  const holders = new Set<AnyNode>();
  const mark = (from: AnyNode, stopsAt: (node: AnyNode) => boolean): void => {
    let node: AnyNode | undefined = from;
    for (; node && !holders.has(node) && !stopsAt(node); node = syntax.parentOf(node)) holders.add(node);
  };
  const isScope = (node: AnyNode): boolean => isFunction(syntax.parentOf(node) ?? node);
  // Node-RED calls done() itself unless the code mentions it anywhere.
  for (const node of syntax.nodes) if (calledName(node) === 'node.done') mark(node, () => false);
  for (const node of syntax.nodes) {
    const parent = syntax.parentOf(node);
    if (!parent || !/^(Variable|Function|Class)Declaration$/.test(node.type)) continue;
    const leavesBlock = node.type === 'FunctionDeclaration' || ('kind' in node && node.kind === 'var');
    if (leavesBlock || parent.type === 'SwitchCase') mark(parent, isScope);
  }
  return holders;
}

/**
 * For each node, the offset of a point that a run passes before an edit of that node can matter.
 * Undefined where only the start of the code is such a point.
 */
export function pointsBefore(syntax: Syntax): (node: AnyNode) => number | undefined {
  const nearest = new Map<AnyNode | undefined, number | undefined>();
  for (const node of syntax.nodes) {
    nearest.set(node, pointKind(node, syntax) ? node.start : nearest.get(syntax.parentOf(node)));
  }
  const holders = holdersOfHoisted(syntax);
  return (node) => {
    if (holders.has(node)) return undefined;
    const statements =
      node.type === 'BlockStatement' ? node.body : node.type === 'SwitchCase' ? node.consequent : [];
    return statements.find((statement) => pointKind(statement, syntax))?.start ?? nearest.get(node);
  };
}
