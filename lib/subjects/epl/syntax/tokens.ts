import { CompileError } from '../errors';
import type { Span } from '../../../base/text/splice';
import { KEYWORDS } from './words';

export interface Token extends Span {
  kind: 'identifier' | 'keyword' | 'ticked' | 'number' | 'string' | 'symbol' | 'end';
  /** As written. */
  text: string;
  /** What the parser matches: a word in lower case, or a symbol. Empty for the rest. */
  key: string;
}

const SPACE = /\s+|\/\/[^\n\r]*/y;
const WORD = /(?:every-distinct|retain-union|retain-intersection|event-precedence)\b|[a-z_$][\w$]*/iy;
const NUMBER = /0x[\da-f]+|(?:\d+\.\d*|\.\d+)(?:e[+-]?\d+)?[fd]?|\d+(?:e[+-]?\d+[fd]?|[fdl])?/iy;
const SYMBOL = /-\[|->|=>|<>|[!<>=]=|\|\||&&|--|\+\+|[-+*/%&|^=<>?()[\]{}:,;.@#\\!]/y;

/** Habits from other languages. */
const ADVICE = new Map([
  ['==', 'EPL compares with "=", not "=="'],
  ['&&', 'EPL has "and", not "&&"'],
  ['!', 'EPL has "not", not "!"'],
  ['--', 'EPL has no "--": a comment starts with //'],
  ['++', 'EPL has no "++"'],
]);

export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let start = 0;
  const match = (shape: RegExp): string | undefined => {
    shape.lastIndex = start;
    return shape.exec(text)?.[0];
  };
  const add = (kind: Token['kind'], written: string, key = ''): void => {
    tokens.push({ kind, text: written, key, start, end: (start += written.length) });
  };

  while (start < text.length) {
    const first = text.charAt(start);
    let found: string | undefined;
    if ((found = match(SPACE))) start += found.length;
    else if ((found = match(WORD))) {
      const key = found.toLowerCase();
      add(KEYWORDS.has(key) ? 'keyword' : 'identifier', found, key);
    } else if (text.startsWith('/*', start)) start = endOfComment(text, start);
    else if ('\'"`'.includes(first)) add(first === '`' ? 'ticked' : 'string', quoted(text, start));
    else if ((found = match(NUMBER))) {
      add('number', found);
      // Else 1_000 would be the number 1 in a column called _000.
      if (text[start] === '_')
        throw new CompileError('write this number without "_"', { start, end: start + 1 });
    } else if ((found = match(SYMBOL))) {
      const advice = ADVICE.get(found);
      if (advice) throw new CompileError(advice, { start, end: start + found.length });
      add('symbol', found, found);
    } else throw strayCharacter(text, start);
  }
  // An error at the end points just past the last word, and not at a blank line below it.
  const end = tokens.at(-1)?.end ?? 0;
  tokens.push({ kind: 'end', text: '', key: '', start: end, end });
  return tokens;
}

function endOfComment(text: string, start: number): number {
  const close = text.indexOf('*/', start + 2);
  if (close < 0) throw new CompileError('this comment is never closed with */', { start, end: start + 2 });
  return close + 2;
}

function quoted(text: string, start: number): string {
  const quote = text.charAt(start);
  for (let at = start + 1; at < text.length; at++) {
    if (text[at] === quote) return text.slice(start, at + 1);
    if (text[at] === '\\') at++;
  }
  throw new CompileError(`this ${quote} is never closed`, { start, end: start + 1 });
}

function strayCharacter(text: string, start: number): CompileError {
  const character = String.fromCodePoint(text.codePointAt(start) ?? 0);
  let advice = '';
  if (/[‘’“”]/.test(character)) advice = ': use straight quotes';
  else if (/\p{L}/u.test(character)) advice = ': put a name with such letters in `backticks`';
  return new CompileError(`unexpected character ${JSON.stringify(character)}${advice}`, {
    start,
    end: start + character.length,
  });
}
