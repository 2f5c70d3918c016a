import { unsupported } from '../../errors';
import type { Cursor } from './cursor';
import type { Name } from '../expression-tree';
import { parseContextLevels } from './context';
import { parseExpression } from './expression';
import { parseTypeName } from './literal';
import { parseColumns, parseWhere } from './select';
import { parseRetain, parseViews } from './stream';
import { parseCall } from './operand';
import { parseTypeAnnotation } from './pattern';
import { parseParameters } from './argument';
import type { Declaration, Field, StatementBody, TableColumn } from '../statement-tree';

const LACKING = new Map([
  ['dataflow', 'a dataflow'],

  ['inlined_class', 'an inlined class'],
  ['variant', 'a variant schema'],
  ['avro', 'an Avro schema'],
  ['xml', 'an XML schema'],
]);

export function parseCreate(cursor: Cursor): StatementBody {
  cursor.expect('create');
  const lacking = LACKING.get(cursor.peek().key);
  if (lacking) throw unsupported(lacking, cursor.peek());
  // How Esper would store the events makes no difference to the rows.
  if (cursor.takeOneOf(['map', 'objectarray', 'json']) || cursor.sees('schema')) return parseSchema(cursor);
  if (cursor.sees('expression')) return { kind: 'expression', declaration: parseDeclaration(cursor) };
  if (cursor.take('table')) return parseTable(cursor);
  if (cursor.sees('index') || cursor.sees('unique')) return parseIndex(cursor);
  if (cursor.take('window')) return parseWindow(cursor);
  if (cursor.take('context')) {
    const name = cursor.name('a name for the context');
    return { kind: 'context', name, levels: parseContextLevels(cursor, name) };
  }
  const constant = cursor.takeOneOf(['constant', 'const']) !== undefined;
  if (!cursor.take('variable'))
    throw cursor.expected('"schema", "window", "table", "index", "variable", "expression" or "context"');
  const type = parseTypeName(cursor);
  const name = cursor.name('a name for the variable');
  return { kind: 'variable', name, type, constant, initial: cursor.take('=') && parseExpression(cursor) };
}

export function parseDeclaration(cursor: Cursor): Declaration {
  cursor.expect('expression');
  // A script has a result type, a dialect, a list of parameters or brackets here.
  if (cursor.peek(1).key !== '{' && cursor.peek(1).key !== 'alias')
    throw unsupported('a script', cursor.peek());
  const name = cursor.name('a name for the expression');
  const isAlias = cursor.take('alias', 'for') !== undefined;
  cursor.expect('{');
  const parameters = isAlias ? [] : (parseParameters(cursor) ?? []);
  const body = parseExpression(cursor);
  cursor.expect('}');
  return { name, parameters, body, isAlias };
}

function parseField(cursor: Cursor): Field {
  const name = cursor.dottedName('the name of a property');
  const nullAt = cursor.take('null');
  const type = nullAt ? { name: 'null', dimensions: 0, ...nullAt } : parseTypeName(cursor);
  return { name, type, ...cursor.from(name.start) };
}

function parseSchema(cursor: Cursor): StatementBody {
  cursor.expect('schema');
  const name = cursor.name('a name for the schema');
  cursor.take('as');
  if (cursor.seesName()) throw unsupported('a schema made from a Java class', cursor.peek());
  const fields = cursor.parenthesized(parseField);
  const lists = { inherits: [] as Name[], copyfrom: [] as Name[] };
  const times: { starttimestamp?: Name; endtimestamp?: Name } = {};
  for (let found; (found = cursor.takeOneOf(['inherits', 'copyfrom', 'starttimestamp', 'endtimestamp']));) {
    const { key } = found;
    if (key === 'starttimestamp' || key === 'endtimestamp') times[key] = cursor.name('a property');
    else for (const other of cursor.list(() => cursor.name('an event type'))) lists[key].push(other);
  }
  const { inherits, copyfrom: copyFrom } = lists;
  return {
    kind: 'schema',
    name,
    fields,
    inherits,
    copyFrom,
    startsAt: times.starttimestamp,
    endsAt: times.endtimestamp,
  };
}

function parseWindow(cursor: Cursor): StatementBody {
  const name = cursor.name('a name for the window');
  const window = {
    kind: 'window',
    name,
    views: parseViews(cursor, true),
    retain: parseRetain(cursor),
  } as const;
  cursor.take('as');
  if (cursor.sees('(')) return { ...window, fields: cursor.parenthesized(parseField) };
  const columns = cursor.take('select') && parseColumns(cursor);
  if (columns) cursor.expect('from');
  const like = cursor.dottedName('an event type, or properties in parentheses');
  // It would copy the events of the window `like`, which starts at the same time and so has none.
  if (cursor.take('insert')) parseWhere(cursor);
  return { ...window, like, columns };
}

function parseTable(cursor: Cursor): StatementBody {
  const name = cursor.name('a name for the table');
  cursor.take('as');
  if (cursor.sees('(', ')')) throw cursor.expected('columns in parentheses');
  return { kind: 'table', name, columns: cursor.parenthesized(parseTableColumn) };
}

function parseTableColumn(cursor: Cursor): TableColumn {
  const name = cursor.name('the name of a column');
  const holds = cursor.peek(1).key === '(' ? parseCall(cursor, cursor.word()) : parseTypeName(cursor);
  const isKey = cursor.take('primary') !== undefined;
  if (isKey) cursor.expect('key');
  return { name, holds, isKey, eventType: parseTypeAnnotation(cursor) };
}

function parseIndex(cursor: Cursor): StatementBody {
  const unique = cursor.take('unique') !== undefined;
  cursor.expect('index');
  const index = cursor.name('a name for the index');
  cursor.expect('on');
  const on = cursor.name('a named window or a table');
  cursor.expect('(');
  const columns = cursor.list(() => ({
    name: cursor.softName('a property'),
    method: cursor.seesName() ? cursor.word() : undefined,
  }));
  cursor.expect(')');
  return { kind: 'index', index, on, unique, columns };
}
