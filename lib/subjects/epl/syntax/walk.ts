import type { Expression, ExpressionOf, Link, Name } from './expression-tree';
import type { Select, Annotation, Statement } from './statement-tree';

/** The expressions directly inside this one, in the order of the text. A subquery's own are left out. */
export function childrenOf(expression: Expression): Expression[] {
  switch (expression.kind) {
    case 'literal':
    case 'wildcard':
    case 'exists':
    case 'subquery':
      return [];
    case 'chain':
      return present(expression.root).concat(expression.links.flatMap(childrenOfLink));
    case 'parentheses':
    case 'outer':
      return [expression.inner];
    case 'new':
      return expression.fields.map(({ value }) => value);
    case 'blank-array':
      return [expression.length];
    case 'not':
    case 'negate':
    case 'cast':
    case 'instanceof':
    case 'sorted':
      return [expression.operand];
    case 'binary':
      return [expression.left, expression.right];
    case 'range':
      return [expression.operand, expression.low, expression.high];
    case 'in':
    case 'quantified':
      return [expression.operand, ...listed(expression.among)];
    case 'like':
    case 'regexp':
      return [expression.operand, expression.pattern, ...present(expression.escape)];
    case 'case':
      return [
        ...present(expression.operand),
        ...expression.branches.flatMap(({ when, then }) => [when, then]),
        ...present(expression.otherwise),
      ];
    case 'array':
    case 'tuple':
    case 'cron-list':
      return [...expression.items];
    case 'period':
      return expression.parts.map(({ amount }) => amount);
    case 'lambda':
      return [expression.body];
    case 'named':
      return [expression.value];
    case 'cron-range':
      return [expression.low, expression.high];
    case 'cron-step':
      return [expression.step];
    case 'cron-day':
      return [expression.day];
  }
}

function childrenOfLink(link: Link): Expression[] {
  if (link.kind === 'call') return link.args;
  return link.kind === 'index' ? [link.index] : [];
}

const present = (expression: Expression | undefined): Expression[] => (expression ? [expression] : []);
const listed = (among: Expression[] | Select): Expression[] => (Array.isArray(among) ? among : []);

export function contains(expression: Expression, wanted: (part: Expression) => unknown): boolean {
  return Boolean(wanted(expression)) || childrenOf(expression).some((child) => contains(child, wanted));
}

export function isSubquery(node: Expression): boolean {
  if (node.kind === 'in' || node.kind === 'quantified') return !Array.isArray(node.among);
  return node.kind === 'subquery' || node.kind === 'exists';
}

export function conjunctsOf(expression: Expression | undefined): Expression[] {
  if (!expression) return [];
  if (expression.kind === 'parentheses') return conjunctsOf(expression.inner);
  if (expression.kind !== 'binary' || expression.operator !== 'and') return [expression];
  return [...conjunctsOf(expression.left), ...conjunctsOf(expression.right)];
}

export function annotationOf(statement: Statement, name: string): Annotation | undefined {
  return statement.annotations.find((annotation) => annotation.name.text.toLowerCase() === name);
}

export function typesFed(statement: Statement): string[] {
  if (statement.kind === 'update') return [statement.stream.text];
  if (statement.kind === 'index') return [statement.on.text];
  const reaction = statement.kind === 'on' ? statement.reaction : statement;
  if (reaction.kind === 'merge') {
    const actions = reaction.clauses.flatMap((clause) => clause.actions);
    const others = actions.flatMap((action) => (action.kind === 'insert' ? (action.into?.text ?? []) : []));
    return [reaction.target.window.text, ...others];
  }
  const selects =
    reaction.kind === 'select' ? [reaction.select] : reaction.kind === 'split' ? reaction.selects : [];
  return selects.flatMap(({ insertInto, intoTable }) =>
    [insertInto?.target, intoTable].flatMap((name) => name?.text ?? []),
  );
}

export function unwrapped(expression: Expression): Expression {
  return expression.kind === 'parentheses' ? unwrapped(expression.inner) : expression;
}

/** A subquery is made to stand for all its rows. */
export function asAllRows(expression: Expression): Expression {
  const inner = unwrapped(expression);
  return inner.kind === 'subquery' ? { ...inner, select: { ...inner.select, givesAll: true } } : expression;
}

/** The one link that the expression is, such as a name alone or a function's call. */
export function onlyLink(expression: Expression): Link | undefined {
  return expression.kind === 'chain' && !expression.root && expression.links.length === 1
    ? expression.links[0]
    : undefined;
}

/** The name as an expression. */
export function chainOf(name: Name): ExpressionOf<'chain'> {
  const span = { start: name.start, end: name.end };
  return { ...span, kind: 'chain', links: [{ ...span, kind: 'property', name, dynamic: false }] };
}
