import { CsvError, parse } from 'csv-parse/sync';
import type { Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { splitDate } from '../time/date-text';
import { findHeader, isUnitsRow, likeliestSplit, numbersTheRows, type Row } from './csv-layout';
import { counted } from '../../base/text/words';
import { checkSize, isEmpty, type Cell, type Column, type Job, type Table } from '../table';
import { timeNameRank } from '../time/names';

const DELIMITERS = { ',': 'commas', '\t': 'tabs', ';': 'semicolons', '|': 'bars' } as Record<string, string>;
const SAMPLE_ROWS = 200;
const SAMPLE_LENGTH = 256 * 1024;
const UNCLOSED = 'a quote opens in this row and is not closed where its value ends; close or remove it';

export function readCsv(source: Source, job: Job): Table {
  const file = source.name;
  const [hint = '', declared] = /^\s*"?sep=(.)"?[^\n]*/i.exec(source.text) ?? [];
  const text = hint.replace(/[^\n]/g, '') + source.text.slice(hint.length).replace(/\r\n?/g, '\n');
  const chosen = job.options.delimiter ?? declared;
  const splits = (chosen ? [chosen] : Object.keys(DELIMITERS)).map((delimiter) => ({
    delimiter,
    rows: sample(text, delimiter, job.options.headerLine || 1),
  }));
  const { delimiter = ',', rows = [] } = likeliestSplit(splits) ?? {};
  const header = chooseHeader(rows, file, job);
  const naming = header ? `named on line ${header.line}` : 'with no header, so named column1, column2…';
  job.notes.push(`columns are split at ${DELIMITERS[delimiter] ?? `"${delimiter}"`}, ${naming}`);

  const [under, next] =
    header && job.options.interval === undefined ? rows.slice(rows.indexOf(header) + 1) : [];
  const units = under && next && isUnitsRow(under, next) ? under : undefined;
  if (units) job.notes.push(`line ${units.line} holds no reading, and is taken for units`);

  const names = header?.cells ?? [];
  const cells: Cell[][] = [];
  const lines: number[] = [];
  const widths: number[] = [];
  eachRow({ name: file, text }, delimiter, ((units ?? header)?.lastLine ?? 0) + 1, (row) => {
    // Loggers repeat the header when they restart.
    if (header && names.every((name, index) => name === row.cells[index])) return;
    if (/^#(\s|$)/.test(row.cells[0] ?? '')) return;
    checkSize(lines.length + 1, Math.max(cells.length, row.cells.length, names.length), file);
    while (cells.length < Math.max(row.cells.length, names.length)) cells.push(lines.map(() => undefined));
    cells.forEach((column, index) => column.push(row.cells[index] || undefined));
    lines.push(row.line);
    widths.push(row.cells.length);
  });

  const table: Table = {
    file,
    columns: [],
    rowCount: lines.length,
    untyped: true,
    pointByDefault: delimiter === ',' || cells.length === 1,
    placeOf: (row) => ({ file, line: lines[row], column: 1 }),
  };
  if (!header) return { ...table, columns: named([], cells) };
  const fitted = fitToHeader(table, names, cells, widths, job);
  if (units) for (const column of fitted.columns) column.unit = units.cells[names.indexOf(column.name)];
  return fitted;
}

function chooseHeader(rows: Row[], file: string, { options: { headerLine } }: Job): Row | undefined {
  if (headerLine === undefined) return findHeader(rows);
  if (headerLine === 0) return undefined;
  if (rows[0]?.line === headerLine) return rows[0];
  throw new InputError('--header-line: this line names no columns', { file, line: headerLine, column: 1 });
}

function fitToHeader(table: Table, header: string[], cells: Cell[][], widths: number[], job: Job): Table {
  const overflows = (row: number, width: number): boolean =>
    (widths[row] ?? 0) > width && cells.some((column, index) => index >= width && !isEmpty(column[row]));
  const rows = [...widths.keys()];
  const most = (test: (row: number) => boolean): boolean => rows.filter(test).length * 2 > rows.length;
  // An empty last value may be a mere closing separator, unless the dates stand one column off their name.
  const datesAreOff =
    timeNameRank(header[0] ?? '') === 4 &&
    !timeNameRank(header[1] ?? '') &&
    splitDate(String(cells[1]?.[0]))?.date !== undefined;
  const isShort = most((row) =>
    datesAreOff ? (widths[row] ?? 0) > header.length : overflows(row, header.length),
  );
  const unnamedEnd = header.at(-1) === '' && !cells[header.length - 1]?.every(isEmpty);
  const hasRowNumbers =
    (isShort || unnamedEnd || header[0] === '') && numbersTheRows(cells[0] ?? [], cells[1]?.[0]);
  const names = hasRowNumbers && header[0] !== '' ? ['', ...header] : header;
  if (hasRowNumbers) job.notes.push('the first column has no name and numbers the rows; it is left out');

  const kept = rows.filter((row) => {
    if (!overflows(row, names.length)) return true;
    const reason = `this row has ${widths[row]} values, and the header has ${names.length}; name every column, put quotes around values that hold the separator, give --header-line or --delimiter`;
    job.badRow(reason, () => table.placeOf(row));
    return false;
  });
  const short = kept.filter((row) => (widths[row] ?? 0) <= names.findLastIndex((name) => name !== ''));
  if (short[0] !== undefined) {
    const { line } = table.placeOf(short[0]);
    job.warnings.push(
      `too few values in ${counted(short.length, 'row')}, from line ${line}; the last columns are taken as empty`,
    );
  }
  const keep = (column: Cell[]): Cell[] =>
    kept.length < rows.length ? kept.map((row) => column[row]) : column;
  return {
    ...table,
    columns: named(names, cells.slice(0, names.length).map(keep)).slice(hasRowNumbers ? 1 : 0),
    rowCount: kept.length,
    placeOf: (row) => table.placeOf(kept[row] ?? 0),
  };
}

function named(names: string[], cells: Cell[][]): Column[] {
  const taken = new Set<string>();
  return cells.flatMap((column, index) => {
    if (!names[index] && column.every(isEmpty)) return [];
    let name = names[index]?.replace(/^#\s+/, '').replace(/\s+/g, ' ') || `column${index + 1}`;
    while (taken.has(name)) name += `_${index + 1}`;
    taken.add(name);
    return { name, cells: column };
  });
}

function sample(text: string, delimiter: string, firstLine: number): Row[] {
  const rows: Row[] = [];
  const end = text.indexOf('\n', offsetOfLine(text, firstLine) + SAMPLE_LENGTH);
  try {
    const start = { name: '', text: end === -1 ? text : text.slice(0, end) };
    eachRow(start, delimiter, firstLine, (row) => rows.push(row), SAMPLE_ROWS);
  } catch (error) {
    // The wrong delimiter, or a fault that the full reading will report.
    if (!(error instanceof InputError)) throw error;
  }
  return rows;
}

/** Visits the rows that hold something, with their values trimmed. */
function eachRow(
  source: Source,
  delimiter: string,
  firstLine: number,
  visit: (row: Row) => void,
  most = Infinity,
): void {
  let lastLine = firstLine - 1;
  let visited = 0;
  const enough = new Error('enough rows');
  const onRecord = (record: string[], { lines }: { lines: number }): undefined => {
    lastLine = firstLine - 1 + lines;
    let line = lastLine;
    const broken = record.filter((cell) => cell.includes('\n'));
    for (const cell of broken) line -= cell.split('\n').length - 1;
    // The parser gives up on such a quote only at the next one, and the rows between would be lost.
    if (broken.some((cell) => cell.startsWith('"'))) {
      throw new InputError(UNCLOSED, { file: source.name, line, column: 1 });
    }
    const cells = record.map((cell) => cell.trim());
    if (cells.every(isEmpty)) return;
    visit({ cells, line, lastLine });
    if (++visited >= most) throw enough;
  };
  try {
    parse(source.text.slice(offsetOfLine(source.text, firstLine)), {
      delimiter,
      record_delimiter: '\n',
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_empty_lines: true,
      on_record: onRecord,
    });
  } catch (error) {
    if (error === enough) return;
    if (!(error instanceof CsvError)) throw error;
    throw new InputError(UNCLOSED, { file: source.name, line: lastLine + 1, column: 1 });
  }
}

function offsetOfLine(text: string, line: number): number {
  let offset = 0;
  for (let at = 1; at < line && offset < text.length; at += 1)
    offset = text.indexOf('\n', offset) + 1 || text.length;
  return offset;
}
