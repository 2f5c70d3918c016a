import { CompileError } from '../errors';
import { compileExpression } from '../expressions';
import type { Frame, Scope, Slot, Typed } from '../expressions/scope';
import { codeOf, inline } from '../expressions/inline';
import { js } from '../values/code';
import { propertyOf, recordOf, slotValue } from '../expressions/properties';
import type { Span } from '../../../base/text/splice';
import type { Expression, Name } from '../syntax/expression-tree';
import { NEW_ROW, TABLE_ROW, typeText } from '../expressions/typing';
import { chainOf, unwrapped } from '../syntax/walk';
import { printExpression } from '../syntax/print';
import type { Column } from '../syntax/statement-tree';
import type { EplEvent, EplType, EventType, Value } from '../types';
import { noteWhole } from '../values/usage';

export interface Cell extends Typed {
  name: string;
  at: Span;
}

/** A `select` list, with its wildcards spread out. */
export interface Selection {
  cells: Cell[];
  /** Events with no schema that a wildcard stands for: whatever they have is selected too. */
  open: ((frame: Frame) => Value)[];
  /** Set if the list is nothing but one event. */
  whole?: { type: EventType; evaluate(frame: Frame): Value };
}

export interface Columns {
  type: EventType;
  row(frame: Frame): EplEvent;
}

export function compileColumns(columns: Column[], scope: Scope, wildcard: Slot[]): Columns {
  return columnsOf(compileSelection(columns, scope, wildcard));
}

function columnsOf(selection: Selection): Columns {
  const { cells, open, whole } = selection;
  const row = rowBuilder(selection);
  if (whole)
    return {
      type: whole.type,
      row: inline(js`${codeOf(whole.evaluate)} ?? ${(frame: Frame) => row(frame)}(f)`),
    };
  const properties = new Map(cells.map(({ name, type }) => [name, type]));
  return { type: { name: 'row', properties, supertypes: [], open: open.length > 0 }, row };
}

/** Makes a new object for each row. */
export function rowBuilder({ cells, open }: Selection): (frame: Frame) => EplEvent {
  const row = recordOf(new Map(cells.map((cell) => [cell.name, cell])));
  if (open.length === 0) return row;
  if (open.length === 1)
    return inline(js`({ ...${codeOf(open[0] as Typed['evaluate'])}, ...${codeOf(row)} })`);
  return (frame) => {
    const spread = open.reduce<EplEvent>(
      (all, event) => ({ ...all, ...(event(frame) as EplEvent | null) }),
      {},
    );
    return { ...spread, ...row(frame) };
  };
}

/** Where Esper gives an empty row in place of null. */
function isEmptyIfMissing(expression: Expression, type: EplType): boolean {
  if (expression.kind === 'subquery') return expression.select.columns.length > 1;
  return typeText(type) === (expression.kind === 'case' ? NEW_ROW : TABLE_ROW);
}

/** As in Esper, a second `*` adds nothing. */
function withOneStar(columns: Column[]): Column[] {
  const isStar = ({ expression }: Column): boolean => expression.kind === 'wildcard' && !expression.stream;
  const first = columns.find(isStar);
  return columns.filter((column) => column === first || !isStar(column));
}

export function compileSelection(written: Column[], scope: Scope, wildcard: Slot[]): Selection {
  const selection: Selection = { cells: [], open: [] };
  const columns = withOneStar(written);
  const spread = (event: Typed, at: Span): void => {
    const type = event.type.kind === 'event' ? event.type.event : undefined;
    if (!type && event.type.kind !== 'untyped')
      throw new CompileError('only an event has columns for .* to select', at);
    noteWhole(event.type);
    if (!type || type.open) selection.open.push(event.evaluate);
    if (type && columns.length === 1) selection.whole = { type, evaluate: event.evaluate };
    for (const [name, propertyType] of type?.properties ?? []) {
      selection.cells.push({ ...propertyOf(event, name, propertyType), name, at });
    }
  };
  for (const column of columns) {
    const { expression, alias } = column;
    if (expression.kind !== 'wildcard') {
      const { type, evaluate } = compileExpression(expression, scope);
      const nested = isEmptyIfMissing(unwrapped(expression), type);
      selection.cells.push({
        name: alias?.text ?? printExpression(expression),
        type,
        evaluate: nested ? (frame) => evaluate(frame) ?? {} : evaluate,
        at: column,
      });
    } else if (expression.stream) {
      const event = compileStream(expression.stream, scope);
      if (alias) selection.cells.push({ ...event, name: alias.text, at: column });
      else spread(event, column);
    } else if (wildcard.length === 1) spread(slotValue(wildcard[0] as Slot), column);
    else {
      for (const slot of wildcard) {
        selection.cells.push({
          ...slotValue(slot),
          name: slot.names[0] ?? `stream_${slot.slot}`,
          at: column,
        });
      }
    }
  }
  for (const { type } of selection.cells) noteWhole(type);
  refuseRepeats(selection.cells);
  return selection;
}

export function refuseRepeats(cells: Cell[]): void {
  const seen = new Set<string>();
  for (const { name, at } of cells) {
    if (seen.has(name))
      throw new CompileError(`there are two columns named ${name}: rename one with "as"`, at);
    seen.add(name);
  }
}

function compileStream(name: Name, scope: Scope): Typed {
  const slot = scope.slots.find(({ names }) => names.includes(name.text));
  if (slot) return slotValue(slot);
  return compileExpression(chainOf(name), scope);
}
