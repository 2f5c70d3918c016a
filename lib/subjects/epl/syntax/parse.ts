import { CompileError, unsupported } from '../errors';
import { Cursor } from './parser/cursor';
import type { Expression } from './expression-tree';
import { parseCreate, parseDeclaration } from './parser/create';
import { parseExpression } from './parser/expression';
import { parseOn } from './parser/on';
import { parseSelect, parseSet, parseWhere } from './parser/select';
import type { Annotation, Declaration, Module, Statement, StatementBody } from './statement-tree';

const MAX_CHARACTERS = 1_000_000;

/** Reads statements separated by semicolons. Throws a CompileError at the first fault. */
export function parseModule(text: string): Module {
  if (text.length > MAX_CHARACTERS) {
    const limit = MAX_CHARACTERS.toLocaleString('en');
    throw new CompileError(`a module may have at most ${limit} characters`, { start: 0, end: 0 });
  }
  const cursor = new Cursor(text);
  const statements: Statement[] = [];
  while (cursor.peek().kind !== 'end') {
    if (cursor.take(';')) continue;
    if (statements.length === 0 && cursor.takeOneOf(['module', 'uses', 'import'])) skipJavaName(cursor);
    else statements.push(parseStatement(cursor));
    if (cursor.peek().kind !== 'end' && !cursor.sees(';')) throw leftOver(cursor);
  }
  return { statements };
}

/** A module's header changes nothing here: a Java class is refused where it is used. */
function skipJavaName(cursor: Cursor): void {
  do if (!cursor.take('*')) cursor.softName('a name');
  while (cursor.take('.'));
}

const CLAUSES = ['where', 'group', 'having', 'output', 'order', 'limit'];

function leftOver(cursor: Cursor): CompileError {
  const token = cursor.peek();
  if (token.key === 'for') return unsupported('grouped or discrete delivery with "for"', token);
  if (['@', 'select', 'insert', 'create', 'on', 'context'].includes(token.key)) {
    return cursor.expected('a ";" between statements');
  }
  const order = ': the order of clauses is where, group by, having, output, order by, limit';
  return cursor.expected('the end of the statement', CLAUSES.includes(token.key) ? order : '');
}

function parseStatement(cursor: Cursor): Statement {
  const { start } = cursor;
  cursor.subqueries = 0;
  const annotations: Annotation[] = [];
  const declarations: Declaration[] = [];
  while (cursor.sees('@') || cursor.sees('expression')) {
    if (cursor.sees('@')) annotations.push(parseAnnotation(cursor));
    else declarations.push(parseDeclaration(cursor));
  }
  const context = cursor.take('context') && cursor.name('the name of a context');
  return { annotations, declarations, context, ...parseBody(cursor), ...cursor.from(start) };
}

function parseBody(cursor: Cursor): StatementBody {
  if (cursor.sees('select') || cursor.sees('insert') || cursor.sees('into', 'table'))
    return { kind: 'select', select: parseSelect(cursor) };
  if (cursor.sees('create')) return parseCreate(cursor);
  if (cursor.sees('on')) return parseOn(cursor);

  cursor.refuse('an inlined class', 'inlined_class');
  if (cursor.take('update', 'istream')) {
    const [stream, alias] = [cursor.dottedName('an event type'), cursor.alias()];
    return { kind: 'update', stream, alias, assignments: parseSet(cursor), where: parseWhere(cursor) };
  }
  cursor.refuse('"update" with no "on"', 'update');
  cursor.refuse('"delete" with no "on"', 'delete');
  throw cursor.expected('a statement, which starts with "select", "insert", "create" or "on"');
}

function parseAnnotation(cursor: Cursor): Annotation {
  const { start } = cursor.next();
  const name = cursor.dottedName('the name of an annotation');
  const entry = (): [string, Expression] => {
    const key = cursor.peek(1).key === '=' ? cursor.softName('a name').text : undefined;
    if (key !== undefined) cursor.next();
    cursor.refuse('an annotation inside another', '@');
    return [key ?? 'value', parseExpression(cursor)];
  };
  return {
    name,
    values: new Map(cursor.sees('(') ? cursor.parenthesized(entry) : []),
    ...cursor.from(start),
  };
}
