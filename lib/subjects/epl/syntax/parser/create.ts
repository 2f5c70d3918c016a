import { unsupported } from '../../errors';
import type { Cursor } from './cursor';
import type { Name } from '../expression-tree';
import { parseContextLevels } from './context';
import { parseExpression } from './expression';
import { parseTypeName } from './literal';
import { parseColumns } from './select';
import { parseRetain, parseViews } from './stream';
import type { Field, StatementBody } from '../statement-tree';

const LACKING = new Map([
  ['table', 'a table'],
  ['index', '"create index"'],
  ['unique', '"create index"'],
  ['dataflow', 'a dataflow'],
  ['expression', 'a declared expression or script'],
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
  if (cursor.take('window')) return parseWindow(cursor);
  if (cursor.take('context')) {
    const name = cursor.name('a name for the context');
    return { kind: 'context', name, levels: parseContextLevels(cursor, name) };
  }
  const constant = cursor.takeOneOf(['constant', 'const']) !== undefined;
  if (!cursor.take('variable')) throw cursor.expected('"schema", "window", "variable" or "context"');
  const type = parseTypeName(cursor);
  const name = cursor.name('a name for the variable');
  return { kind: 'variable', name, type, constant, initial: cursor.take('=') && parseExpression(cursor) };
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
  for (let found; (found = cursor.takeOneOf(['inherits', 'copyfrom']));) {
    for (const other of cursor.list(() => cursor.name('an event type'))) lists[found.key].push(other);
  }
  cursor.refuse('starttimestamp', 'starttimestamp');
  cursor.refuse('endtimestamp', 'endtimestamp');
  return { kind: 'schema', name, fields, inherits: lists.inherits, copyFrom: lists.copyfrom };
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
  cursor.refuse('filling a new window with "insert"', 'insert');
  return { ...window, like, columns };
}
