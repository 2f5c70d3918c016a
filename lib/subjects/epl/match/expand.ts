// Rewrites counts and permutations in terms of sequence, alternation, `*`, `+` and `?`.
import { CompileError } from '../errors';
import type { Span } from '../../../base/text/splice';
import type { Expression, Name } from '../syntax/expression-tree';
import type { RowPattern } from '../syntax/pattern-tree';

/** Variables in a pattern once it is written out in full. A permutation of six has 4,320. */
const MAX_LENGTH = 10_000;

export interface Quantifier {
  optional: boolean;
  repeats: boolean;
  reluctant: boolean;
}

/** Its parts may be shared. `length` counts the variables in it. */
export type Plain = { length: number } & (
  | { kind: 'variable'; name: Name }
  | { kind: 'sequence' | 'alternation'; parts: Plain[] }
  | ({ kind: 'quantified'; body: Plain } & Quantifier)
);

export function expand(pattern: RowPattern): Plain {
  switch (pattern.kind) {
    case 'variable':
      return { kind: 'variable', name: pattern.name, length: 1 };
    case 'sequence':
      return joined(pattern.kind, pattern.parts.flatMap(spliced), pattern);
    case 'alternation':
      return joined(pattern.kind, pattern.parts.map(expand), pattern);
    case 'permutation': {
      const { parts, length } = joined('sequence', pattern.parts.map(expand), pattern);
      checkLength(
        parts.reduce((product, _, index) => product * (index + 1), length),
        pattern,
      );
      const orders = permutations(parts).map((order) => joined('sequence', order, pattern));
      return joined('alternation', orders, pattern);
    }
    case 'quantified':
      return expandQuantified(pattern);
  }
}

/** As in Esper, the copies that a count makes join the sequence around them. That orders the moves between them. */
function spliced(part: RowPattern): Plain[] {
  const plain = expand(part);
  return part.kind === 'quantified' && part.counts && plain.kind === 'sequence' ? plain.parts : [plain];
}

function expandQuantified(pattern: RowPattern & { kind: 'quantified' }): Plain {
  const { quantifier, reluctant, counts } = pattern;
  const body = expand(pattern.body);
  const optional = quantifier === '*' || quantifier === '?';
  const repeats = quantifier === '*' || quantifier === '+';
  const quantified = (more: Partial<Quantifier>): Plain => {
    return { kind: 'quantified', body, length: body.length, optional, repeats, reluctant, ...more };
  };
  const once = quantifier ? quantified({}) : body;
  if (!counts) return once;
  const low = counts.low ? countOf(counts.low) : 0;
  const high = counts.high && countOf(counts.high);
  if (high !== undefined && high < low) throw new CompileError(`the count ${low} is above ${high}`, pattern);
  checkLength((high ?? low) * body.length, pattern);
  const copies = (count: number, part: Plain): Plain[] => Array.from({ length: count }, () => part);
  const rest = copies(
    high === undefined ? 1 : high - low,
    quantified({ optional: true, repeats: repeats || !high }),
  );
  return joined('sequence', [...copies(low, once), ...rest], pattern);
}

function countOf(expression: Expression): number {
  if (expression.kind === 'literal' && expression.type === 'int' && expression.value >= 1)
    return expression.value;
  throw new CompileError('a count in a row pattern must be a whole number, 1 or more', expression);
}

function joined(kind: 'sequence' | 'alternation', parts: Plain[], at: Span): Plain & { parts: Plain[] } {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  checkLength(length, at);
  return { kind, parts, length };
}

function checkLength(length: number, at: Span): void {
  if (length <= MAX_LENGTH) return;
  throw new CompileError(
    `written out, this row pattern has over ${MAX_LENGTH.toLocaleString('en-US')} variables`,
    at,
  );
}

function permutations(parts: Plain[]): Plain[][] {
  if (parts.length <= 1) return [parts];
  return parts.flatMap((first, index) =>
    permutations(parts.toSpliced(index, 1)).map((rest) => [first, ...rest]),
  );
}
