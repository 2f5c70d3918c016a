import { counted, someOf } from '../base/text/words';
import { InputError, placed, type Place } from '../base/input/input-error';
import { isJsonObject, valueAt, type Json, type JsonObject } from '../base/input/json';
import { longDigits, plainJson } from '../base/input/long-integer';
import type { ImportOptions } from './options';
import { mapCells, someCell, type Cell, type Cells } from './store/cells';
import { Spool } from './store/spool';

const MAX_ROWS = 10_000_000;
const MAX_COLUMNS = 10_000;
const MAX_CELLS = 100_000_000;
const SAMPLE_ROWS = 50;
const MAX_DEPTH = 4;
const MAX_NESTED_FIELDS = 500;

export interface Column {
  name: string;
  /** What a ThingSpeak channel calls this field, or the name that it shares with another column. */
  label?: string;
  /** What a row of units under the header says. */
  unit?: string;
  cells: Cells;
}

/** A recording of any format, by column, as each column's meaning is decided from all its rows. */
export interface Table {
  file: string;
  columns: Column[];
  rowCount: number;
  /** Whether the format has only text, so that numbers must be recognised. */
  untyped: boolean;
  /** Whether the format suggests decimal points: JSON, or commas between columns. */
  pointByDefault: boolean;
  placeOf(row: number): Place;
  /** The instant from which a workbook counts its days, if that is not the usual one. */
  dayZero?: number;
  /** Whether the records stood in several lists, as for each entity of a history. */
  isGrouped?: boolean;
  /** What the format itself says each row's time, topic and payload are. The options come first. */
  time?: Column;
  topic?: Column;
  payload?: Column;
}

/** The options of one import, and what it has to tell. */
export class Job {
  readonly notes: string[] = [];
  readonly warnings: string[] = [];
  readonly spool = new Spool();
  private skipped = 0;
  private firstSkipped = '';

  constructor(readonly options: ImportOptions) {}

  /** Refuses a row, or counts it if the user chose to go on without such rows. */
  badRow(reason: string, place: () => Place): void {
    if (!this.options.skipBadRows) {
      throw new InputError(`${reason}, or leave such rows out with --skip-bad-rows`, place());
    }
    if (this.skipped++ === 0) this.firstSkipped = placed(reason, place());
  }

  allWarnings(): string[] {
    if (this.skipped === 0) return this.warnings;
    return [
      ...this.warnings,
      `left out ${counted(this.skipped, 'bad row')}, the first at ${this.firstSkipped}`,
    ];
  }
}

export function checkSize(rows: number, columns: number, file: string): void {
  const refuse = (limit: number, what: string): never => {
    throw new InputError(`the recording has more than the limit of ${counted(limit, what)}; split it`, {
      file,
    });
  };
  if (rows > MAX_ROWS) refuse(MAX_ROWS, 'row');
  if (columns > MAX_COLUMNS) refuse(MAX_COLUMNS, 'column');
  if (rows * columns > MAX_CELLS) refuse(MAX_CELLS, 'cell');
}

/** The column of that name, in any letter case, or at that dotted path in nested JSON. */
export function findColumn({ columns }: Pick<Table, 'columns'>, wanted: string): Column | undefined {
  const plain = (name: string): string => name.trim().toLowerCase().replaceAll(' ', '_');
  const same = (name?: string): boolean => name !== undefined && plain(name) === plain(wanted);
  const direct =
    columns.find(({ name }) => name === wanted) ??
    columns.find(({ name }) => same(name)) ??
    columns.find(({ label }) => same(label));
  if (direct) return direct;
  const [head, ...path] = wanted.split('.');
  const outer = columns.find(({ name }) => name === head);
  const column = outer && inside(outer, path);
  return column && someCell(column.cells, (cell) => cell !== undefined) ? column : undefined;
}

function inside({ name, cells }: Column, path: string[]): Column {
  return { name: [name, ...path].join('.'), cells: mapCells(cells, (cell) => valueAt(cell, path)) };
}

/** The fields inside the objects of the first rows, outer ones first. */
export function nestedColumns({ columns, rowCount }: Table): Column[] {
  const found = new Map<string, { column: Column; depth: number }>();
  const visit = (outer: Column, value: Json | undefined, path: string[]): void => {
    if (!isJsonObject(value) || longDigits(value) || path.length >= MAX_DEPTH) return;
    for (const [key, child] of Object.entries(value)) {
      const column = inside(outer, [...path, key]);
      if (found.size < MAX_NESTED_FIELDS) found.set(column.name, { column, depth: path.length });
      visit(outer, child, [...path, key]);
    }
  };
  for (const column of columns)
    for (let row = 0; row < Math.min(rowCount, SAMPLE_ROWS); row += 1)
      visit(column, column.cells.at(row), []);
  return [...found.values()].sort((a, b) => a.depth - b.depth).map(({ column }) => column);
}

/** As `findColumn`, but the end of a path is enough. */
export function needColumn(table: Table, wanted: string, flag: string): Column {
  const column =
    findColumn(table, wanted) ??
    (table.time?.name === wanted ? table.time : undefined) ??
    nestedColumns(table).find(({ name }) => `.${name.toLowerCase()}`.endsWith(`.${wanted.toLowerCase()}`));
  if (column) return column;
  const reason = `${flag}: there is no column ${quoted(wanted)}; the columns are ${namesOf(table.columns)}`;
  throw new InputError(reason, { file: table.file });
}

export function isEmpty(cell: Cell): cell is undefined | null | '' {
  return cell === undefined || cell === null || cell === '';
}

export const hasValue = (cell: Cell): boolean => !isEmpty(cell);

export function recordAt(columns: Column[], row: number): JsonObject {
  const entries = columns.map(({ name, cells }) => [name, cells.at(row)] as const);
  return Object.fromEntries(entries.filter(([, cell]) => cell !== undefined)) as JsonObject;
}

/** Whether these are the columns of a download from Home Assistant's history panel. */
export const isHistoryHeader = (names: string[]): boolean =>
  names.slice(0, 3).join().toLowerCase() === 'entity_id,state,last_changed';

export function namesOf(columns: { name: string }[]): string {
  const names = columns.map(({ name }) => quoted(name));
  return someOf(names, 20);
}

/** A value for a message, on one short line. */
export function quoted(value: Cell): string {
  const text = plainJson(value ?? '');
  return text.length > 60 ? `${text.slice(0, 58)}…"` : text;
}
