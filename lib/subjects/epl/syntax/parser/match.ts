import type { Cursor } from './cursor';
import { parseBounds, parsePeriod } from './argument';
import { parseExpression } from './expression';
import type { MatchRecognize, RowPattern } from '../pattern-tree';

const SKIPS = ['past last row', 'to next row', 'to current row'] as const;

export function parseMatchRecognize(cursor: Cursor): MatchRecognize {
  const { start } = cursor;
  cursor.expect('match_recognize', '(');
  const partitionBy = cursor.take('partition', 'by') ? cursor.list(parseExpression) : [];
  cursor.expect('measures');
  const measures = cursor.list(() => ({
    expression: parseExpression(cursor),
    alias: cursor.take('as') && cursor.name('a name for the measure'),
  }));
  const allMatches = cursor.take('all', 'matches') !== undefined;
  const skip = cursor.take('after') ? parseSkip(cursor) : 'past last row';
  cursor.expect('pattern');
  const pattern = parseGroup(cursor);
  const interval = cursor.take('interval') && {
    period: parsePeriod(cursor),
    orTerminated: cursor.take('or', 'terminated') !== undefined,
  };
  const definitions = cursor.take('define') ? cursor.list(parseDefinition) : [];
  cursor.expect(')');
  return { partitionBy, measures, allMatches, skip, pattern, interval, definitions, ...cursor.from(start) };
}

function parseSkip(cursor: Cursor): MatchRecognize['skip'] {
  cursor.expect('match', 'skip');
  for (const skip of SKIPS) if (cursor.take(...skip.split(' '))) return skip;
  throw cursor.expected('"past last row", "to next row" or "to current row"');
}

function parseDefinition(cursor: Cursor): MatchRecognize['definitions'][number] {
  const name = cursor.name('a variable of the pattern');
  cursor.expect('as');
  return { name, condition: parseExpression(cursor) };
}

function parseGroup(cursor: Cursor): RowPattern {
  cursor.expect('(');
  const pattern = cursor.nested(parseAlternation);
  cursor.expect(')');
  return pattern;
}

function parseAlternation(cursor: Cursor): RowPattern {
  return several(cursor, 'alternation', parseSequence, () => cursor.take('|') !== undefined);
}

function parseSequence(cursor: Cursor): RowPattern {
  const goesOn = (): boolean =>
    cursor.seesName() || cursor.sees('(') || cursor.sees('match_recognize_permute');
  return several(cursor, 'sequence', parseQuantified, goesOn);
}

function several(
  cursor: Cursor,
  kind: 'alternation' | 'sequence',
  part: (cursor: Cursor) => RowPattern,
  goesOn: () => boolean,
): RowPattern {
  const { start } = cursor;
  const first = part(cursor);
  const parts = [first];
  while (goesOn()) {
    cursor.countOperator();
    parts.push(part(cursor));
  }
  return parts.length === 1 ? first : { kind, parts, ...cursor.from(start) };
}

function parseQuantified(cursor: Cursor): RowPattern {
  const { start } = cursor;
  if (cursor.take('match_recognize_permute')) {
    cursor.expect('(');
    const parts = cursor.list(() => cursor.nested(parseAlternation));
    cursor.expect(')');
    return { kind: 'permutation', parts, ...cursor.from(start) };
  }
  const grouped = cursor.sees('(');
  const body: RowPattern = grouped
    ? parseGroup(cursor)
    : { kind: 'variable', name: cursor.name('a variable'), ...cursor.from(start) };
  const quantifier = cursor.takeOneOf(['*', '+', '?'])?.key;
  const reluctant = !grouped && cursor.take('?') !== undefined;
  const counts = parseBounds(cursor, '{', ',', '}');
  if (!quantifier && !counts) return body;
  return { kind: 'quantified', body, quantifier, reluctant, counts, ...cursor.from(start) };
}
