// Java's regular expressions, on an engine whose time is linear in the text, so that no pattern stalls the host.
import type { RE2JS } from 're2js';
import { messageOf } from '../../../../base/input/input-error';
import { CompileError, EvaluationError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Typed } from '../scope';
import { shown } from '../values';

const MAX_PATTERN_LENGTH = 2000;
const MAX_PROGRAM_SIZE = 5000;

/** Java's classes that RE2 spells otherwise, as they stand inside brackets. */
const CLASSES = new Map([
  ...'Lower Upper ASCII Alpha Digit Alnum Punct Graph Print Blank Cntrl XDigit Space'
    .split(' ')
    .flatMap((name): [string, string][] => [
      [`\\p{${name}}`, `[:${name.toLowerCase()}:]`],
      [`\\P{${name}}`, `[:^${name.toLowerCase()}:]`],
    ]),
  ['\\h', ' \\t\\xA0\\x{1680}\\x{180e}\\x{2000}-\\x{200a}\\x{202f}\\x{205f}\\x{3000}'],
  ['\\v', '\\n-\\r\\x85\\x{2028}\\x{2029}'],
  ['\\s', '[:space:]'],
  ['\\S', '[:^space:]'],
]);

const TOKEN = /\\Q.*?(?:\\E|$)|\\u[\da-f]{4}|\\[pP]\{\w*\}|\\.|\(\?<?[=!>]|\[\^?\]?|&&|./gisu;

function translated(pattern: string): string {
  const dotMatchesAll = /\(\?[a-z]*s/.test(pattern);
  let inClass = false;
  return pattern.replace(TOKEN, (token) => {
    const members = CLASSES.get(token);
    if (members) return inClass ? members : `[${members}]`;
    if (/^\\u./.test(token)) return `\\x{${token.slice(2)}}`;
    if (/^\\[1-9k]/.test(token)) throw new Error('back references are not supported');
    if (inClass) {
      if (token.startsWith('[') || token === '&&') throw new Error('a class inside a class is not supported');
      inClass = token !== ']';
      return token;
    }
    if (token.startsWith('(?')) throw new Error('lookahead, lookbehind and atomic groups are not supported');
    inClass = token.startsWith('[');
    return token === '.' && !dotMatchesAll ? '[^\\n\\r\\x85\\x{2028}\\x{2029}]' : token;
  });
}

function compileRegex(pattern: string): RE2JS {
  if (pattern.length > MAX_PATTERN_LENGTH)
    throw new Error(`it is longer than ${MAX_PATTERN_LENGTH} characters`);
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- few modules need it
  const engine = require('re2js') as { RE2JS: typeof RE2JS };
  const regex = engine.RE2JS.compile(translated(pattern));
  if (regex.programSize() > MAX_PROGRAM_SIZE) throw new Error('it repeats too much');
  return regex;
}

/** Compiles the values of `pattern`, remembering the last. A constant one is checked at once. */
export function regexCompiler(pattern: Typed, at: Span): (text: string) => RE2JS {
  let last: { text: string; regex: RE2JS } | undefined;
  const compile = (text: string, Failure: new (message: string, at: Span) => Error): RE2JS => {
    try {
      if (last?.text !== text) last = { text, regex: compileRegex(text) };
      return last.regex;
    } catch (thrown) {
      throw new Failure(`the regular expression ${shown(text)} cannot be used: ${messageOf(thrown)}`, at);
    }
  };
  const fixed = pattern.constant ? pattern.evaluate([]) : null;
  if (typeof fixed === 'string') compile(fixed, CompileError);
  return (text) => compile(text, EvaluationError);
}
