import { parseExactJson, type Json } from '../../base/input/json';
import { jsonAsWritten } from '../../base/input/long-integer';
import type { Spool } from './spool';

/** Undefined where a row has no value. */
export type Cell = Json | undefined;

/** A column's values by row. An array is one. */
export interface Cells {
  readonly length: number;
  at(row: number): Cell;
}

const BLOCK_BITS = 10;
const IN_BLOCK = 2 ** BLOCK_BITS - 1;
const MAX_COMMON_VALUES = 2048;
const MAX_COMMON_LENGTH = 200;

/** A column in four bytes a row. Its first different values are in memory, and the others in the spool. */
export class StoredCells implements Cells {
  length = 0;
  /** 0 for no value, an index of `common`, or the complement of an address. */
  private readonly blocks: (Int32Array | undefined)[] = [];
  private readonly common: Cell[] = [undefined];
  private readonly codes = new Map<Cell, number>();
  private lastCode = 0;
  private lastRead: Cell;

  constructor(private readonly spool: Spool) {}

  set(row: number, cell: Cell): void {
    this.length = Math.max(this.length, row + 1);
    if (cell === undefined) return;
    const block = (this.blocks[row >> BLOCK_BITS] ??= new Int32Array(IN_BLOCK + 1));
    block[row & IN_BLOCK] = this.codes.get(cell) ?? this.store(cell);
  }

  at(row: number): Cell {
    const code = this.blocks[row >> BLOCK_BITS]?.[row & IN_BLOCK] ?? 0;
    if (code >= 0) return this.common[code];
    if (code !== this.lastCode) [this.lastCode, this.lastRead] = [code, decode(this.spool.read(~code))];
    return this.lastRead;
  }

  private store(cell: Json): number {
    const isSmall = typeof cell === 'string' ? cell.length <= MAX_COMMON_LENGTH : !(cell instanceof Object);
    if (!isSmall || this.common.length > MAX_COMMON_VALUES) return ~this.spool.write(encode(cell));
    // A piece of a string would keep all the text that it was cut from.
    const copy = typeof cell === 'string' ? (JSON.parse(JSON.stringify(cell)) as string) : cell;
    this.codes.set(copy, this.common.length);
    return this.common.push(copy) - 1;
  }
}

// Most cells are text, which needs no parser.
const encode = (cell: Json): string => (typeof cell === 'string' ? `'${cell}` : jsonAsWritten(cell));
const decode = (text: string): Json => (text[0] === "'" ? text.slice(1) : parseExactJson(text, 'a value'));

/** Cells that are worked out from those of the same rows. */
export function mapCells(cells: Cells, valueOf: (cell: Cell, row: number) => Cell): Cells {
  return { length: cells.length, at: (row) => valueOf(cells.at(row), row) };
}

/** The first row whose cell passes the test. */
export function findRow(cells: Cells, test: (cell: Cell, row: number) => unknown): number | undefined {
  for (let row = 0; row < cells.length; row += 1) if (test(cells.at(row), row)) return row;
  return undefined;
}

export function someCell(cells: Cells, test: (cell: Cell, row: number) => unknown): boolean {
  return findRow(cells, test) !== undefined;
}

export function numbersOf(cells: Cells, numberOf: (cell: Cell, row: number) => number): Float64Array {
  const numbers = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row += 1) numbers[row] = numberOf(cells.at(row), row);
  return numbers;
}

/** The rows that pass the test, in order. */
export function rowsWhere(count: number, test: (row: number) => boolean): Uint32Array {
  const rows = new Uint32Array(count);
  let found = 0;
  for (let row = 0; row < count; row += 1) if (test(row)) rows[found++] = row;
  return rows.subarray(0, found);
}
