import { CompileError } from '../errors';
import { converter } from '../expressions';
import type { Scope, Slot } from '../expressions/scope';
import type { Compiler } from '../runtime/contracts';
import type { Name } from '../syntax/expression-tree';
import type { Column } from '../syntax/statement-tree';
import type { EplEvent, EventType } from '../types';
import {
  type Cell,
  type Columns,
  compileSelection,
  refuseRepeats,
  rowBuilder,
  type Selection,
} from './columns';
import { codeOf, inline } from '../expressions/inline';
import { js } from '../values/code';

/** Rows of the type `target`, which is defined by them if it is new. Each is a new object, as windows need. */
export function compileInsert(
  target: Name,
  names: Name[] | undefined,
  columns: Column[],
  scope: Scope,
  wildcard: Slot[],
  compiler: Compiler,
): Columns {
  if (names && columns.some(({ expression }) => expression.kind === 'wildcard' && !expression.stream)) {
    throw new CompileError('insert into cannot have both a list of columns and *', target);
  }
  const selected = compileSelection(columns, scope, wildcard);
  const selection = names ? renamed(selected, names, target) : selected;
  const type = compiler.types.get(target.text);
  if (!type) {
    const properties = new Map(selection.cells.map((cell) => [cell.name, cell.type]));
    return {
      type: compiler.types.define(target, properties, selection.open.length > 0),
      row: rowBuilder(selection),
    };
  }
  const only = !names && columns.length === 1 && !columns[0]?.alias ? selection.cells[0] : undefined;
  if (only && !selection.whole && only.type.kind === 'event' && !type.properties.has(only.name)) {
    if ([only.type.event, ...only.type.event.supertypes].includes(type)) {
      return { type, row: (frame) => ({ ...(only.evaluate(frame) as EplEvent | null) }) };
    }
  }
  return { type, row: rowBuilder(fitted(selection, type, target)) };
}

function renamed({ cells }: Selection, names: Name[], target: Name): Selection {
  if (names.length !== cells.length) {
    throw new CompileError(
      `insert into names ${names.length} columns, but ${cells.length} are selected`,
      target,
    );
  }
  const named = names.map((name, index) => ({ ...(cells[index] as Cell), name: name.text, at: name }));
  refuseRepeats(named);
  return { cells: named, open: [] };
}

/** The selection as the properties of `type`, with null for those that it lacks. */
function fitted({ cells, open, whole }: Selection, type: EventType, target: Name): Selection {
  const extra = cells.filter(({ name }) => !type.properties.has(name));
  if (extra[0] && !type.open && !whole) {
    throw new CompileError(`${type.name} has no property ${extra[0].name} to insert into`, extra[0].at);
  }
  const declared = [...type.properties].map(([name, wanted]): Cell => {
    const cell = cells.find((candidate) => candidate.name === name) ?? unlisted(name, open, target);
    const convert = converter(cell.type, wanted, cell.at);
    return { ...cell, type: wanted, evaluate: inline(js`${convert}(${codeOf(cell.evaluate)})`) };
  });
  return type.open ? { cells: [...declared, ...extra], open } : { cells: declared, open: [] };
}

function unlisted(name: string, open: Selection['open'], at: Name): Cell {
  const [event] = open;
  if (!event) return { name, at, type: { kind: 'null' }, evaluate: () => null };
  return {
    name,
    at,
    type: { kind: 'untyped' },
    evaluate(frame) {
      const owner = event(frame) as EplEvent | null;
      return owner && Object.hasOwn(owner, name) ? (owner[name] ?? null) : null;
    },
  };
}
