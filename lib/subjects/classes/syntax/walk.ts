import type { Expression, Participant, Statement } from './tree';

const within = (between: Participant[] = []): Expression[] =>
  between.flatMap(({ object, qualifiers }) => [object, ...qualifiers]);

export function childrenOf(node: Expression): Expression[] {
  switch (node.kind) {
    case 'property':
      return [node.source ?? [], ...node.brackets, node.accumulator?.value ?? [], node.args ?? []].flat();
    case 'binary':
      return [node.left, node.right];
    case 'unary':
      return [node.operand];
    case 'group':
      return [node.inner];
    case 'if':
      return [node.test, node.then, node.otherwise];
    case 'let':
      return [...node.bindings.map(({ value }) => value), node.body];
    case 'tuple':
      return node.parts.map(({ value }) => value);
    case 'collection':
      return node.items.flatMap(({ from, to }) => (to ? [from, to] : [from]));
    case 'new':
      return [...(node.name ? [node.name] : []), ...within(node.between)];
    default:
      return [];
  }
}

/** Outermost first. `ancestors` is valid during the visit only, and starts at the root. */
export function walk(
  node: Expression,
  visit: (node: Expression, ancestors: readonly Expression[]) => void,
  ancestors: Expression[] = [],
): void {
  visit(node, ancestors);
  ancestors.push(node);
  for (const child of childrenOf(node)) walk(child, visit, ancestors);
  ancestors.pop();
}

export const ungrouped = (node: Expression): Expression =>
  node.kind === 'group' ? ungrouped(node.inner) : node;

/** The operands of a chain such as `a and b and c`. */
export function operandsOf(node: Expression, operator: string): Expression[] {
  const bare = ungrouped(node);
  return bare.kind === 'binary' && bare.operator.text === operator
    ? [...operandsOf(bare.left, operator), ...operandsOf(bare.right, operator)]
    : [bare];
}

/** The name, if the expression is nothing else. */
export function bareName(node: Expression | undefined): string | undefined {
  const isBare = node?.kind === 'property' && !node.source && !node.args && node.brackets.length === 0;
  return isBare ? node.name.text : undefined;
}

export function statementsIn(statement: Statement): Statement[] {
  if (statement.kind === 'block') return statement.statements;
  if (statement.kind === 'if')
    return [...statement.then.statements, ...(statement.otherwise?.statements ?? [])];
  return statement.kind === 'for' || statement.kind === 'while' ? statement.body.statements : [];
}
