import { InputError, type Place } from '../base/input/input-error';
import { StoredCells, type Cell } from './store/cells';
import { checkSize, type Job, type Table } from './table';

/** Gathers a table row by row. A column comes into being with its first value. */
export class TableBuilder {
  rowCount = 0;
  private readonly columns = new Map<string, StoredCells>();
  /** The rows from which on the distance between a row and its line is another, with that distance. */
  private readonly shiftRows: number[] = [];
  private readonly shifts: number[] = [];

  constructor(
    private readonly file: string,
    private readonly job: Job,
  ) {}

  /** Starts a row, and gives its number. */
  addRow(line?: number): number {
    const row = this.rowCount++;
    checkSize(this.rowCount, this.columns.size, this.file);
    if (line !== undefined && this.shifts.at(-1) !== line - row) {
      this.shiftRows.push(row);
      this.shifts.push(line - row);
    }
    return row;
  }

  add(record: Record<string, Cell>, line?: number): number {
    const row = this.addRow(line);
    for (const name in record) this.column(name).set(row, record[name]);
    return row;
  }

  /** One that is no part of the table. */
  scratchColumn(): StoredCells {
    return new StoredCells(this.job.spool);
  }

  column(name: string): StoredCells {
    let cells = this.columns.get(name);
    if (!cells) {
      checkSize(this.rowCount, this.columns.size + 1, this.file);
      this.columns.set(name, (cells = new StoredCells(this.job.spool)));
    }
    return cells;
  }

  readonly placeOf = (row: number): Place => {
    const shift = this.shifts[this.shiftRows.findLastIndex((first) => first <= row)];
    return shift === undefined
      ? { file: `${this.file} (record ${row + 1})` }
      : { file: this.file, line: row + shift, column: 1 };
  };

  table(traits: Partial<Table> = {}): Table {
    const { file, rowCount, placeOf } = this;
    if (rowCount === 0) throw new InputError('the recording has no rows', { file });
    const columns = [...this.columns].map(([name, cells]) => {
      cells.set(rowCount - 1, undefined);
      return { name, cells };
    });
    return { file, columns, rowCount, untyped: false, pointByDefault: true, placeOf, ...traits };
  }
}
