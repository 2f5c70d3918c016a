import { unsupported } from '../../errors';
import type { Cursor } from './cursor';
import type { Expression } from '../expression-tree';
import { parseArgument, parsePeriod } from './argument';
import { parseExpression } from './expression';
import { parseChain } from './operand';
import { parseFilter, parsePatternClause } from './pattern';
import type { ContextCondition, ContextDefinition } from '../statement-tree';

export function parseContextDefinition(cursor: Cursor): ContextDefinition {
  cursor.refuse('a nested context', 'context');
  cursor.refuse('a hash context', 'coalesce');
  if (cursor.take('partition')) return parseKeyed(cursor);
  if (cursor.sees('group')) return parseCategories(cursor);
  if (cursor.take('start')) {
    const startsNow = cursor.take('@', 'now') !== undefined;
    const start: ContextCondition = startsNow ? { kind: 'now' } : parseCondition(cursor);
    const end = cursor.take('end') && parseCondition(cursor);
    return { kind: 'temporal', overlapping: false, start, startsNow, end };
  }
  if (!cursor.take('initiated')) throw cursor.expected('"partition by", "group", "start" or "initiated"');
  cursor.take('by');
  cursor.refuse('"initiated by distinct"', 'distinct');
  const startsNow = cursor.take('@', 'now', 'and') !== undefined;
  return {
    kind: 'temporal',
    overlapping: true,
    start: parseCondition(cursor),
    startsNow,
    end: parseEnd(cursor),
  };
}

function parseKeyed(cursor: Cursor): ContextDefinition {
  cursor.take('by');
  const keys = cursor.list(() => {
    const properties: Expression[] = [];
    do properties.push(cursor.nested(parseChain));
    while (cursor.takeOneOf(['and', ',']));
    cursor.expect('from');
    const filter = parseFilter(cursor);
    const alias = cursor.alias();
    if (alias) throw unsupported('naming the event of a keyed context', alias);
    return { properties, filter };
  });
  cursor.refuse('"initiated by" in a keyed context', 'initiated');
  return { kind: 'keyed', keys, terminatedBy: parseEnd(cursor) };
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
  if (cursor.sees('(')) {
    const schedule = cursor.parenthesized(parseArgument);
    cursor.refuse('a list of schedules', ',');
    return { kind: 'at', schedule };
  }
  if (!cursor.sees('pattern')) return { kind: 'filter', filter: parseFilter(cursor), alias: cursor.alias() };
  const pattern = parsePatternClause(cursor);
  const inclusive = cursor.take('@', 'inclusive') !== undefined;
  cursor.refuse('naming the pattern of a context', 'as');
  return { kind: 'pattern', pattern, inclusive };
}
