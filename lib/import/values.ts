import { toTagged } from '../base/events/tagged';
import { placed } from '../base/input/input-error';
import { areStrays, looksNumeric, notFinite, readNumber, type DecimalMarks } from './numbers';
import type { Cell } from './store/cells';
import { needColumn, quoted, type Column, type Job, type Table } from './table';

const MISSING = /^(n\/?a|#n\/a|null|none|[-–—?]+)$/i;
const BOOLEAN = /^(true|false)$/i;
// Leading zeros, or more digits than a number holds.
const isIdentifier = (text: string): boolean =>
  /^0\d+$/.test(text) || (text.length > 15 && isLongWhole(text));

/** Spreadsheets may add thousands separators, or decimals that are zero. */
function isLongWhole(text: string): boolean {
  const [, whole] = /^[-+]?(\d+|\d{1,3}(?:[,.'’\s]\d{3})+)(?:[.,]0+)?$/.exec(text) ?? [];
  return whole !== undefined && !Number.isSafeInteger(Number(whole.replace(/\D/g, '')));
}

/** Reads a column's value in any row. */
export function cellReader(
  column: Column,
  table: Table,
  marks: DecimalMarks,
  job: Job,
): (row: number) => Cell {
  const staysText = job.options.textFields
    ?.map((name) => needColumn(table, name, '--text-fields'))
    .includes(column);
  const read = table.untyped && !staysText ? valueReader(column, table, marks, job) : undefined;
  return (row) => {
    const cell = column.cells.at(row);
    if (read) return typeof cell === 'string' ? read(cell) : cell;
    return table.untyped && (typeof cell === 'number' || typeof cell === 'boolean') ? String(cell) : cell;
  };
}

/** Decides from all of a column's text what it holds, and returns the reader of its cells. */
function valueReader(column: Column, table: Table, marks: DecimalMarks, job: Job): (text: string) => Cell {
  const counts = { number: 0, boolean: 0, word: 0, code: 0 };
  const first: Partial<typeof counts> = {};
  const asText = (text: string): Cell => text;
  for (let row = 0; row < column.cells.length; row += 1) {
    const cell = column.cells.at(row);
    if (typeof cell === 'number') counts.number += 1;
    if (typeof cell !== 'string') continue;
    if (isIdentifier(cell)) {
      job.notes.push(`${quoted(column.name)} stays text, as ${quoted(cell)} would lose digits as a number`);
      return asText;
    }
    const kind = kindOf(cell);
    if (kind === undefined) continue;
    counts[kind] += 1;
    first[kind] ??= row;
  }
  const remark = (row: number, outcome: string): void => {
    const text = `${quoted(column.cells.at(row))} in ${quoted(column.name)} is no number; ${outcome}`;
    job.warnings.push(placed(text, table.placeOf(row)));
  };
  if (counts.number === 0) {
    const isBoolean = counts.boolean > 0 && counts.word + counts.code === 0;
    return isBoolean ? (text) => (BOOLEAN.test(text) ? text.toLowerCase() === 'true' : undefined) : asText;
  }
  if (first.code !== undefined && !areStrays(counts.code, counts.number)) {
    if (counts.number >= counts.code) remark(first.code, 'the whole column stays text');
    return asText;
  }
  const word = first.code ?? first.word ?? first.boolean;
  if (word !== undefined) remark(word, 'such values stay text among the numbers');
  const mark = marks.of(column);
  return (text) => {
    const number = readNumber(text, mark) ?? notFinite(text);
    if (number !== undefined) return toTagged(number);
    return MISSING.test(text) ? undefined : text;
  };
}

/** A word, such as "unavailable", is a sensor's state. A code, such as "A12", shows that "12" is one too. */
function kindOf(text: string): 'number' | 'boolean' | 'word' | 'code' | undefined {
  if (looksNumeric(text) || notFinite(text) !== undefined) return 'number';
  if (MISSING.test(text)) return undefined;
  if (BOOLEAN.test(text)) return 'boolean';
  return /\d/.test(text) ? 'code' : 'word';
}
