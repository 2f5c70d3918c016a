// Edits are found among tokens: the parser's tree does not say where each part starts, and leaves some out.
import type { Splice } from '../../../../base/text/splice';
import { patternEdits } from '../../analysis/mutations/regex';
import { neighbours, opposites, OTHER_TEXT } from '../../analysis/mutations/replacements';
import { OPERATORS } from '../../analysis/operators';
import { knownFunction } from './functions';
import { symbolOf } from './syntax';

interface Token {
  text: string;
  start: number;
  /** Whether a value ends just before it. That tells `*` from a wildcard, and `/` from a pattern. */
  followsValue: boolean;
}

const BLANK = /(?:\s|\/\*.*?\*\/)*/sy;
const PATTERN = /\/(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\])+\/[im]*/sy;
const TOKEN = new RegExp(
  [
    /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|`[^`]*`/,
    /\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/,
    /\.\.|:=|!=|<=|>=|\*\*|~>|\?:|\?\?/,
    /[^\s.[\]{}(),@#;:?+\-*/%|=<>^&!~]+|./,
  ]
    .map(({ source }) => source)
    .join('|'),
  'sy',
);

const LOGICAL = new Map(opposites(['and', 'or']));
/** A sign, or the direction of a sort. */
const PREFIX = new Map([['-', ['']], ...opposites(['<', '>'])]);
const BOOLEANS = new Map(opposites(['true', 'false']));

function endsValue({ text, followsValue }: Token): boolean {
  if (/^(\*\*?|%|and|or|in)$/.test(text)) return !followsValue;
  return /^[^.[{(,@#;:?+\-/|=<>^&!~]|^\/./.test(text);
}

function tokenize(expression: string): Token[] {
  const matchAt = (pattern: RegExp, offset: number): string | undefined => {
    pattern.lastIndex = offset;
    return pattern.exec(expression)?.[0];
  };
  const tokens: Token[] = [];
  for (let start = 0, followsValue = false; ;) {
    start += matchAt(BLANK, start)?.length ?? 0;
    const text: string | undefined =
      (followsValue ? undefined : matchAt(PATTERN, start)) ?? matchAt(TOKEN, start);
    if (text === undefined) return tokens;
    const token: Token = { text, start, followsValue };
    tokens.push(token);
    followsValue = endsValue(token);
    start += text.length;
  }
}

function literalReplacements(text: string, before = '', after = ''): string[] {
  if (/^\d/.test(text)) {
    return neighbours(Number(text))
      .filter((other) => other >= 0 || !['-', '['].includes(before))
      .map(String);
  }
  if (/^["']/.test(text)) {
    const isName = before === '.' || (after === ':' && ['{', ','].includes(before));
    return isName ? [] : [text.length === 2 ? `"${OTHER_TEXT}"` : '""'];
  }
  return BOOLEANS.get(text) ?? [];
}

function replacing({ text, start }: Token, replacements: string[]): Splice[] {
  return replacements.map((replacement) => ({ start, end: start + text.length, replacement }));
}

function literalEdits(token: Token, index: number, tokens: Token[]): Splice[] {
  return replacing(token, literalReplacements(token.text, tokens[index - 1]?.text, tokens[index + 1]?.text));
}

function otherOperators({ text, followsValue }: Token): string[] | undefined {
  const otherFunction = text.startsWith('$') && knownFunction(text.slice(1)).becomes;
  if (otherFunction) return [`$${otherFunction}`];
  if (!followsValue) return PREFIX.get(text);
  return (
    LOGICAL.get(text) ??
    OPERATORS.get(symbolOf(text) ?? '')?.becomes?.map((other) => other.replace('==', '='))
  );
}

/** Edits of each number, string and boolean in JSON, which is a subset of JSONata. */
export function jsonEdits(json: string): Splice[] {
  return tokenize(json).flatMap(literalEdits);
}

/** Edits of each operator, literal, pattern and well-known function in a valid expression. */
export function jsonataEdits(expression: string): Splice[] {
  return tokenize(expression).flatMap((token, index, tokens) => {
    const { text, start } = token;
    if (/^\/./.test(text)) return patternEdits(text.slice(1, text.lastIndexOf('/')), '', start + 1);
    const replacements = otherOperators(token);
    return replacements ? replacing(token, replacements) : literalEdits(token, index, tokens);
  });
}
