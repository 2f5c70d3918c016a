import { CompileError, unsupported } from '../../errors';
import type { Cursor } from './cursor';
import type { Span } from '../../../../base/text/splice';
import type { Expression, Name } from '../expression-tree';
import { parseArgument, parseBounds } from './argument';
import { parseExpression } from './expression';
import { parseLiteral } from './literal';
import { parseColumns } from './select';
import type { Contained, Filter, Pattern } from '../pattern-tree';

export function parseFilter(cursor: Cursor): Filter {
  const type = cursor.dottedName('an event type');
  const conditions = cursor.sees('(') ? cursor.parenthesized(parseExpression) : [];
  return { type, conditions, contained: parseContained(cursor), ...cursor.from(type.start) };
}

const MAX_CONTAINED = 16;

export function parseContained(cursor: Cursor): Contained[] | undefined {
  const levels: Contained[] = [];
  for (let at; (at = cursor.take('['));) {
    if (levels.length === MAX_CONTAINED)
      throw new CompileError(`events may be contained at most ${MAX_CONTAINED} deep`, at);
    const columns = cursor.take('select') ? parseColumns(cursor) : [];
    if (columns.length > 0) cursor.expect('from');
    const [source, eventType] = [parseExpression(cursor), parseTypeAnnotation(cursor)];
    const alias = cursor.take('as') && cursor.name('a name');
    const where = cursor.take('where') && parseExpression(cursor);
    cursor.expect(']');
    levels.push({ columns, source, eventType, alias, where, ...cursor.from(at.start) });
  }
  return levels.length > 0 ? levels : undefined;
}

/** `@type(Reading)`. */
export function parseTypeAnnotation(cursor: Cursor): Name | undefined {
  if (!cursor.take('@')) return undefined;
  cursor.expect('type', '(');
  const name = cursor.peek().kind === 'string' ? unquoted(cursor.word()) : cursor.name('an event type');
  cursor.expect(')');
  return name;
}

const unquoted = (name: Name): Name => ({ ...name, text: name.text.slice(1, -1) });

function parseConsume(cursor: Cursor): { level: number; at: Span } | undefined {
  const { start } = cursor;
  if (!cursor.take('@')) return undefined;
  cursor.expect('consume');
  if (!cursor.take('(')) return { level: 1, at: cursor.from(start) };
  const level = parseLiteral(cursor);
  if (level?.kind !== 'literal' || typeof level.value !== 'number') throw cursor.expected('a number');
  cursor.expect(')');
  return { level: Math.trunc(level.value), at: cursor.from(start) };
}

/** `pattern [ … ]`. */
export function parsePatternClause(cursor: Cursor): Pattern {
  cursor.expect('pattern');
  if (cursor.take('@')) throw unsupported(`@${cursor.peek().text} on a pattern`, cursor.peek());
  cursor.expect('[');
  const pattern = cursor.nested(parseFollowedBy);
  if (!cursor.take(']')) throw cursor.expected('"->", "and", "or" or the "]" that ends the pattern');
  return pattern;
}

function parseFollowedBy(cursor: Cursor): Pattern {
  const first = parseOr(cursor);
  const operands = [first];
  const operatorsAt: Span[] = [];
  const limits: (Expression | undefined)[] = [];
  for (let arrow; (arrow = cursor.takeOneOf(['->', '-[']));) {
    cursor.countOperator();
    limits.push(arrow.key === '-[' ? parseExpression(cursor) : undefined);
    if (arrow.key === '-[') cursor.expect(']', '>');
    operatorsAt.push(cursor.from(arrow.at.start));
    operands.push(parseOr(cursor));
  }
  if (operands.length === 1) return first;
  return { kind: 'followed-by', operands, operatorsAt, limits, ...cursor.from(first.start) };
}

function joinedBy(kind: 'and' | 'or', operand: (cursor: Cursor) => Pattern): (cursor: Cursor) => Pattern {
  return (cursor) => {
    const first = operand(cursor);
    const operands = [first];
    const operatorsAt: Span[] = [];
    for (let at; (at = cursor.take(kind));) {
      cursor.countOperator();
      operatorsAt.push(at);
      operands.push(operand(cursor));
    }
    return operands.length === 1 ? first : { kind, operands, operatorsAt, ...cursor.from(first.start) };
  };
}

const parseOr = joinedBy('or', joinedBy('and', parseUntil));

function parseUntil(cursor: Cursor): Pattern {
  const { start } = cursor;
  const bounds = parseBounds(cursor, '[', ':', ']');
  const body = parseQualified(cursor);
  const until = cursor.take('until') && parseQualified(cursor);
  return bounds || until ? { kind: 'repeat', body, ...bounds, until, ...cursor.from(start) } : body;
}

function parseQualified(cursor: Cursor): Pattern {
  const found = cursor.takeOneOf(['every', 'not', 'every-distinct']);
  if (!found) return parseGuarded(cursor);
  const { key: kind, at: operatorAt } = found;
  const keys = kind === 'every-distinct' ? cursor.parenthesized(parseArgument) : [];
  const { start } = cursor;
  const bounds = parseBounds(cursor, '[', ':', ']');
  let body = parseGuarded(cursor);
  if (bounds) body = { kind: 'repeat', body, ...bounds, ...cursor.from(start) };
  const span = cursor.from(operatorAt.start);
  return kind === 'every-distinct'
    ? { kind, keys, body, operatorAt, ...span }
    : { kind, body, operatorAt, ...span };
}

function parseGuarded(cursor: Cursor): Pattern {
  const body = parseAtom(cursor);
  if (cursor.take('where')) {
    if (cursor.peek(1).key !== ':') {
      throw cursor.expected(
        'timer:within(…)',
        ': a condition on an event goes in parentheses after its type',
      );
    }
    return { kind: 'guard', body, ...parseTimer(cursor), ...cursor.from(body.start) };
  }
  if (!cursor.take('while')) return body;
  cursor.expect('(');
  const condition = parseExpression(cursor);
  cursor.expect(')');
  return { kind: 'while', body, condition, ...cursor.from(body.start) };
}

function parseAtom(cursor: Cursor): Pattern {
  const { start } = cursor;
  if (cursor.take('(')) {
    const inner = cursor.nested(parseFollowedBy);
    cursor.expect(')');
    return { kind: 'parentheses', inner, ...cursor.from(start) };
  }
  if (cursor.peek(1).key === ':') return { kind: 'observer', ...parseTimer(cursor), ...cursor.from(start) };
  const tag = cursor.peek(1).key === '=' ? cursor.name('a tag') : undefined;
  if (tag) cursor.next();
  const filter = parseFilter(cursor);
  return { kind: 'filter', tag, filter, consume: parseConsume(cursor), ...cursor.from(start) };
}

function parseTimer(cursor: Cursor): { name: Name; args: Expression[] } {
  const namespace = cursor.name('timer');
  if (namespace.text.toLowerCase() !== 'timer')
    throw unsupported(`the plug-in "${namespace.text}:"`, namespace);
  cursor.expect(':');
  const name = cursor.softName('the name of a timer');
  return { name, args: cursor.parenthesized(parseArgument) };
}
