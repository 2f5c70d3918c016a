import type { AnyNode, LogicalExpression } from 'acorn';
import { opposites } from '../../../analysis/mutations/replacements';
import { comparisonOf, OPERATORS } from '../../../analysis/operators';
import { tokenAfter, type Syntax } from '../syntax';
import { isText, replace, type CodeEdit, type Mutator, type Range } from './mutator';

const ASSIGNMENTS = new Map([
  ...opposites(['+=', '-='], ['*=', '/='], ['<<=', '>>='], ['&=', '|='], ['&&=', '||=']),
  ['%=', ['*=']],
  ['??=', ['&&=']],
]);

export function operatorRange(node: { left: AnyNode; operator: string }, syntax: Syntax): Range {
  const start = tokenAfter(node.left, syntax);
  return { start, end: start + node.operator.length };
}

const othersFor = (symbol: string): string[] => OPERATORS.get(symbol)?.becomes ?? [];

const comparison: Mutator = (node, syntax) => {
  if (node.type !== 'BinaryExpression' || !comparisonOf(node.operator)) return [];
  const range = operatorRange(node, syntax);
  const shown = node.right.type === 'Literal' ? { start: range.start, end: node.end } : node;
  return othersFor(node.operator).map((other) => replace(range, 'EqualityOperator', other, shown));
};

const arithmetic: Mutator = (node, syntax) => {
  if (node.type !== 'BinaryExpression' || comparisonOf(node.operator)) return [];
  const { left, right, operator } = node;
  if (operator === '+' && [left.type === 'BinaryExpression' ? left.right : left, right].some(isText))
    return [];
  const scalesByOne = ['*', '/'].includes(operator) && right.type === 'Literal' && right.value === 1;
  return othersFor(operator).map((other) => ({
    ...replace(operatorRange(node, syntax), 'ArithmeticOperator', other, node),
    equivalent: scalesByOne ? 'Multiplying and dividing by 1 give the same number.' : undefined,
  }));
};

const assignment: Mutator = (node, syntax) => {
  if (node.type !== 'AssignmentExpression' || (node.operator === '+=' && isText(node.right))) return [];
  const range = operatorRange(node, syntax);
  return (ASSIGNMENTS.get(node.operator) ?? []).map((other) =>
    replace(range, 'AssignmentOperator', other, node),
  );
};

const isCoalescing = (node: AnyNode | undefined): boolean =>
  node?.type === 'LogicalExpression' && node.operator === '??';

/** `&&` may not stand in a chain of `??` without brackets. */
function bracketedChain(node: LogicalExpression, operator: Range, syntax: Syntax): CodeEdit {
  const left = syntax.code.slice(node.start, operator.start).trimEnd();
  const right = syntax.code.slice(operator.end, node.end);
  const edited = `${isCoalescing(node.left) ? `(${left})` : left} &&${right}`;
  const replacement = isCoalescing(syntax.parentOf(node)) ? `(${edited})` : edited;
  return { ...replace(node, 'LogicalOperator', replacement), mayNotParse: true };
}

const logical: Mutator = (node, syntax) => {
  if (node.type !== 'LogicalExpression') return [];
  const range = operatorRange(node, syntax);
  if (isCoalescing(node) && [node.left, syntax.parentOf(node)].some(isCoalescing)) {
    return [bracketedChain(node, range, syntax)];
  }
  return [replace(range, 'LogicalOperator', node.operator === '&&' ? '||' : '&&', node)];
};

const unary: Mutator = (node, syntax) => {
  if (node.type !== 'UnaryExpression') return [];
  const sign = { start: node.start, end: node.start + 1 };
  const { operator } = node;
  if (operator === '+' || operator === '-')
    return [replace(sign, 'UnaryOperator', operator === '+' ? '-' : '+', node)];
  if (operator !== '!' && operator !== '~') return [];
  // Of `!!x`, either one removed leaves `!x`.
  const parent = syntax.parentOf(node);
  if (parent?.type === 'UnaryExpression' && parent.operator === operator) return [];
  const mayNotParse = /^\s*(\{|function|class|async|let)/.test(syntax.code.slice(sign.end, node.end));
  return [{ ...replace(sign, operator === '!' ? 'BooleanLiteral' : 'UnaryOperator', '', node), mayNotParse }];
};

const update: Mutator = (node) => {
  if (node.type !== 'UpdateExpression') return [];
  const start = node.prefix ? node.start : node.end - 2;
  return [replace({ start, end: start + 2 }, 'UpdateOperator', node.operator === '++' ? '--' : '++', node)];
};

const optionalChaining: Mutator = (node, syntax) => {
  if ((node.type !== 'MemberExpression' && node.type !== 'CallExpression') || !node.optional) return [];
  const subject = node.type === 'MemberExpression' ? node.object : node.callee;
  const start = tokenAfter(subject, syntax);
  const plain = node.type === 'MemberExpression' && !node.computed ? '.' : '';
  const edit = replace({ start, end: start + 2 }, 'OptionalChaining', plain, node);
  return [{ ...edit, mayNotParse: subject.type === 'Literal' }];
};

export const OPERATOR_MUTATORS = [
  comparison,
  arithmetic,
  assignment,
  logical,
  unary,
  update,
  optionalChaining,
];
