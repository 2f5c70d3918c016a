import { CompileError, unsupported } from '../../errors';
import type { Cursor } from './cursor';
import type { Expression } from '../expression-tree';
import { parseArgument } from './argument';
import { parseCondition } from './expression';
import { parseFilter, parsePatternClause } from './pattern';
import type { Stream, View } from '../statement-tree';

const MAX_STREAMS = 32;
const MAX_VIEWS = 32;
const WITHOUT_PARAMETERS = ['keepall', 'lastevent', 'firstevent'];

/** What follows `from`: streams joined all by commas or all by `join`. */
export function parseStreams(cursor: Cursor): Stream[] {
  const streams = cursor.list(parseStream);
  if (streams.length === 1) {
    for (let join; (join = parseJoinKind(cursor));) {
      const stream = parseStream(cursor);
      streams.push({ ...stream, join: { ...join, on: cursor.take('on') && parseJoinCondition(cursor) } });
    }
  }
  const extra = streams[MAX_STREAMS];
  if (extra) throw new CompileError(`a statement may join at most ${MAX_STREAMS} streams`, extra);
  return streams;
}

function parseJoinKind(cursor: Cursor): Stream['join'] {
  const { start } = cursor;
  const kind = cursor.takeOneOf(['left', 'right', 'full', 'inner'])?.key;
  if (!kind && !cursor.sees('join')) return undefined;
  if (kind && kind !== 'inner') cursor.expect('outer');
  cursor.expect('join');
  return { kind: kind ?? 'inner', kindAt: cursor.from(start) };
}

function parseJoinCondition(cursor: Cursor): Expression {
  const condition = parseCondition(cursor);
  const check = (part: Expression): void => {
    if (part.kind === 'binary' && part.operator === 'and') return [part.left, part.right].forEach(check);
    if (
      part.kind === 'binary' &&
      part.operator === '=' &&
      part.left.kind === 'chain' &&
      part.right.kind === 'chain'
    ) {
      return;
    }
    throw new CompileError(
      '"on" takes only equal properties, as in a.id = b.id: put the rest in "where"',
      part,
    );
  };
  check(condition);
  return condition;
}

export function parseOrigin(cursor: Cursor): Stream['origin'] {
  if (cursor.sees('pattern')) return { kind: 'pattern', pattern: parsePatternClause(cursor) };
  cursor.refuse('an SQL stream', 'sql', ':');
  cursor.refuse('a method stream', 'method', ':');
  // As in Esper, a pattern's tag may stand here, and means nothing.
  if (cursor.seesName() && cursor.peek(1).key === '=') cursor.take(cursor.peek().key, '=');
  return { kind: 'filter', filter: parseFilter(cursor) };
}

export function parseStream(cursor: Cursor): Stream {
  const { start } = cursor;
  const origin = parseOrigin(cursor);
  const views = parseViews(cursor);
  const alias = cursor.alias();
  const unidirectional = cursor.take('unidirectional') !== undefined;
  return { origin, views, alias, unidirectional, retain: parseRetain(cursor), ...cursor.from(start) };
}

export function parseRetain(cursor: Cursor): Stream['retain'] {
  if (cursor.take('retain-union')) return 'union';
  return cursor.take('retain-intersection') && 'intersection';
}

/** `beforeFields` is for `create window W#keepall (id string)`, where the parentheses are not the window's. */
export function parseViews(cursor: Cursor, beforeFields = false): View[] {
  const separator = cursor.sees('.') ? '.' : '#';
  const views: View[] = [];
  for (let at; (at = cursor.take(separator));) {
    const namespace =
      separator === '.' || cursor.peek(1).key === ':' ? cursor.name('win, std or ext').text : undefined;
    if (namespace !== undefined) cursor.expect(':');
    const name = cursor.sees('merge') ? cursor.word() : cursor.name('the name of a window');
    const bare = beforeFields && WITHOUT_PARAMETERS.includes(name.text) && !cursor.sees('(', ')');
    const args = cursor.sees('(') && !bare ? cursor.parenthesized(parseArgument) : [];
    views.push({ namespace, name, args, ...cursor.from(at.start) });
    if (views.length > MAX_VIEWS)
      throw new CompileError(`a stream may have at most ${MAX_VIEWS} windows`, name);
  }
  if (cursor.sees('.') || cursor.sees('#'))
    throw unsupported('mixing "#" and "." between windows', cursor.peek());
  return views;
}
