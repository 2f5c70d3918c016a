import type { Cursor } from './cursor';
import type { Span } from '../../../../base/text/splice';
import type { BinaryOperator, Comparison, Expression } from '../expression-tree';
import { parseLiteral } from './literal';
import { parseOperand } from './operand';
import { parseSubquery } from './select';

type Level = (cursor: Cursor) => Expression;

export function parseExpression(cursor: Cursor): Expression {
  return cursor.nested(cursor.sees('case') ? parseCase : parseOr);
}

/** What follows `where` or `having`, which in Esper cannot be a bare `case`. */
export function parseCondition(cursor: Cursor): Expression {
  return cursor.nested(parseOr);
}

function parseCase(cursor: Cursor): Expression {
  const { start } = cursor.next();
  const operand = cursor.sees('when') ? undefined : parseExpression(cursor);
  const branches: { when: Expression; then: Expression }[] = [];
  do {
    cursor.expect('when');
    const when = parseExpression(cursor);
    cursor.expect('then');
    branches.push({ when, then: parseExpression(cursor) });
  } while (cursor.sees('when'));
  const otherwise = cursor.take('else') && parseExpression(cursor);
  cursor.expect('end');
  return { kind: 'case', operand, branches, otherwise, ...cursor.from(start) };
}

function binary(operator: BinaryOperator, operatorAt: Span, left: Expression, right: Expression): Expression {
  return { kind: 'binary', operator, left, right, operatorAt, start: left.start, end: right.end };
}

function leftToRight(operators: BinaryOperator[], operand: Level): Level {
  return (cursor) => {
    let left = operand(cursor);
    // `and when terminated` belongs to the output clause.
    for (let found; !cursor.sees('and', 'when') && (found = cursor.takeOneOf(operators));) {
      cursor.countOperator();
      left = binary(found.key, found.at, left, operand(cursor));
    }
    return left;
  };
}

// From the tightest to the loosest. Unlike in C, `&` and `|` are looser than `not`.
const parseProduct = leftToRight(['*', '/', '%'], (cursor) => parseOperand(cursor));
const parseSum = leftToRight(['+', '-'], parseProduct);
const parseConcatenation = leftToRight(['||'], parseSum);
const parseBitwise = leftToRight(['&', '|', '^'], parseNot);
const parseAnd = leftToRight(['and'], parseBitwise);
const parseOr = leftToRight(['or'], parseAnd);

function parseNot(cursor: Cursor): Expression {
  const operatorAt = cursor.take('not');
  const operand = parseEquality(cursor);
  return operatorAt ? { kind: 'not', operand, operatorAt, ...cursor.from(operatorAt.start) } : operand;
}

function parseEquality(cursor: Cursor): Expression {
  let left = parseRelation(cursor);
  for (let found; (found = cursor.takeOneOf(['=', '!=', '<>', 'is']));) {
    cursor.countOperator();
    if (found.key === 'is') {
      const operator = cursor.take('not') ? 'is not' : 'is';
      left = binary(operator, cursor.from(found.at.start), left, parseRelation(cursor));
    } else left = parseComparison(cursor, left, found.key === '=' ? '=' : '!=', found.at, parseRelation);
  }
  return left;
}

const TESTS = ['in', 'between', 'like', 'regexp'];

function parseRelation(cursor: Cursor): Expression {
  let left = parseConcatenation(cursor);
  if (TESTS.includes(cursor.peek(cursor.sees('not') ? 1 : 0).key)) return parseTest(cursor, left);
  for (let found; (found = cursor.takeOneOf(['<', '<=', '>', '>=']));) {
    cursor.countOperator();
    left = parseComparison(cursor, left, found.key, found.at, parseConcatenation);
  }
  return left;
}

function parseComparison(
  cursor: Cursor,
  operand: Expression,
  operator: Comparison,
  operatorAt: Span,
  right: Level,
): Expression {
  const found = cursor.takeOneOf(['any', 'some', 'all']);
  if (!found) return binary(operator, operatorAt, operand, right(cursor));
  if (cursor.sees('(', ')')) throw cursor.expected('a list of values or a subquery');
  const among = cursor.sees('(', 'select') ? parseSubquery(cursor) : cursor.parenthesized(parseExpression);
  const quantifier = found.key === 'all' ? 'all' : 'any';
  const span = cursor.from(operand.start);
  return {
    kind: 'quantified',
    operator,
    quantifier,
    operand,
    among,
    operatorAt,
    quantifierAt: found.at,
    ...span,
  };
}

function parseTest(cursor: Cursor, operand: Expression): Expression {
  const { start } = cursor;
  const negated = cursor.take('not') !== undefined;
  const { key } = cursor.next();
  const test = { negated, operand, operatorAt: cursor.from(start) };
  const span = (): Span => cursor.from(operand.start);

  if (key === 'like' || key === 'regexp') {
    const pattern = parseConcatenation(cursor);
    const escaped = key === 'like' && cursor.take('escape');
    if (escaped && cursor.peek().kind !== 'string') throw cursor.expected('a character in quotes');
    return { kind: key, ...test, pattern, escape: escaped ? parseLiteral(cursor) : undefined, ...span() };
  }
  if (key === 'between') {
    const low = parseConcatenation(cursor);
    cursor.expect('and');
    const high = parseConcatenation(cursor);
    return { kind: 'range', spelling: key, ...test, low, high, lowClosed: true, highClosed: true, ...span() };
  }
  if (cursor.sees('(', 'select')) return { kind: 'in', ...test, among: parseSubquery(cursor), ...span() };

  const lowClosed = bracket(cursor, '(', '[');
  const among = cursor.list(parseExpression);
  const high = among.length === 1 && cursor.take(':') ? parseExpression(cursor) : undefined;
  const highClosed = bracket(cursor, ')', ']');
  if (!high) return { kind: 'in', ...test, among, ...span() };
  const low = among[0] as Expression;
  return { kind: 'range', spelling: 'in', ...test, low, high, lowClosed, highClosed, ...span() };
}

/** Takes one of the two, and says whether it was the square one. */
function bracket(cursor: Cursor, round: string, square: string): boolean {
  const found = cursor.takeOneOf([round, square]);
  if (!found) throw cursor.expected(`"${round}" or "${square}"`);
  return found.key === square;
}
