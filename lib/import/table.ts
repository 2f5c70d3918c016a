import { counted, someOf } from '../base/text/words';
import { InputError, placed, type Place } from '../base/input/input-error';
import { type Json, valueAt } from '../base/input/json';
import { plainJson } from '../base/input/long-integer';
import type { ImportOptions } from './options';

const MAX_ROWS = 5_000_000;
const MAX_COLUMNS = 10_000;
const MAX_CELLS = 40_000_000;

/** Undefined where a row has no value. */
export type Cell = Json | undefined;

export interface Column {
  name: string;
  /** What a ThingSpeak channel calls this field. */
  label?: string;
  /** What a row of units under the header says. */
  unit?: string;
  cells: Cell[];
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
}

/** The options of one import, and what it has to tell. */
export class Job {
  readonly notes: string[] = [];
  readonly warnings: string[] = [];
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
export function findColumn({ columns }: Table, wanted: string): Column | undefined {
  const same = (name?: string): boolean => name?.trim().toLowerCase() === wanted.trim().toLowerCase();
  const direct =
    columns.find(({ name }) => name === wanted) ??
    columns.find(({ name }) => same(name)) ??
    columns.find(({ label }) => same(label));
  if (direct) return direct;
  const [head, ...path] = wanted.split('.');
  const cells = columns.find(({ name }) => name === head)?.cells.map((cell) => valueAt(cell, path));
  return cells?.some((cell) => cell !== undefined) ? { name: wanted, cells } : undefined;
}

export function needColumn(table: Table, wanted: string, flag: string): Column {
  const column = findColumn(table, wanted);
  if (column) return column;
  const reason = `${flag}: there is no column ${quoted(wanted)}; the columns are ${namesOf(table.columns)}`;
  throw new InputError(reason, { file: table.file });
}

export function isEmpty(cell: Cell): cell is undefined | null | '' {
  return cell === undefined || cell === null || cell === '';
}

export function namesOf(columns: { name: string }[]): string {
  const names = columns.map(({ name }) => quoted(name));
  return someOf(names, 20);
}

/** A value for a message, on one short line. */
export function quoted(value: Cell): string {
  const text = plainJson(value ?? '');
  return text.length > 60 ? `${text.slice(0, 58)}…"` : text;
}
