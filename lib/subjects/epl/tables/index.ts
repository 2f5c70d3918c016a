// `create table`.
import { compileAggregate } from '../aggregates';
import { CompileError, unsupported } from '../errors';
import type { Scope, Slot } from '../expressions/scope';
import type { CompiledStatement, Compiler, Host } from '../runtime/contracts';
import { DeclaredWindow, windowNamed } from '../sources/named-window-store';
import { slotFor } from '../sources/stream';
import type { Call, Expression, Name } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { Statement, TableColumn } from '../syntax/statement-tree';
import { chainOf } from '../syntax/walk';
import type { EplType, EventType } from '../types';
import { keyOfParts } from '../sources/lookup';
import { type Code, generate, js, literal } from '../values/code';
import { propertyCode, recordCode } from '../values/records';
import { noteWhole } from '../values/usage';
import type { AggregateColumn, TableShape } from './contracts';
import { TableStore } from './store';

export class Table extends DeclaredWindow<TableStore> {
  override readonly isTable = true;

  constructor(
    readonly shape: TableShape,
    context: string | undefined,
  ) {
    super(shape.type, context, () => new TableStore(shape));
  }
}

/** Throws if there is such a table, but in another context. */
export function tableNamed(name: Name, compiler: Compiler): Table | undefined {
  return compiler.windows.get(name.text) instanceof Table
    ? (windowNamed(name, compiler) as Table)
    : undefined;
}

/** Gives the table's rows in the partition whose statement is running. */
export function storeOf(table: Table, compiler: Compiler): () => TableStore {
  if (table.context !== undefined) return () => table.storeIn(compiler.running());
  const only = table.storeIn(compiler.running());
  return () => only;
}

/** Aggregates that keep whole events, of the type in `@type(…)`. */
export const KEEPS_EVENTS = /^(window|sorted|(min|max)by(ever)?)$/;

export function compileCreateTable(
  statement: Statement & { kind: 'table' },
  compiler: Compiler,
): CompiledStatement {
  const properties = new Map<string, EplType>();
  const columns: AggregateColumn[] = [];
  for (const column of statement.columns) {
    const { name, holds, isKey } = column;
    if (properties.has(name.text)) throw new CompileError(`there is already a column ${name.text}`, name);
    if (isKey && 'args' in holds) throw new CompileError('an aggregate cannot be a primary key', name);
    const aggregated = 'args' in holds ? compileColumn(column, holds, compiler) : undefined;
    if (aggregated) columns.push(aggregated);
    const type =
      'args' in holds ? (aggregated as AggregateColumn).aggregate.type : compiler.types.resolve(holds);
    if (isKey && type.kind === 'event') throw new CompileError('an event cannot be a primary key', name);
    properties.set(name.text, type);
  }
  if (compiler.scope.environment.variable(statement.name.text))
    throw new CompileError(`there is already a variable or a table ${statement.name.text}`, statement.name);
  const type = compiler.types.define(statement.name, properties);
  noteWhole({ kind: 'event', event: type });
  const keys = statement.columns.flatMap(({ name, isKey }) => (isKey ? name.text : []));
  const table = new Table(shapeOf(type, keys, columns), compiler.context);
  compiler.windows.set(type.name, table);
  return {
    open(host: Host) {
      const store = table.storeIn(host);
      store.host = host;
      return { cancel() {}, persist: (archive) => store.persist(archive) };
    },
  };
}

/** `values` are those of `keys`. A lookup takes its columns in the order of their names. */
export function rowKeyCode(keys: string[], values: Code[]): Code {
  const valueOf = (name: string): Code => values[keys.indexOf(name)] as Code;
  return keyOfParts(keys.toSorted().map((name) => ({ loose: false, value: valueOf(name) })));
}

function shapeOf(type: EventType, keys: string[], columns: AggregateColumn[]): TableShape {
  const read = (name: string): Code => js`(${propertyCode(js`e`, name)} ?? null)`;
  const names = [...type.properties.keys()];
  const values = names.map((name) => {
    const place = columns.findIndex((column) => column.name === name);
    return place === -1 ? read(name) : js`totals ? totals[${literal(place)}].value() : null`;
  });
  return {
    type,
    keys,
    columns,
    keyOf: generate(js`e`, js`return ${rowKeyCode(keys, keys.map(read))};`),
    rowOf: generate(js`e, totals`, js`return ${recordCode(names, values)};`),
  };
}

/** Its first argument names the type of what it takes, as in `sum(int)`. */
function compileColumn({ name, eventType }: TableColumn, call: Call, compiler: Compiler): AggregateColumn {
  const kind = call.name.text.toLowerCase();
  if (kind === 'first' || kind === 'last')
    throw new CompileError(`a table cannot keep ${kind}(…): declare window(*), and read its ${kind}()`, call);
  const [first, ...rest] = call.args;
  const takesEvents = KEEPS_EVENTS.test(kind) || (first?.kind === 'wildcard' && !kind.startsWith('count'));
  const filtered = !takesEvents && kind !== 'nth' && kind !== 'rate' && rest.length > 0;
  let [slots, args]: [Slot[], Expression[]] = [[], first ? [first] : []];
  if (takesEvents) {
    if (!eventType)
      throw new CompileError(`${kind} needs the type of its events, as in @type(Reading)`, call);
    if (kind === 'window' && first?.kind !== 'wildcard')
      throw new CompileError('a table can keep only window(*)', call);
    [slots, args] = [[slotFor(0, [], compiler.types.eventType(eventType))], call.args];
  } else if (first?.kind === 'chain') {
    const type = compiler.types.resolve({ ...first, name: printExpression(first), dimensions: 0 });
    slots = [{ slot: 0, names: ['value'], type, implicit: false }];
    args = [chainOf({ ...call.name, text: 'value' }), ...(filtered ? [] : rest)];
  }
  const scope: Scope = { slots, environment: compiler.scope.environment };
  const links = [{ ...call, args, name: { ...call.name, text: kind.replace(/^f(m..)/, '$1') } }];
  const aggregate = compileAggregate({ ...call, kind: 'chain', links }, scope, { removes: true });
  if (!aggregate) throw unsupported(`the aggregate ${call.name.text}`, call);

  // No window of its own bounds what it keeps.
  return {
    name: name.text,
    call,
    aggregate: { ...aggregate, grows: 'size' in aggregate.create() },
    input: slots[0]?.type,
    filtered,
  };
}
