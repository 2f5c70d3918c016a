import { CompileError } from '../../errors';
import type { Cursor } from './cursor';
import { parseExpression } from './expression';
import {
  parseColumnNames,
  parseColumns,
  parseGrouping,
  parseInsertInto,
  parseOrdering,
  parseSet,
  parseWhere,
} from './select';
import { parseContained } from './pattern';
import { parseOrigin } from './stream';
import type { MergeAction, Reaction, Select, StatementBody, Stream, Target } from '../statement-tree';

export function parseOn(cursor: Cursor): StatementBody {
  cursor.expect('on');
  const { start } = cursor;
  const origin = parseOrigin(cursor);
  const trigger = { origin, views: [], alias: cursor.alias(), unidirectional: false, ...cursor.from(start) };
  return { kind: 'on', trigger, reaction: parseReaction(cursor) };
}

function parseReaction(cursor: Cursor): Reaction {
  if (cursor.sees('set')) return { kind: 'set', assignments: parseSet(cursor) };
  if (cursor.take('delete')) {
    cursor.expect('from');
    return { kind: 'delete', target: parseTarget(cursor), where: parseWhere(cursor) };
  }
  if (cursor.take('update')) {
    return {
      kind: 'update',
      target: parseTarget(cursor),
      assignments: parseSet(cursor),
      where: parseWhere(cursor),
    };
  }
  if (cursor.take('merge')) return parseMerge(cursor);
  if (cursor.sees('select') || cursor.sees('insert')) return parseSelectOrSplit(cursor);
  throw cursor.expected('"set", "select", "insert", "update", "delete" or "merge"');
}

function parseTarget(cursor: Cursor): Target {
  return { window: cursor.name('a named window or a table'), alias: cursor.alias() };
}

function parseSelectOrSplit(cursor: Cursor): Reaction {
  const first = parseOnSelect(cursor);
  if (readsWindow(first.select)) return { kind: 'select', ...first };
  if (!first.select.insertInto || first.andDelete) throw cursor.expected('"from" and a named window');
  const selects = [first.select];
  while (cursor.sees('insert')) selects.push(parseOnSelect(cursor).select);
  for (const select of selects) {
    const { from, groupBy, having, orderBy, limit } = select;
    const extra = (readsWindow(select) ? from[0] : undefined) ?? groupBy[0] ?? having ?? orderBy[0] ?? limit;
    if (extra) throw new CompileError('a branch of a split stream takes only columns and "where"', extra);
  }
  const all = cursor.take('output', 'all') !== undefined;
  if (!all) cursor.take('output', 'first');
  return { kind: 'split', selects, all };
}

const readsWindow = ({ from: [stream] }: Select): boolean =>
  stream?.origin.kind === 'filter' && !stream.origin.filter.contained;

function parseOnSelect(cursor: Cursor): { select: Select; andDelete: boolean } {
  const { start } = cursor;
  const insertInto = parseInsertInto(cursor);
  cursor.expect('select');
  const andDelete = (cursor.take('and', 'delete') ?? cursor.take('delete')) !== undefined;
  const select: Select = {
    insertInto,
    streams: 'istream',
    distinctAt: cursor.take('distinct'),
    columns: parseColumns(cursor),
    from: cursor.take('from') ? [parseWindowAsStream(cursor)] : [],
    ...parseGrouping(cursor),
    ...parseOrdering(cursor),
    ...cursor.from(start),
  };
  return { select, andDelete };
}

function parseWindowAsStream(cursor: Cursor): Stream {
  // In a split stream, `from [items]` names no type: it reads what the trigger contains.
  const { start } = cursor;
  const contained = parseContained(cursor);
  const { window, alias } = contained
    ? { window: { text: '', ...cursor.from(start) }, alias: cursor.alias() }
    : parseTarget(cursor);
  const filter = { type: window, conditions: [], contained, start: window.start, end: window.end };
  return {
    origin: { kind: 'filter', filter },
    views: [],
    alias,
    unidirectional: false,
    ...cursor.from(window.start),
  };
}

function parseMerge(cursor: Cursor): Reaction {
  cursor.take('into');
  const target = parseTarget(cursor);
  if (cursor.sees('insert')) {
    return {
      kind: 'merge',
      target,
      alwaysInserts: true,
      clauses: [{ matched: false, actions: [parseMergeAction(cursor, false)] }],
    };
  }
  const where = parseWhere(cursor);
  const clauses: (Reaction & { kind: 'merge' })['clauses'] = [];
  do {
    cursor.expect('when');
    const matched = !cursor.take('not');
    cursor.expect('matched');
    const condition = cursor.take('and') && parseExpression(cursor);
    const actions: MergeAction[] = [];
    if (!cursor.sees('then')) throw cursor.expected('"then"');
    do actions.push(parseMergeAction(cursor, matched));
    while (cursor.sees('then'));
    clauses.push({ matched, condition, actions });
  } while (cursor.sees('when'));
  return { kind: 'merge', target, where, clauses };
}

function parseMergeAction(cursor: Cursor, matched: boolean): MergeAction {
  const { start } = cursor;
  cursor.take('then');
  const rest = (): Pick<MergeAction, 'where' | 'start' | 'end'> => ({
    where: parseWhere(cursor),
    ...cursor.from(start),
  });
  if (matched && cursor.take('delete')) return { kind: 'delete', ...rest() };
  if (matched && cursor.take('update')) return { kind: 'update', assignments: parseSet(cursor), ...rest() };
  if (!cursor.take('insert')) throw cursor.expected(matched ? '"update", "delete" or "insert"' : '"insert"');
  const into = cursor.take('into') && cursor.dottedName('the name of a stream');
  const names = parseColumnNames(cursor);
  cursor.expect('select');
  return { kind: 'insert', into, names, columns: parseColumns(cursor), ...rest() };
}
