import { toTagged } from '../base/events/tagged';
import { placed } from '../base/input/input-error';
import { areStrays, looksNumeric, readNumber, type DecimalMarks } from './numbers';
import { quoted, type Cell, type Column, type Job, type Table } from './table';

const MISSING = /^(n\/?a|#n\/a|null|none|[-–—?]+)$/i;
const BOOLEAN = /^(true|false)$/i;
const NOT_FINITE = /^([+-]?)(nan|inf|infinity)$/i;
// Leading zeros, or more digits than a number holds.
const isIdentifier = (text: string): boolean =>
  /^0\d+$/.test(text) || (text.length > 15 && isLongWhole(text));

/** Spreadsheets may add thousands separators, or decimals that are zero. */
function isLongWhole(text: string): boolean {
  const [, whole] = /^[-+]?(\d+|\d{1,3}(?:[,.'’\s]\d{3})+)(?:[.,]0+)?$/.exec(text) ?? [];
  return whole !== undefined && !Number.isSafeInteger(Number(whole.replace(/\D/g, '')));
}

/** Decides from all of a column's text what it holds, and returns the reader of its cells. */
export function valueReader(
  column: Column,
  table: Table,
  marks: DecimalMarks,
  job: Job,
): (text: string) => Cell {
  const counts = { number: 0, boolean: 0, word: 0, code: 0 };
  const first: Partial<typeof counts> = {};
  const asText = (text: string): Cell => text;
  for (const [row, cell] of column.cells.entries()) {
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
    const text = `${quoted(column.cells[row])} in ${quoted(column.name)} is no number; ${outcome}`;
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
  if (looksNumeric(text) || NOT_FINITE.test(text)) return 'number';
  if (MISSING.test(text)) return undefined;
  if (BOOLEAN.test(text)) return 'boolean';
  return /\d/.test(text) ? 'code' : 'word';
}

function notFinite(text: string): number | undefined {
  const [, sign, name] = NOT_FINITE.exec(text) ?? [];
  if (name === undefined) return undefined;
  return name.toLowerCase() === 'nan' ? NaN : Number(`${sign}Infinity`);
}
