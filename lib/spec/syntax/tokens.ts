import { positionAt, type Position, positionsIn } from '../../base/text/position';
import { LIMITS } from '../limits';
import type { Report } from '../report';

export interface Token {
  /** `fixed` is a symbol or a reserved word. */
  kind: 'lower' | 'upper' | 'number' | 'duration' | 'string' | 'fixed' | 'end';
  text: string;
  at: Position;
}

export const RESERVED = new Set('matches not with let var if else empty all true false null _'.split(' '));
const ESCAPES: Record<string, string> = { t: '\t', r: '\r', n: '\n', "'": "'", '\\': '\\' };

const TOKEN = new RegExp(
  [
    /(?<gap>\s+|\/\/[^\r\n]*)/,
    /(?<word>[A-Za-z_]\w*)/,
    /(?<duration>(?:\d+(?:\.\d+)? ?(?:ms|milliseconds?|s|secs?|seconds?|m|mins?|minutes?|h|hours?|d|days?))+\b)/,
    /(?<number>\d+(?:\.\d+)?)/,
    /(?<string>'(?:[^'\\\r\n]|\\.)*')/,
    /\.\.\.|\\\/|\/\\|>>|[<>=!]=|&&|\|\||\/(?!\*)|[(){}[\]<>,;:=|*+?!^%-]/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'y',
);

const ADVICE: [start: RegExp, advice: string][] = [
  [/^"/, 'strings take single quotes: write \'text\', not "text"'],
  [/^[‘’“”`]/, "strings take straight single quotes, as in 'text'"],
  [/^'/, 'the string has no closing quote on this line'],
  [/^(\/\*|#)/, 'a comment starts with // and runs to the end of the line'],
  [/^\.\d/, 'a number needs a digit before its point, as in 0.5'],
  [/^\./, 'there is no access to fields with a dot; nest the pattern, as in {payload:{value:v}}'],
  [/^&/, 'write && between conditions, and /\\ between expressions'],
  [/^\\/, 'write \\/ for a union, and /\\ for an intersection'],
  [/^[\0\ufffd]/, 'this is not UTF-8 text; save the file as UTF-8'],
];

export function tokenize(text: string, report: Report): Token[] {
  if (text.length > LIMITS.characters) {
    const reason = `the specification is longer than the limit of ${LIMITS.characters} characters`;
    throw report.error(reason, positionAt(text, LIMITS.characters));
  }
  const tokens: Token[] = [];
  const positionOf = positionsIn(text, /\r\n?|\n/g);
  for (let offset = 0; offset < text.length; offset = TOKEN.lastIndex) {
    const at = positionOf(offset);
    TOKEN.lastIndex = offset;
    const match = TOKEN.exec(text);
    if (!match) throw report.error(adviceOn(text.slice(offset, offset + 2)), at);
    const groups = match.groups ?? {};
    if (groups.gap === undefined)
      tokens.push({ kind: kindOf(match[0], groups), text: interned(match[0]), at });
  }
  const last = tokens.at(-1);
  return [...tokens, { kind: 'end', text: '', at: last ? endOf(last) : { line: 1, column: 1 } }];
}

export function endOf({ at, text }: Token): Position {
  return { line: at.line, column: at.column + text.length };
}

export function stringValue({ text, at }: Token, report: Report): string {
  const value = text.slice(1, -1).replace(/\\(.)/g, (escape, letter: string, offset: number) => {
    const character = ESCAPES[letter];
    if (character !== undefined) return character;
    const reason = `${escape} is not an escape; there are \\t, \\r, \\n, \\' and \\\\`;
    throw report.error(reason, { line: at.line, column: at.column + 1 + offset });
  });
  return interned(value);
}

/** V8 compares a string that has been a property's name by its address, and matching is mostly such comparisons. */
function interned(text: string): string {
  return Object.keys({ [text]: 0 })[0] as string;
}

function kindOf(text: string, groups: Record<string, string | undefined>): Token['kind'] {
  if (groups.duration !== undefined) return 'duration';
  if (groups.number !== undefined) return 'number';
  if (groups.string !== undefined) return 'string';
  if (RESERVED.has(text)) return 'fixed';
  if (/^[a-z]/.test(text)) return 'lower';
  return /^[A-Z]/.test(text) ? 'upper' : 'fixed';
}

function adviceOn(text: string): string {
  const advice = ADVICE.find(([start]) => start.test(text))?.[1];
  return advice ?? `the character ${JSON.stringify([...text][0])} can stand only inside a quoted string`;
}
