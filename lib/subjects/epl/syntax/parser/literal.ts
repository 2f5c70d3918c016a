import { CompileError } from '../../errors';
import type { Cursor } from './cursor';
import type { Span } from '../../../../base/text/splice';
import type { Expression, Literal, TypeName } from '../expression-tree';
import type { Token } from '../tokens';

const MAX_INT = 2n ** 31n - 1n;
const MAX_LONG = 2n ** 63n - 1n;

/** How many tokens the number ahead has, with its sign; 0 if there is none. */
export function numberAhead(cursor: Cursor): number {
  if (cursor.peek().kind === 'number') return 1;
  return (cursor.sees('-') || cursor.sees('+')) && cursor.peek(1).kind === 'number' ? 2 : 0;
}

export function parseLiteral(cursor: Cursor): Expression | undefined {
  const { start, kind, key } = cursor.peek();
  let literal: Literal;
  if (numberAhead(cursor)) {
    const negative = cursor.takeOneOf(['-', '+'])?.key === '-';
    literal = numberOf(cursor.next(), negative);
  } else if (kind === 'string') literal = { type: 'string', value: unescaped(cursor.next()) };
  else if (cursor.takeOneOf(['true', 'false'])) literal = { type: 'boolean', value: key === 'true' };
  else if (cursor.take('null')) literal = { type: 'null', value: null };
  else return undefined;
  return { kind: 'literal', ...literal, ...cursor.from(start) };
}

function numberOf(token: Token, negative: boolean): Literal {
  const text = token.text.toLowerCase();
  if (!text.startsWith('0x') && /[.efd]/.test(text)) {
    const value = negative ? -parseFloat(text) : parseFloat(text);
    return text.endsWith('f') ? { type: 'float', value: Math.fround(value) } : { type: 'double', value };
  }
  const size = text.length > 100 ? MAX_LONG + 1n : BigInt(text.replace('l', ''));
  if (size > MAX_LONG) throw new CompileError('this number is too large for a long', token);
  const value = negative ? -size : size;
  if (size <= MAX_INT && !text.endsWith('l')) return { type: 'int', value: Number(value) };
  return { type: 'long', value: size <= Number.MAX_SAFE_INTEGER ? Number(value) : value };
}

/** In Esper a backslash only quotes the next character, so `\n` is the letter n. `\u000a` is a line break. */
function unescaped(token: Span & { text: string }): string {
  return token.text
    .slice(1, -1)
    .replace(/\\(u[\da-fA-F]{4}|[^])/g, (_all, escape: string, offset: number) => {
      if (escape.length > 1) return String.fromCharCode(parseInt(escape.slice(1), 16));
      if (escape !== 'u') return escape;
      const start = token.start + 1 + offset;
      throw new CompileError('\\u needs four hexadecimal digits', { start, end: start + 2 });
    });
}

export function parseTypeName(cursor: Cursor): TypeName {
  const { start, text: name } = cursor.dottedName('a type');
  let parameters: TypeName[] | undefined;
  if (cursor.take('<')) {
    parameters = cursor.list(() => cursor.nested(parseTypeName));
    cursor.expect('>');
  }
  let dimensions = 0;
  while (cursor.take('[')) {
    cursor.take('primitive');
    cursor.expect(']');
    if (++dimensions > 2) throw new CompileError('an array has one or two dimensions', cursor.from(start));
  }
  return { name, dimensions, ...(parameters && { parameters }), ...cursor.from(start) };
}
