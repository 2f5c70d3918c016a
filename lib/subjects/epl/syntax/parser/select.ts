import { CompileError } from '../../errors';
import type { Cursor } from './cursor';
import type { Expression, Name } from '../expression-tree';
import {
  parseAmount,
  parseArgument,
  parseExpressionOrTuple,
  parsePeriod,
  parseWildcard,
  seesPeriod,
} from './argument';
import { parseCondition, parseExpression } from './expression';
import { parseMatchRecognize } from './match';
import { parseChain } from './operand';
import { asAllRows } from '../walk';
import { parseStream, parseStreams } from './stream';
import type { Assignment, Column, InsertInto, Output, Select } from '../statement-tree';

const STREAM_CHOICES = ['istream', 'rstream', 'irstream'] as const;

export function parseSelect(cursor: Cursor): Select {
  const { start } = cursor;
  const intoTable = cursor.take('into', 'table') && cursor.name('the name of a table');
  const insertInto = parseInsertInto(cursor);
  cursor.expect('select');
  const choice = cursor.sees('istream', '(', ')') ? undefined : cursor.takeOneOf(STREAM_CHOICES);
  const distinctAt = cursor.take('distinct');
  const columns = parseColumns(cursor);
  if (!cursor.take('from')) throw cursor.expectedName('"," or "from"');
  return {
    intoTable,
    insertInto,
    streams: choice?.key ?? 'istream',
    streamsAt: choice?.at,
    distinctAt,
    columns,
    from: parseStreams(cursor),
    matchRecognize: cursor.sees('match_recognize') ? parseMatchRecognize(cursor) : undefined,
    ...parseGrouping(cursor),
    output: cursor.sees('output') ? parseOutput(cursor) : undefined,
    ...parseOrdering(cursor),
    ...cursor.from(start),
  };
}

/** With its parentheses, which its span leaves out. */
export function parseSubquery(cursor: Cursor): Select {
  cursor.expect('(');
  const subqueryNumber = ++cursor.subqueries;
  const { start } = cursor.next();
  const distinctAt = cursor.take('distinct');
  const columns = parseColumns(cursor);
  cursor.expect('from');
  if (cursor.sees('pattern')) throw new CompileError('a subquery cannot read a pattern', cursor.peek());
  const from = [parseStream(cursor)];
  const rest = { ...parseGrouping(cursor), ...cursor.from(start) };
  cursor.expect(')');
  return { streams: 'istream', subqueryNumber, distinctAt, columns, from, orderBy: [], ...rest };
}

export function parseInsertInto(cursor: Cursor): InsertInto | undefined {
  const at = cursor.take('insert');
  if (!at) return undefined;
  const streams = cursor.takeOneOf(STREAM_CHOICES)?.key ?? 'istream';
  cursor.expect('into');
  const target = cursor.dottedName('the name of a stream');
  const columns = parseColumnNames(cursor);
  cursor.refuse('"insert into … values"', 'values');
  return { streams, target, columns, ...cursor.from(at.start) };
}

export function parseColumnNames(cursor: Cursor): Name[] | undefined {
  const names = cursor.sees('(') ? cursor.parenthesized(() => cursor.name('the name of a column')) : [];
  cursor.refuse('event-precedence', 'event-precedence');
  return names.length > 0 ? names : undefined;
}

export function parseColumns(cursor: Cursor): Column[] {
  return cursor.list(() => {
    const written = parseWildcard(cursor) ?? parseExpression(cursor);
    // It asks Esper to pass events on as they are, which is the only way here. A subquery then gives all its events.
    const isEvents = written.kind === 'subquery' && written.select.columns[0]?.expression.kind === 'wildcard';
    const expression = cursor.take('@', 'eventbean') && isEvents ? asAllRows(written) : written;
    const named =
      expression.kind === 'wildcard'
        ? expression.stream && cursor.take('as')
        : (cursor.take('as') ?? (cursor.seesSoftName() && !cursor.sees('where')));
    const alias = named ? cursor.softName('a name for the column') : undefined;
    return { expression, alias, ...cursor.from(expression.start) };
  });
}

export function parseWhere(cursor: Cursor): Expression | undefined {
  return cursor.take('where') && parseCondition(cursor);
}

export function parseGrouping(cursor: Cursor): Pick<Select, 'where' | 'groupBy' | 'having'> {
  const where = parseWhere(cursor);
  const groupBy = byList(cursor, 'group', parseGroupKey);
  return { where, groupBy, having: cursor.take('having') && parseCondition(cursor) };
}

function byList<Item>(cursor: Cursor, keyword: string, item: (cursor: Cursor) => Item): Item[] {
  if (!cursor.take(keyword)) return [];
  cursor.expect('by');
  return cursor.list(item);
}

function parseGroupKey(cursor: Cursor): Expression {
  const at = cursor.take('grouping', 'sets');
  if (!at) return parseRollup(cursor) ?? parseExpression(cursor);
  const name = { text: 'grouping sets', ...at };
  return parseGroupCall(cursor, name, () => parseRollup(cursor) ?? parseExpressionOrTuple(cursor));
}

function parseRollup(cursor: Cursor): Expression | undefined {
  if (!cursor.sees('rollup') && !cursor.sees('cube')) return undefined;
  return parseGroupCall(cursor, cursor.word(), parseExpressionOrTuple);
}

function parseGroupCall(cursor: Cursor, name: Name, member: (cursor: Cursor) => Expression): Expression {
  cursor.expect('(');
  const args = cursor.list(member);
  cursor.expect(')');
  const span = cursor.from(name.start);
  return { kind: 'chain', links: [{ kind: 'call', name, distinct: false, args, ...span }], ...span };
}

export function parseOrdering(cursor: Cursor): Pick<Select, 'orderBy' | 'limit'> {
  const orderBy = byList(cursor, 'order', () => {
    const expression = parseExpression(cursor);
    const found = cursor.takeOneOf(['asc', 'desc']);
    return {
      expression,
      descending: found?.key === 'desc',
      directionAt: found?.at,
      ...cursor.from(expression.start),
    };
  });
  const at = cursor.take('limit');
  if (!at) return { orderBy };
  const first = parseAmount(cursor);
  const amounts = cursor.take(',')
    ? { offset: first, count: parseAmount(cursor) }
    : { count: first, offset: cursor.take('offset') && parseAmount(cursor) };
  return { orderBy, limit: { ...amounts, ...cursor.from(at.start) } };
}

function parseOutput(cursor: Cursor): Output {
  const { start } = cursor.next();
  const after = cursor.take('after') && parseTimeOrEvents(cursor);
  const rows = cursor.takeOneOf(['all', 'first', 'last', 'snapshot']);
  const when = parseOutputTrigger(cursor);
  const whenTerminated = cursor.take(...(when ? ['and'] : []), 'when', 'terminated') && {
    condition: cursor.take('and') && parseExpression(cursor),
    then: cursor.take('then') ? parseSet(cursor) : [],
  };
  if (!after && !when && !whenTerminated) throw cursor.expected('"every", "at" or "when"');
  return {
    rows: rows?.key ?? 'default',

    after,
    when,
    whenTerminated,
    ...cursor.from(start),
  };
}

function parseOutputTrigger(cursor: Cursor): Output['when'] {
  if (cursor.take('every')) return parseTimeOrEvents(cursor);
  if (cursor.take('at')) return { kind: 'at', schedule: cursor.parenthesized(parseArgument) };
  if (cursor.sees('when', 'terminated') || !cursor.take('when')) return undefined;
  const condition = parseExpression(cursor);
  return { kind: 'condition', condition, then: cursor.take('then') ? parseSet(cursor) : [] };
}

function parseTimeOrEvents(cursor: Cursor): NonNullable<Output['after']> {
  if (seesPeriod(cursor)) return { kind: 'time', amount: parsePeriod(cursor) };
  const amount = parseAmount(cursor);
  if (!cursor.take('events')) throw cursor.expected('"events" or a unit of time, such as sec or min');
  return { kind: 'events', amount };
}

/** `set a = 1, b = 2`. */
export function parseSet(cursor: Cursor): Assignment[] {
  cursor.expect('set');
  return cursor.list(() => {
    const target = cursor.nested(parseChain);
    const last = target.kind === 'chain' ? target.links.at(-1) : undefined;
    if (
      target.kind === 'chain' &&
      target.links.length > 1 &&
      last?.kind === 'call' &&
      last.name.text === 'reset'
    ) {
      const span = cursor.from(target.start);
      const value: Expression = { kind: 'literal', type: 'null', value: null, ...span };
      return { target: { ...target, links: target.links.slice(0, -1) }, value, resets: true, ...span };
    }
    cursor.expect('=');
    return { target, value: parseExpression(cursor), ...cursor.from(target.start) };
  });
}
