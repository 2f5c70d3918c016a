// Code that only writes to the log or the editor gets no mutants: no scenario could ever notice them.
import type { AnyNode } from 'acorn';
import { calledName, type Syntax } from '../syntax';

/** What the nodes of a flow turn into messages. */
export type Observed = ReadonlySet<string | undefined>;

const LOGGING = /^(console\.\w+|node\.(log|warn|debug|trace))$/;

/** The nodes that hold an assignment, a count or a pause. */
function withEffects(syntax: Syntax): Set<AnyNode | undefined> {
  const found = new Set<AnyNode | undefined>();
  for (const node of syntax.nodes.toReversed()) {
    if (found.has(node) || /^(Assignment|Update|Await|Yield)Expression$/.test(node.type)) {
      found.add(node).add(syntax.parentOf(node));
    }
  }
  return found;
}

export function unobservedNodes(syntax: Syntax, observed: Observed): Set<AnyNode | undefined> {
  const effects = withEffects(syntax);
  const unobserved = new Set<AnyNode | undefined>();
  const all = (nodes: (AnyNode | null | undefined)[]): boolean =>
    nodes.length > 0 && nodes.every((node) => !node || unobserved.has(node));

  const isErrorText = (node: AnyNode): boolean => {
    const parent = syntax.parentOf(node);
    if (parent?.type === 'ThrowStatement') return true;
    return (
      parent?.type === 'CallExpression' && calledName(parent) === 'node.error' && parent.arguments[0] === node
    );
  };
  const onlyLogs = (node: AnyNode): boolean => {
    if (node.type === 'ExpressionStatement') return all([node.expression]);
    if (node.type === 'BlockStatement') return all(node.body);
    if (node.type === 'IfStatement') return all([node.consequent, node.alternate]);
    const name = calledName(node);
    return LOGGING.test(name) || (name === 'node.status' && !observed.has('status'));
  };

  for (const node of [...syntax.nodes.toReversed(), syntax.root]) {
    if (!effects.has(node) && (onlyLogs(node) || (!observed.has('errors') && isErrorText(node))))
      unobserved.add(node);
  }
  for (const node of syntax.nodes) if (unobserved.has(syntax.parentOf(node))) unobserved.add(node);
  return unobserved;
}
