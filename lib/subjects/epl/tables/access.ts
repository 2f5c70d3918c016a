// A table in an expression: `Peaks[id].peak`, `Peaks[id]`, `Totals.count` and `Peaks.keys()`.
import { CompileError } from '../errors';
import { compileExpression, converter } from '../expressions';
import { findStart, suggestion } from '../expressions/names';
import type { Frame, Scope, Typed } from '../expressions/scope';
import { arrayOf, OBJECT, TABLE_ROW } from '../expressions/typing';
import type { Compiler } from '../runtime/contracts';
import type { Expression, Link } from '../syntax/expression-tree';
import type { EplType, Value } from '../types';
import type { Span } from '../../../base/text/splice';
import { storeOf, type Table, tableNamed } from './index';
import type { Row, TableStore } from './store';

/** The values of a table's primary key, each as its column's type. */
export function compileKeys(
  { shape }: Table,
  given: Expression[],
  scope: Scope,
  at: Span,
): (frame: Frame) => Value[] {
  const { keys, type } = shape;
  if (given.length !== keys.length) {
    const wanted = keys.length === 0 ? 'no primary key' : `the primary key ${keys.join(', ')}`;
    throw new CompileError(
      `the table ${type.name} has ${wanted}, but is given ${given.length} value${given.length === 1 ? '' : 's'} for it`,
      at,
    );
  }
  const parts = given.map((expression, index) => {
    const { type: from, evaluate } = compileExpression(expression, scope);
    return {
      evaluate,
      convert: converter(from, type.properties.get(keys[index] as string) as EplType, expression),
    };
  });
  return (frame) => parts.map(({ evaluate, convert }) => convert(evaluate(frame)));
}

/** Undefined for any other expression, and for a chain that goes on past the column. */
export function compileTableAccess(chain: Expression, scope: Scope, compiler: Compiler): Typed | undefined {
  if (chain.kind !== 'chain' || chain.root) return undefined;
  const [first, ...links] = chain.links;
  if (first?.kind !== 'property' || !compiler.windows.has(first.name.text)) return undefined;
  // A stream of that name comes first, but has no keys.
  if (links[0]?.kind !== 'index' && findStart(chain.links, scope)) return undefined;
  const table = tableNamed(first.name, compiler);
  const index = links[0]?.kind === 'index' ? links[0].index : undefined;
  const [member, more] = index ? links.slice(1) : links;
  if (!table || more) return undefined;
  const store = storeOf(table, compiler);
  if (!index && member?.kind === 'call' && member.name.text.toLowerCase() === 'keys') {
    const single = table.shape.keys.length === 1;
    return {
      type: arrayOf(OBJECT),
      evaluate: () =>
        store()
          .keys()
          .map((keys) => (single ? (keys[0] ?? null) : keys)),
    };
  }
  if (member && member.kind !== 'property') return undefined;
  const keysOf = compileKeys(
    table,
    index?.kind === 'tuple' ? index.items : index ? [index] : [],
    scope,
    chain,
  );
  const [type, read] = member ? columnReader(table, member) : rowReader(table);
  return {
    type,
    evaluate(frame) {
      const own = store();
      const row = own.get(keysOf(frame));
      return row ? read(row, own) : null;
    },
  };
}

type Reader = [EplType, (row: Row, store: TableStore) => Value];

function columnReader({ shape }: Table, { name }: Link & { kind: 'property' }): Reader {
  const { properties } = shape.type;
  const type = properties.get(name.text);
  if (!type)
    throw new CompileError(
      `the table has no column '${name.text}'${suggestion(name.text, [...properties.keys()])}`,
      name,
    );
  const place = shape.columns.findIndex((column) => column.name === name.text);
  return [
    type,
    place === -1 ? ({ plain }) => plain[name.text] ?? null : ({ totals }) => totals[place]?.value() ?? null,
  ];
}

function rowReader({ shape }: Table): Reader {
  return [{ kind: 'event', event: { ...shape.type, name: TABLE_ROW } }, (row, store) => store.eventOf(row)];
}
