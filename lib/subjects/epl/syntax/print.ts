import { doubleText, floatText } from '../values/numbers';
import type { BinaryOperator, Call, Expression, ExpressionOf, Link, TypeName } from './expression-tree';
import type { Select } from './statement-tree';
import { KEYWORDS } from './words';

/** From the loosest to the tightest. */
const LEVELS: (BinaryOperator | 'case' | 'not')[][] = [
  ['case'],
  ['or'],
  ['and'],
  ['&', '|', '^'],
  ['not'],
  ['=', '!=', 'is', 'is not'],
  ['<', '<=', '>', '>='],
  ['||'],
  ['+', '-'],
  ['*', '/', '%'],
];
const TIGHTEST = LEVELS.length;
const levelOf = (operator: (typeof LEVELS)[number][number]): number =>
  LEVELS.findIndex((level) => level.includes(operator));
/** Those that are not keywords. */
const AGGREGATES = /^((first|last|count|minby|maxby)ever|minby|maxby|sorted|nth|rate|leaving)$/;

/**
 * The name that Esper gives a column with no alias. It is a name and no more: `a-(b-c)` and `a-b-c` print alike,
 * as do `1` and `1L`, so it cannot tell whether two expressions are the same.
 */
export function printExpression(expression: Expression): string {
  return print(expression, 0);
}

function print(expression: Expression, around: number): string {
  if (expression.kind === 'parentheses') return print(expression.written ?? expression.inner, around);
  const binding = bindingOf(expression);
  const text = printBare(expression, (child) => print(child, binding));
  return binding < around ? `(${text})` : text;
}

function bindingOf(expression: Expression): number {
  switch (expression.kind) {
    case 'binary':
      return levelOf(expression.operator);
    case 'in':
      return Array.isArray(expression.among) ? levelOf('<') : TIGHTEST;
    case 'quantified':
      return Array.isArray(expression.among) ? levelOf(expression.operator) : TIGHTEST;
    case 'range':
    case 'like':
    case 'regexp':
      return levelOf('<');
    case 'negate':
      return levelOf('*');
    case 'not':
    case 'case':
      return levelOf(expression.kind);
    default:
      return TIGHTEST;
  }
}

const list = (items: Expression[]): string => items.map(printExpression).join(',');
const not = (negated: boolean): string => (negated ? ' not' : '');
const printType = ({ name, dimensions }: TypeName): string => name + '[]'.repeat(dimensions);

function printBare(
  e: Exclude<Expression, { kind: 'parentheses' }>,
  child: (e: Expression) => string,
): string {
  switch (e.kind) {
    case 'literal':
      if (e.type === 'double') return doubleText(e.value);
      if (e.type === 'float') return floatText(e.value);
      return e.type === 'string' ? `"${e.value}"` : String(e.value);
    case 'chain':
      return printChain(e);
    case 'wildcard':
      return e.stream ? `${e.stream.text}.*` : '*';
    case 'not':
      return `not ${child(e.operand)}`;
    case 'negate':
      return `-1*${child(e.operand)}`;
    case 'binary':
      return child(e.left) + (/^[a-z]/.test(e.operator) ? ` ${e.operator} ` : e.operator) + child(e.right);
    case 'range':
      if (e.lowClosed && e.highClosed) {
        return `${child(e.operand)}${not(e.negated)} between ${child(e.low)} and ${child(e.high)}`;
      }
      return `${child(e.operand)} in ${e.lowClosed ? '[' : '('}${child(e.low)}:${child(e.high)}${e.highClosed ? ']' : ')'}`;
    case 'in':
      if (!Array.isArray(e.among)) return printSubquery(e.among);
      return `${child(e.operand)}${not(e.negated)} in (${e.among.map(child).join(',')})`;
    case 'quantified':
      if (!Array.isArray(e.among)) return printSubquery(e.among);
      return `${child(e.operand)}${e.operator}${e.quantifier}(${e.among.map(child).join(',')})`;
    case 'like':
    case 'regexp':
      return `${child(e.operand)}${not(e.negated)} ${e.kind} ${child(e.pattern)}${e.escape ? ` escape ${child(e.escape)}` : ''}`;
    case 'case':
      return [
        e.operand ? `case ${child(e.operand)}` : 'case',
        ...e.branches.map(({ when, then }) => `when ${child(when)} then ${child(then)}`),
        e.otherwise ? `else ${child(e.otherwise)} end` : 'end',
      ].join(' ');
    case 'cast':
      return `cast(${printExpression(e.operand)},${printType(e.type)})`;
    case 'instanceof':
      return `instanceof(${printExpression(e.operand)},${e.types.map(printType).join(',')})`;
    case 'exists':
    case 'subquery':
      return printSubquery(e.select);
    case 'array':
      return `${e.type ? `new ${printType(e.type)} ` : ''}{${list(e.items)}}`;
    case 'blank-array':
      return `new ${e.type.name}[${printExpression(e.length)}]`;
    case 'new': {
      const fields = e.fields.map(({ name, value }) =>
        [...new Set([name.text, printExpression(value)])].join('='),
      );
      return `new{${fields.join(',')}}`;
    }
    case 'tuple':
      return list(e.items);
    case 'outer':
      return child(e.inner);
    case 'period':
      return e.parts.map(({ amount, unit }) => `${child(amount)} ${unit}s`).join(' ');
    case 'lambda':
      return '';
    case 'named':
      return `${e.name.text}:${printExpression(e.value)}`;
    case 'sorted':
      return printExpression(e.operand) + (e.descending ? ' desc' : '');
    case 'cron-list':
      return `[${list(e.items)}]`;
    case 'cron-range':
      return `${child(e.low)}:${child(e.high)}`;
    case 'cron-step':
      return `*/${child(e.step)}`;
    case 'cron-day':
      return `${child(e.day)} ${e.rule}`;
  }
}

function printSubquery({ columns, subqueryNumber }: Select): string {
  const [first] = columns;
  if (!first || first.expression.kind === 'wildcard') return `subselect_${subqueryNumber ?? 1}`;
  return first.alias?.text ?? printExpression(first.expression);
}

function printChain({ root, links }: ExpressionOf<'chain'>): string {
  const printed = links.map((link, position) => printLink(link, position === 0 && !root));
  return (root ? printExpression(root) : '') + printed.join('');
}

function printLink(link: Link, first: boolean): string {
  if (link.kind === 'call') return first ? printFunction(link) : `.${link.name.text}(${list(link.args)})`;
  const mark = link.dynamic ? '?' : '';
  return link.kind === 'index'
    ? `[${printExpression(link.index)}]${mark}`
    : (first ? '' : '.') + link.name.text + mark;
}

function printFunction({ name, distinct, args }: Call): string {
  const lower = name.text.toLowerCase();
  let printed = list(args);
  if (lower === 'prev' || lower === 'prevtail') {
    if (args.length === 1) printed = `${lower === 'prev' ? 1 : 0},${printed}`;
    else if (args[1]?.kind === 'literal') printed = list([...args].reverse());
  }
  if (lower === 'leaving' && args.length === 0) printed = '*';
  const extreme = /^f?(min|max)(ever)?$/.exec(lower)?.[1];
  return `${extreme ?? (KEYWORDS.has(lower) || AGGREGATES.test(lower) ? lower : name.text)}(${distinct ? 'distinct ' : ''}${printed})`;
}
