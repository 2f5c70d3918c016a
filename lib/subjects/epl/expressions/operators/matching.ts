// `like` and `regexp`.
import { CompileError, EvaluationError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { ExpressionOf } from '../../syntax/expression-tree';
import { asString } from '../coercion';
import { compileExpression } from '../compile';
import { regexCompiler } from './regex';
import type { Scope, Typed } from '../scope';
import { BOOLEAN, combined, isNumeric, mapped, STRING } from '../typing';
import { textOf } from '../values';

const ANY_ONE = -1;
const ANY_MANY = -2;
const MAX_LIKE_LENGTH = 2000;

function parseLike(pattern: string, escape: string, at: Span): number[] {
  if (pattern.length > MAX_LIKE_LENGTH) {
    throw new EvaluationError(`the pattern is longer than ${MAX_LIKE_LENGTH} characters`, at);
  }
  const codes: number[] = [];
  for (let index = 0; index < pattern.length; index += 1) {
    const character = pattern[index];
    if (character !== escape)
      codes.push(character === '_' ? ANY_ONE : character === '%' ? ANY_MANY : pattern.charCodeAt(index));
    else if (++index < pattern.length) codes.push(pattern.charCodeAt(index));
  }
  return codes;
}

/** Only the latest `%` is ever retried, so the time is at most the text's length times the pattern's. */
function isLike(text: string, codes: readonly number[]): boolean {
  let next = 0;
  let retryCode = -1;
  let retryAt = 0;
  for (let at = 0; at < text.length;) {
    const code = codes[next];
    if (code === ANY_MANY) {
      retryCode = ++next;
      retryAt = at;
    } else if (code === ANY_ONE || code === text.charCodeAt(at)) {
      next += 1;
      at += 1;
    } else if (retryCode === -1) return false;
    else {
      next = retryCode;
      at = ++retryAt;
    }
  }
  while (codes[next] === ANY_MANY) next += 1;
  return next === codes.length;
}

export function compileMatching(node: ExpressionOf<'like' | 'regexp'>, scope: Scope): Typed {
  const operand = compileExpression(node.operand, scope);
  const text = isNumeric(operand.type)
    ? mapped(STRING, operand, (value) => textOf(value, operand.type))
    : asString(operand, node.operand, scope);
  const pattern = asString(compileExpression(node.pattern, scope), node.pattern, scope);
  const { negated } = node;
  if (node.kind === 'regexp') {
    const regexOf = regexCompiler(pattern, node.pattern);
    return combined<string>(
      BOOLEAN,
      text,
      pattern,
      (value, source) => regexOf(source).matches(value) !== negated,
    );
  }
  let escape = '\\';
  if (node.escape) {
    const given = compileExpression(node.escape, scope);
    const value = given.constant ? given.evaluate([]) : null;
    if (typeof value !== 'string')
      throw new CompileError('the escape character must be a quoted text', node.escape);
    escape = value[0] ?? escape;
  }
  let last = { source: '', codes: [] as number[] };
  return combined<string>(BOOLEAN, text, pattern, (value, source) => {
    if (source !== last.source) last = { source, codes: parseLike(source, escape, node.pattern) };
    return isLike(value, last.codes) !== negated;
  });
}
