// A table in an expression: `Peaks[id].peak`, `Peaks[id]`, `Totals.count` and `Peaks.keys()`.
import { CompileError } from '../errors';
import { compileExpression, converter } from '../expressions';
import { findStart, suggestion } from '../expressions/names';
import type { Scope, Typed } from '../expressions/scope';
import { arrayOf, OBJECT, TABLE_ROW } from '../expressions/typing';
import type { Compiler } from '../runtime/contracts';
import type { Expression, Name } from '../syntax/expression-tree';
import type { EplType } from '../types';
import type { Span } from '../../../base/text/splice';
import { rowKeyCode, storeOf, type Table, tableNamed } from './index';
import { codeOf, inline } from '../expressions/inline';
import { type Code, js, literal, Local } from '../values/code';
import { propertyCode } from '../values/records';
import { sampleOf } from '../aggregates';
import { valueCode } from '../aggregates/code';
import type { AggregateColumn } from './contracts';

/** Code for the values of a table's primary key, each as its column's type. */
export function compileKeys({ shape }: Table, given: Expression[], scope: Scope, at: Span): Code[] {
  const { keys, type } = shape;
  if (given.length !== keys.length) {
    const wanted = keys.length === 0 ? 'no primary key' : `the primary key ${keys.join(', ')}`;
    throw new CompileError(
      `the table ${type.name} has ${wanted}, but is given ${given.length} value${given.length === 1 ? '' : 's'} for it`,
      at,
    );
  }
  return given.map((expression, index) => {
    const { type: from, evaluate } = compileExpression(expression, scope);
    return js`${converter(from, type.properties.get(keys[index] as string) as EplType, expression)}(${codeOf(evaluate)})`;
  });
}

/** `store` is code for the table's rows in the current partition. */
export function rowCode({ shape }: Table, store: Code, keys: Code[]): Code {
  return js`${store}.get(${rowKeyCode(shape.keys, keys)})`;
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
  const keys = compileKeys(table, index?.kind === 'tuple' ? index.items : index ? [index] : [], scope, chain);
  const row = new Local();
  const [type, value]: [EplType, Code] = member
    ? columnOf(table, member.name, row)
    : [{ kind: 'event', event: { ...table.shape.type, name: TABLE_ROW } }, js`${store}().eventOf(${row})`];
  return {
    type,
    evaluate: inline(js`(${row} = ${rowCode(table, js`${store}()`, keys)}) === undefined ? null : ${value}`),
  };
}

function columnOf({ shape }: Table, name: Name, row: Local): [EplType, Code] {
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
    place === -1
      ? js`(${propertyCode(js`${row}.plain`, name.text)} ?? null)`
      : valueCode(
          sampleOf((shape.columns[place] as AggregateColumn).aggregate, true),
          js`${row}.totals[${literal(place)}]`,
        ),
  ];
}
