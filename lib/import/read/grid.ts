// From the rows of a CSV file or a spreadsheet to named columns.
import { InputError } from '../../base/input/input-error';
import { counted } from '../../base/text/words';
import { rowsWhere, someCell, type Cells, type StoredCells } from '../store/cells';
import { hasValue, isHistoryHeader, type Column, type Job, type Table } from '../table';
import { TableBuilder } from '../table-builder';
import { splitDate } from '../time/date-text';
import { timeNameRank } from '../time/names';
import { findHeader, isUnitsRow, namesAnew, numbersTheRows, type Row } from './csv-layout';

export interface Grid {
  file: string;
  /** The first rows, from `--header-line` on. */
  sample: Row[];
  /** Called once. */
  rowsFrom(line: number): Iterable<Row>;
  /** How the rows were found, for the user. */
  origin: string;
  pointByDefault: boolean;
}

/** The rows under a header, by position, with how many values each had. */
interface Body {
  table: Table;
  cells: Cells[];
  widthOf(row: number): number;
  /** Those that only a later header names. */
  later: Column[];
}

export function readGrid(grid: Grid, job: Job): Table {
  const { file, sample } = grid;
  const header = chooseHeader(sample, file, job);
  const naming = header ? `named on line ${header.line}` : 'with no header, so named column1, column2…';
  job.notes.push(`${grid.origin}, ${naming}`);

  const [under, next] =
    header && job.options.interval === undefined ? sample.slice(sample.indexOf(header) + 1) : [];
  const units = under && next && isUnitsRow(under, next) ? under : undefined;
  if (units) job.notes.push(`line ${units.line} holds no reading, and is taken for units`);

  const names = header?.cells ?? [];
  const body = readBody(grid, names, ((units ?? header)?.lastLine ?? 0) + 1, job);
  if (!header) return { ...body.table, columns: named([], body.cells) };
  const fitted = fitToHeader(body, names, job);
  if (units) for (const column of fitted.columns) column.unit = units.cells[names.indexOf(column.name)];
  return fitted;
}

function chooseHeader(rows: Row[], file: string, { options: { headerLine } }: Job): Row | undefined {
  if (headerLine === undefined) return findHeader(rows);
  if (headerLine === 0) return undefined;
  if (rows[0]?.line === headerLine) return rows[0];
  throw new InputError('--header-line: this line names no columns', { file, line: headerLine, column: 1 });
}

function readBody(grid: Grid, names: string[], firstLine: number, job: Job): Body {
  const { file } = grid;
  const builder = new TableBuilder(file, job);
  const widths = builder.scratchColumn();
  const cells = names.map((_, index) => builder.column(`#${index}`));
  const later = new Map<string, StoredCells>();
  const timeNames = names.filter((name) => timeNameRank(name) >= 3);
  const columnNamed = (name: string): StoredCells =>
    cells[names.indexOf(name)] ?? (later.set(name, builder.column(`=${name}`)).get(name) as StoredCells);
  /** The columns of the latest header, if it is not the first. */
  let reordered: StoredCells[] | undefined;

  for (const { cells: texts, values, line } of grid.rowsFrom(firstLine)) {
    if (/^#(\s|$)/.test(texts[0] ?? '')) continue;
    // Loggers repeat the header when they restart, and InfluxDB writes one for each measurement.
    const isRepeat = names.length > 0 && names.every((name, index) => name === texts[index]);
    if (isRepeat && !texts.slice(names.length).some(Boolean)) {
      reordered = undefined;
    } else if (isRepeat || namesAnew(texts, timeNames)) {
      if (later.size === 0 && !reordered) job.notes.push(`line ${line} names the columns anew`);
      reordered = texts.slice(0, texts.findLastIndex(Boolean) + 1).map(columnNamed);
    } else if (reordered && texts.slice(reordered.length).some(Boolean)) {
      job.badRow(tooMany(texts.length, reordered.length), () => ({ file, line, column: 1 }));
    } else {
      const row = builder.addRow(line);
      while (!reordered && cells.length < texts.length) cells.push(builder.column(`#${cells.length}`));
      texts.forEach((text, index) =>
        (reordered ?? cells)[index]?.set(row, values?.[index] ?? (text || undefined)),
      );
      widths.set(row, reordered ? names.length : texts.length);
    }
  }
  return {
    table: builder.table({ untyped: true, pointByDefault: grid.pointByDefault || cells.length === 1 }),
    cells,
    widthOf: (row) => widths.at(row) as number,
    later: [...later].map(([name, column]) => ({ name, cells: column })),
  };
}

const tooMany = (values: number, names: number): string =>
  `this row has ${values} values, and the header has ${names}; name every column, put quotes around values that hold the separator, give --header-line or --delimiter`;

function fitToHeader({ table, cells, widthOf, later }: Body, header: string[], job: Job): Table {
  const { rowCount } = table;
  const overflows = (row: number, width: number): boolean =>
    widthOf(row) > width && cells.some((column, index) => index >= width && hasValue(column.at(row)));
  // An empty last value may be a mere closing separator, unless the dates stand one column off their name.
  const datesAreOff =
    timeNameRank(header[0] ?? '') === 4 &&
    !timeNameRank(header[1] ?? '') &&
    splitDate(String(cells[1]?.at(0)))?.date !== undefined;
  const isLonger = (row: number): boolean =>
    datesAreOff ? widthOf(row) > header.length : overflows(row, header.length);
  const isShort = rowsWhere(rowCount, isLonger).length * 2 > rowCount;
  const unnamedEnd = header.at(-1) === '' && someCell(cells[header.length - 1] ?? [], hasValue);
  const hasRowNumbers =
    (isShort || unnamedEnd || header[0] === '') && numbersTheRows(cells[0] ?? [], cells[1]?.at(0));
  const names = hasRowNumbers && header[0] !== '' ? ['', ...header] : header;
  if (hasRowNumbers) job.notes.push('the first column has no name and numbers the rows; it is left out');

  const lastNamed = names.findLastIndex((name) => name !== '');
  let [short, firstShort] = [0, 0];
  const kept = rowsWhere(rowCount, (row) => {
    if (widthOf(row) <= lastNamed && short++ === 0) firstShort = row;
    if (!overflows(row, names.length)) return true;
    job.badRow(tooMany(widthOf(row), names.length), () => table.placeOf(row));
    return false;
  });
  // Home Assistant writes the columns of attributes only for the entities that have them.
  if (short > 0 && !isHistoryHeader(names)) {
    job.warnings.push(
      `too few values in ${counted(short, 'row')}, from line ${table.placeOf(firstShort).line}; the last columns are taken as empty`,
    );
  }
  const columns = [...named(names, cells.slice(0, names.length)).slice(hasRowNumbers ? 1 : 0), ...later];
  return kept.length < rowCount ? withRows({ ...table, columns }, kept) : { ...table, columns };
}

function withRows(table: Table, rows: Uint32Array): Table {
  return {
    ...table,
    columns: table.columns.map((column) => ({
      ...column,
      cells: { length: rows.length, at: (row) => column.cells.at(rows[row] ?? 0) },
    })),
    rowCount: rows.length,
    placeOf: (row) => table.placeOf(rows[row] ?? 0),
  };
}

function named(names: string[], cells: Cells[]): Column[] {
  const taken = new Set<string>();
  return cells.flatMap((column, index) => {
    if (!names[index] && !someCell(column, hasValue)) return [];
    const written = names[index]?.replace(/^#\s+/, '').replace(/\s+/g, ' ') || `column${index + 1}`;
    let name = written;
    while (taken.has(name)) name += `_${index + 1}`;
    taken.add(name);
    return { name, cells: column, ...(name !== written && { label: written }) };
  });
}
