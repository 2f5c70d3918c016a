import { countBy } from '../../base/structures/groups';
import { splitDate } from '../time/date-text';
import { looksNumeric } from '../numbers';
import { numbersOf, type Cell, type Cells } from '../store/cells';
import { timeNameRank } from '../time/names';

export const SAMPLE_ROWS = 200;

export interface Row {
  cells: string[];
  /** The numbers and Booleans of a spreadsheet, which need not be recognised. */
  values?: Cell[];
  line: number;
  lastLine: number;
}

/** Of the ways to split a file's first rows, the one that gives the steadiest table. Earlier ones win ties. */
export function likeliestSplit<Split extends { rows: Row[] }>(splits: Split[]): Split | undefined {
  return best(splits, ({ rows }) => {
    const width = commonest(rows.map(({ cells }) => cells.length).filter((length) => length > 1));
    if (width === undefined) return 0;
    const steady = rows.filter(({ cells }) => cells.length === width);
    // A stray separator in a title or a value does not make a table.
    const wide = rows.filter(({ cells }) => cells.length > 1);
    if (wide.length < 2 && rows.length > 1) return 0;
    // Decimal commas split steadily too, but they split no header, and leave other separators in the cells.
    const hasHeader = wide.some(({ cells }) => cells.length >= width - 1 && isLabels(cells));
    const plain = steady.filter(({ cells }) => !cells.some((cell) => /[;\t|]/.test(cell)));
    return (wide.length + plain.length / 2) / rows.length + (hasHeader ? 1 : 0);
  });
}

/** The row that names the columns, among the titles and remarks above the data. */
export function findHeader(rows: Row[]): Row | undefined {
  const shapes = rows.map(({ cells }) => (isLabels(cells) ? undefined : cells.map(kindOf).join('')));
  const usual = commonest(shapes.filter((shape) => shape !== undefined));
  const dataStart = usual === undefined ? rows.length : shapes.indexOf(usual);
  const width = Math.max(...rows.slice(usual === undefined ? 0 : dataStart).map(filled));
  const candidates = rows
    .slice(0, dataStart)
    .map((row, index) => ({ row, aboveData: shapes[index + 1] !== undefined }))
    .filter(({ row }, index) => shapes[index] === undefined && filled(row) * 2 >= width)
    .filter(({ row }) => row.cells.length > 1 || width === 1);
  const score = ({ row, aboveData }: (typeof candidates)[number]): number =>
    4 * Math.min(filled(row), width) + (row.cells.some(timeNameRank) ? 2 : 0) + (aboveData ? 1 : 0);
  const header = best(candidates, score)?.row;
  if (!header) return undefined;
  // An earlier table may be narrower, and have fewer rows.
  const startsTable = ({ cells }: Row, index: number): boolean =>
    namesAnew(cells, header.cells) &&
    shapes[index + 1] !== undefined &&
    rows[index + 1]?.cells.length === cells.length &&
    timeNameRank(rows[index + 1]?.cells[0] ?? '') === 0;
  return rows.slice(0, rows.indexOf(header)).find(startsTable) ?? header;
}

/** Whether a row is another header: it has the same name for the time, and no reading. */
export function namesAnew(cells: string[], names: string[]): boolean {
  return names.some((name) => cells.includes(name) && timeNameRank(name) >= 3) && isLabels(cells);
}

/** Whether values that have no name only number the rows, as R and pandas write them. */
export function numbersTheRows(values: Cells, next: Cell): boolean {
  const wholeOf = (value: Cell): number =>
    /^\d+([.,]0)?$/.test(String(value)) ? parseInt(String(value)) : NaN;
  const numbers = numbersOf(values, wholeOf).filter(Number.isFinite).sort();
  if (numbers.length * 2 <= values.length) return false;
  if (typeof next === 'string' && splitDate(next)) return true;
  return numbers.every((number, index) => index === 0 || number - 1 === numbers[index - 1]);
}

/** Whether the row under the header gives units. With no number or date in it, it cannot have a time. */
export function isUnitsRow(row: Row, next: Row): boolean {
  const hasReading = ({ cells }: Row): boolean => cells.some((cell) => 'nd'.includes(kindOf(cell)));
  return !hasReading(row) && hasReading(next);
}

function isLabels(cells: string[]): boolean {
  const kinds = cells.map(kindOf);
  // Columns may be numbered, as in time,1,2,3.
  return !kinds.includes('d') && (!kinds.includes('n') || timeNameRank(cells[0] ?? '') >= 3);
}

function kindOf(cell: string): string {
  if (cell === '') return '-';
  if (looksNumeric(cell)) return 'n';
  return splitDate(cell) ? 'd' : 't';
}

function filled({ cells }: Row): number {
  return cells.filter((cell) => cell !== '').length;
}

/** The later value wins a tie, as data comes after titles. */
function commonest<Value>(values: Value[]): Value | undefined {
  const counts = countBy(values, (value) => value);
  return best([...counts].reverse(), ([, count]) => count)?.[0];
}

function best<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const scores = items.map(score);
  return items[scores.indexOf(Math.max(...scores))];
}
