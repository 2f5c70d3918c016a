import { CompileError, unsupported } from '../../errors';
import type { Cursor } from './cursor';
import type { Call, Expression, ExpressionOf, Link, Name } from '../expression-tree';
import { parseArgument } from './argument';
import { parseExpression } from './expression';
import { parseLiteral, parseTypeName } from './literal';
import { parseSubquery } from './select';
import { printExpression } from '../print';
import { FUNCTION_KEYWORDS } from '../words';

/** What operators work on: a constant, a property, a call, an array, a subquery or something in parentheses. */
export function parseOperand(cursor: Cursor): Expression {
  const literal = parseLiteral(cursor);
  if (literal) return literal;
  const { start, key } = cursor.peek();
  const called = cursor.peek(1).key === '(';

  if (key === '-') return parseNegation(cursor);
  if (key === '(') return withLinks(cursor, parseParentheses(cursor));
  if (key === '{') return withLinks(cursor, parseArray(cursor));
  if (key === 'cast' && called) return withLinks(cursor, parseCast(cursor));
  if (key === 'instanceof' && called) return parseInstanceOf(cursor);
  if (cursor.sees('exists', '(', 'select')) {
    cursor.next();
    return { kind: 'exists', select: parseSubquery(cursor), ...cursor.from(start) };
  }
  if (key === 'current_timestamp' || (called && FUNCTION_KEYWORDS.has(key))) {
    return chainFrom(cursor, parseCall(cursor, cursor.word()));
  }
  if (cursor.seesSoftName()) return parseChain(cursor);

  if (key === 'case') throw new CompileError('here, "case … end" has to be in parentheses', cursor.peek());
  if (key === 'not') throw new CompileError('here, "not …" has to be in parentheses', cursor.peek());
  if (key === 'new') return parseNew(cursor);
  cursor.refuse('a substitution parameter', '?');
  throw cursor.expectedName('an expression');
}

function parseNegation(cursor: Cursor): Expression {
  const operatorAt = cursor.from(cursor.next().start);
  if (!cursor.seesSoftName()) {
    throw cursor.expected(
      'a number or a name after the minus sign',
      cursor.sees('(') ? ': write -1 * (…)' : '',
    );
  }
  return { kind: 'negate', operand: parseChain(cursor), operatorAt, ...cursor.from(operatorAt.start) };
}

function parseParentheses(cursor: Cursor): Expression {
  const { start } = cursor;
  if (cursor.sees('(', 'select'))
    return { kind: 'subquery', select: parseSubquery(cursor), ...cursor.from(start) };
  cursor.next();
  const inner = parseExpression(cursor);
  cursor.expect(')');
  return { kind: 'parentheses', inner, ...cursor.from(start) };
}

function parseArray(cursor: Cursor): ExpressionOf<'array'> {
  const { start } = cursor.next();
  if (cursor.peek(1).key === ':') throw unsupported('a JSON object', cursor.from(start));
  const items = cursor.sees('}') ? [] : cursor.list(parseExpression);
  cursor.expect('}');
  return { kind: 'array', items, ...cursor.from(start) };
}

function parseNew(cursor: Cursor): Expression {
  const { start } = cursor.next();
  if (cursor.take('{')) {
    const fields = cursor.list(() => {
      const chain = parseChain(cursor);
      const name = { text: printExpression(chain), start: chain.start, end: chain.end };
      return { name, value: cursor.take('=') ? parseExpression(cursor) : chain };
    });
    cursor.expect('}');
    return { kind: 'new', fields, ...cursor.from(start) };
  }
  const element = cursor.dottedName('"{" or a type');
  if (!cursor.take('[')) throw unsupported('making a Java object with "new"', cursor.from(start));
  const length = cursor.sees(']') ? undefined : parseExpression(cursor);
  cursor.expect(']');
  cursor.refuse('"new" with two dimensions', '[');
  const type = { name: element.text, dimensions: 1, ...cursor.from(element.start) };
  if (length) return { kind: 'blank-array', type, length, ...cursor.from(start) };
  if (!cursor.sees('{')) throw cursor.expected('"{" and the items');
  return { ...parseArray(cursor), type, ...cursor.from(start) };
}

function parseCast(cursor: Cursor): Expression {
  const { start } = cursor.next();
  cursor.expect('(');
  const operand = parseExpression(cursor);
  if (!cursor.takeOneOf([',', 'as'])) throw cursor.expected('"," or "as", and a type');
  const type = parseTypeName(cursor);
  cursor.refuse('a cast with a date format', ',');
  cursor.expect(')');
  return { kind: 'cast', operand, type, ...cursor.from(start) };
}

function parseInstanceOf(cursor: Cursor): Expression {
  const { start } = cursor.next();
  cursor.expect('(');
  const operand = parseExpression(cursor);
  cursor.expect(',');
  const types = cursor.list(parseTypeName);
  cursor.expect(')');
  return { kind: 'instanceof', operand, types, ...cursor.from(start) };
}

/** `a.b[0].size()`. */
export function parseChain(cursor: Cursor): Expression {
  return chainFrom(cursor, parseMember(cursor));
}

function chainFrom(cursor: Cursor, first: Link): Expression {
  return { kind: 'chain', links: [first, ...parseLinks(cursor)], ...cursor.from(first.start) };
}

function withLinks(cursor: Cursor, root: Expression): Expression {
  const links = parseLinks(cursor);
  return links.length === 0 ? root : { kind: 'chain', root, links, ...cursor.from(root.start) };
}

function parseLinks(cursor: Cursor): Link[] {
  const links: Link[] = [];
  for (let found; (found = cursor.takeOneOf(['.', '[']));) {
    cursor.countOperator();
    if (found.key === '.') links.push(parseMember(cursor));
    else {
      const items = cursor.list(parseExpression);
      const index: Expression =
        items.length > 1 ? { kind: 'tuple', items, ...cursor.from(found.at.end) } : (items[0] as Expression);
      cursor.expect(']');
      links.push({
        kind: 'index',
        index,
        dynamic: cursor.take('?') !== undefined,
        ...cursor.from(found.at.start),
      });
    }
  }
  return links;
}

function parseMember(cursor: Cursor): Link {
  const name = cursor.softName('a property');
  while (cursor.take('\\', '.')) {
    name.text += `.${cursor.softName('the rest of the name').text}`;
    name.end = cursor.from(name.start).end;
  }
  if (cursor.sees('(')) {
    const call = parseCall(cursor, name);
    cursor.refuse('a dynamic mapped property', '?');
    return call;
  }
  return { kind: 'property', name, dynamic: cursor.take('?') !== undefined, ...cursor.from(name.start) };
}

export function parseCall(cursor: Cursor, name: Name): Call {
  let distinct = false;
  let args: Expression[] = [];
  if (cursor.take('(')) {
    distinct = cursor.takeOneOf(['all', 'distinct'])?.key === 'distinct';
    if (distinct || !cursor.sees(')')) args = cursor.list(parseArgument);
    if (!cursor.take(')')) throw cursor.expected('"," or ")"');
  }
  return { kind: 'call', name, distinct, args, ...cursor.from(name.start) };
}
