import { CompileError } from '../../errors';
import type { Cursor } from './cursor';
import type { Expression, ExpressionOf, Name } from '../expression-tree';
import { parseExpression } from './expression';
import { numberAhead, parseLiteral } from './literal';
import { chainOf } from '../walk';
import { UNIT_ORDER, UNITS } from '../words';

/** An argument of a function, a window or a timer. These may be more than expressions: `5 sec`, `*`, `x => x > 1`. */
export function parseArgument(cursor: Cursor): Expression {
  const { start } = cursor;
  const parameters = parseParameters(cursor);
  if (parameters) return { kind: 'lambda', parameters, body: parseExpression(cursor), ...cursor.from(start) };
  if (cursor.peek().kind === 'identifier' && cursor.peek(1).key === ':') {
    const name = cursor.word();
    cursor.next();
    const value = seesPeriod(cursor)
      ? parsePeriod(cursor)
      : qualified(cursor, parseExpressionOrTuple(cursor));
    return { kind: 'named', name, value, ...cursor.from(start) };
  }
  if (seesPeriod(cursor)) return parsePeriod(cursor);
  return parseSchedulePart(cursor) ?? parseWildcard(cursor) ?? qualified(cursor, parseExpression(cursor));
}

/** `x =>` or `(x, i) =>`, if that comes next. */
export function parseParameters(cursor: Cursor): Name[] | undefined {
  if (!seesLambda(cursor)) return undefined;
  const parameters = cursor.sees('(') ? cursor.parenthesized(() => cursor.word()) : [cursor.word()];
  cursor.next();
  return parameters;
}

export function parseExpressionOrTuple(cursor: Cursor): Expression {
  const { start } = cursor;
  if (!seesTuple(cursor)) return parseExpression(cursor);
  return { kind: 'tuple', items: cursor.parenthesized(parseExpression), ...cursor.from(start) };
}

/** Whether the parentheses ahead are empty, or have a comma of their own. */
function seesTuple(cursor: Cursor): boolean {
  if (!cursor.sees('(') || cursor.sees('(', 'select')) return false;
  for (let ahead = 1, depth = 1; depth > 0 && cursor.peek(ahead).kind !== 'end'; ahead++) {
    const { key } = cursor.peek(ahead);
    if (depth === 1 && (key === ',' || (key === ')' && ahead === 1))) return true;
    depth += Number(['(', '[', '{'].includes(key)) - Number([')', ']', '}'].includes(key));
  }
  return false;
}

function seesLambda(cursor: Cursor): boolean {
  let ahead = 1;
  if (cursor.sees('(')) {
    while (cursor.seesSoftName(ahead) && cursor.peek(ahead + 1).key === ',') ahead += 2;
    if (!cursor.seesSoftName(ahead) || cursor.peek(ahead + 1).key !== ')') return false;
    ahead += 2;
  } else if (!cursor.seesSoftName()) return false;
  return ['=>', '->'].includes(cursor.peek(ahead).key);
}

/** `*` or `s.*`. */
export function parseWildcard(cursor: Cursor): Expression | undefined {
  const { start } = cursor;
  if (cursor.take('*')) return { kind: 'wildcard', ...cursor.from(start) };
  if (!cursor.seesName() || cursor.peek(1).key !== '.' || cursor.peek(2).key !== '*') return undefined;
  const stream = cursor.word();
  cursor.expect('.', '*');
  return { kind: 'wildcard', stream, ...cursor.from(start) };
}

function qualified(cursor: Cursor, operand: Expression): Expression {
  const direction = cursor.takeOneOf(['asc', 'desc']);
  if (direction)
    return { kind: 'sorted', operand, descending: direction.key === 'desc', ...cursor.from(operand.start) };
  const rule = cursor.takeOneOf(['last', 'weekday']);
  if (rule) return { kind: 'cron-day', rule: rule.key, day: operand, ...cursor.from(operand.start) };
  const unit = UNITS.get(cursor.peek().key);
  if (!unit) return operand;
  const unitAt = cursor.from(cursor.next().start);
  if (unit !== 'second') throw new CompileError('a computed length of time has to be in seconds', unitAt);
  return { kind: 'period', parts: [{ amount: operand, unit, unitAt }], ...cursor.from(operand.start) };
}

/** How many tokens the number or the variable ahead has; 0 if there is neither. */
function amountAhead(cursor: Cursor): number {
  return cursor.peek().kind === 'identifier' ? 1 : numberAhead(cursor);
}

/** A number or a variable. */
export function parseAmount(cursor: Cursor): Expression {
  if (!amountAhead(cursor)) throw cursor.expected('a number');
  const literal = parseLiteral(cursor);
  if (literal) return literal;
  return chainOf(cursor.word());
}

export function seesPeriod(cursor: Cursor): boolean {
  const length = amountAhead(cursor);
  return length > 0 && UNITS.has(cursor.peek(length).key);
}

/** `1 hour 30 min`. */
export function parsePeriod(cursor: Cursor): Expression {
  const { start } = cursor;
  const parts: ExpressionOf<'period'>['parts'] = [];
  do {
    const amount = parseAmount(cursor);
    const unit = UNITS.get(cursor.peek().key);
    if (!unit) throw cursor.expected('a unit of time, such as msec, sec, min, hours or days');
    const unitAt = cursor.from(cursor.next().start);
    const before = parts.at(-1);
    if (before && UNIT_ORDER.indexOf(before.unit) >= UNIT_ORDER.indexOf(unit)) {
      throw new CompileError('a length of time names each unit once, the largest first', unitAt);
    }
    parts.push({ amount, unit, unitAt });
  } while (seesPeriod(cursor));
  return { kind: 'period', parts, ...cursor.from(start) };
}

/** `[1:3]` or `{1,3}`, of which one bound may be left out. A lone expression is both. */
export function parseBounds(
  cursor: Cursor,
  open: string,
  between: string,
  close: string,
): { low?: Expression; high?: Expression } | undefined {
  if (!cursor.take(open)) return undefined;
  const low = cursor.sees(between) ? undefined : parseExpression(cursor);
  let high = low;
  if (cursor.take(between)) high = low && cursor.sees(close) ? undefined : parseExpression(cursor);
  cursor.expect(close);
  return { low, high };
}

function parseSchedulePart(cursor: Cursor): Expression | undefined {
  const { start } = cursor;
  if (cursor.take('[')) {
    const items = cursor.list(() => parseStepOrRange(cursor) ?? parseAmount(cursor));
    cursor.expect(']');
    return { kind: 'cron-list', items, ...cursor.from(start) };
  }
  // `5s`, `5 mins` and `5 ms` are common slips.
  const length = numberAhead(cursor);
  if (length > 0 && cursor.peek(length).kind === 'identifier') return parsePeriod(cursor);
  return parseStepOrRange(cursor);
}

function parseStepOrRange(cursor: Cursor): Expression | undefined {
  const { start } = cursor;
  if (cursor.take('*', '/')) return { kind: 'cron-step', step: parseAmount(cursor), ...cursor.from(start) };
  if (amountAhead(cursor) !== 1 || cursor.peek(1).key !== ':') return undefined;
  const low = parseAmount(cursor);
  cursor.next();
  return { kind: 'cron-range', low, high: parseAmount(cursor), ...cursor.from(start) };
}
