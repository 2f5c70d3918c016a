import { CompileError } from '../../errors';
import type { Cursor } from './cursor';
import type { Expression, Name } from '../expression-tree';
import { parseAmount, parseArgument, parsePeriod } from './argument';
import { parseExpression } from './expression';
import { parseChain } from './operand';
import { parseFilter, parsePatternClause } from './pattern';
import type { ContextCondition, ContextDefinition, ContextLevel, NamedFilter } from '../statement-tree';

const MAX_LEVELS = 16;

/** What follows `create context name`. */
export function parseContextLevels(cursor: Cursor, name: Name): ContextLevel[] {
  cursor.take('as');
  if (!cursor.sees('context')) return [{ name, definition: parseDefinition(cursor) }];
  const levels = cursor.list(() => {
    cursor.expect('context');
    const inner = cursor.name('a name for the context');
    cursor.take('as');
    return { name: inner, definition: parseDefinition(cursor) };
  });
  if (levels.length === 1) throw cursor.expected('"," and a second context');
  const extra = levels[MAX_LEVELS];
  if (extra) throw new CompileError(`contexts may be nested at most ${MAX_LEVELS} deep`, extra.name);
  return levels;
}

function parseDefinition(cursor: Cursor): ContextDefinition {
  if (cursor.take('partition')) return parseKeyed(cursor);
  if (cursor.take('coalesce')) return parseHashed(cursor);
  if (cursor.sees('group')) return parseCategories(cursor);
  if (cursor.take('start')) {
    const startsNow = cursor.take('@', 'now') !== undefined;
    const start: ContextCondition = startsNow ? { kind: 'now' } : parseCondition(cursor);
    const end = cursor.take('end') && parseCondition(cursor);
    return { kind: 'temporal', overlapping: false, start, startsNow, end };
  }
  if (!cursor.take('initiated'))
    throw cursor.expected('"partition by", "coalesce by", "group", "start" or "initiated"');
  cursor.take('by');
  const distinct = cursor.take('distinct') && cursor.parenthesized(parseExpression);
  const startsNow = cursor.take('@', 'now', 'and') !== undefined;
  const start = parseCondition(cursor);
  if (distinct && (distinct.length === 0 || start.kind !== 'filter' || !start.alias || startsNow))
    throw cursor.expected('keys and a named event, as in "distinct(id) Door as d"');
  return { kind: 'temporal', overlapping: true, distinct, start, startsNow, end: parseEnd(cursor) };
}

/** A list that ends before the comma of the next nested context. */
function items<Item>(cursor: Cursor, item: (cursor: Cursor) => Item): Item[] {
  const found = [item(cursor)];
  while (!cursor.sees(',', 'context') && cursor.take(',')) found.push(item(cursor));
  return found;
}

function parseNamedFilter(cursor: Cursor): NamedFilter {
  return { filter: parseFilter(cursor), alias: cursor.alias() };
}

function parseKeyed(cursor: Cursor): ContextDefinition {
  cursor.take('by');
  const keys = items(cursor, () => {
    const properties: Expression[] = [];
    do properties.push(cursor.nested(parseChain));
    while (cursor.takeOneOf(['and', ',']));
    cursor.expect('from');
    return { properties, ...parseNamedFilter(cursor) };
  });
  const initiated = cursor.take('initiated', 'by') ?? cursor.take('initiated');
  const initiatedBy = initiated ? items(cursor, parseNamedFilter) : [];
  return { kind: 'keyed', keys, initiatedBy, terminatedBy: parseEnd(cursor) };
}

function parseHashed(cursor: Cursor): ContextDefinition {
  cursor.take('by');
  const hashes = cursor.list(() => {
    const name = cursor.name('consistent_hash_crc32 or hash_code');
    const args = cursor.parenthesized(parseExpression);
    cursor.expect('from');
    return { name, args, filter: parseFilter(cursor) };
  });
  cursor.expect('granularity');
  const granularity = parseAmount(cursor);
  return { kind: 'hashed', hashes, granularity, preallocate: cursor.take('preallocate') !== undefined };
}

function parseCategories(cursor: Cursor): ContextDefinition {
  const categories = cursor.list(() => {
    cursor.expect('group');
    cursor.take('by');
    const condition = parseExpression(cursor);
    cursor.expect('as');
    return { condition, label: cursor.name('a name for the category') };
  });
  cursor.expect('from');
  return { kind: 'categories', categories, filter: parseFilter(cursor) };
}

function parseEnd(cursor: Cursor): ContextCondition | undefined {
  if (!cursor.take('terminated')) return undefined;
  cursor.take('by');
  return parseCondition(cursor);
}

function parseCondition(cursor: Cursor): ContextCondition {
  if (cursor.take('after')) return { kind: 'after', period: parsePeriod(cursor) };
  if (cursor.sees('('))
    return { kind: 'at', schedules: items(cursor, () => cursor.parenthesized(parseArgument)) };
  if (!cursor.sees('pattern')) return { kind: 'filter', ...parseNamedFilter(cursor) };
  const pattern = parsePatternClause(cursor);
  const inclusive = cursor.take('@', 'inclusive') !== undefined;
  return { kind: 'pattern', pattern, inclusive, alias: cursor.alias() };
}
