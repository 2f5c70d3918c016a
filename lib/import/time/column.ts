import { InputError } from '../../base/input/input-error';
import { longDigits } from '../../base/input/long-integer';
import { splitDate } from './date-text';
import { looksNumeric } from '../numbers';
import type { Cell } from '../store/cells';
import {
  findColumn,
  isEmpty,
  namesOf,
  needColumn,
  nestedColumns,
  type Column,
  type Job,
  type Table,
} from '../table';
import { epochUnit } from './numbers';
import { timeNameRank, unitInName } from './names';

const SAMPLE_CELLS = 99;

export type TimeKind = 'instant' | 'date' | 'clock' | 'epoch' | 'number';

/** The column that holds the time, or the date and the time of day. */
export function findTimeColumns(table: Table, job: Job): Column[] {
  const { timeField, timeUnit } = job.options;
  if (timeField !== undefined) {
    const names = findColumn(table, timeField) ? [timeField] : timeField.split(/[+,]/);
    return names.map((name) => needColumn(table, name, '--time-field'));
  }
  if (table.time) return [table.time];
  const ranked = (columns: Column[]): { column: Column; kind?: TimeKind; score: number }[] =>
    columns
      .map((column) => ({ column, kind: timeKindOf(column), rank: timeNameRank(lastName(column)) }))
      .map((candidate) => ({ ...candidate, score: score(candidate, timeUnit !== undefined) }))
      .sort((a, b) => b.score - a.score);
  const lastName = ({ name }: Column): string => (table.untyped ? name : name.replace(/.*\./, ''));
  const outer = ranked(table.columns);
  const candidates = outer[0]?.score ? outer : ranked(nestedColumns(table));
  const [chosen] = candidates;
  if (!chosen?.score) {
    const reason = `no column holds times; name one with --time-field, or space the rows with --interval 1s. The columns are ${namesOf(table.columns)}`;
    throw new InputError(reason, { file: table.file });
  }
  const ofKind = (wanted: TimeKind): Column | undefined =>
    candidates.find(({ kind }) => kind === wanted)?.column;
  const [date, clock] = [ofKind('date'), ofKind('clock')];
  if (date && clock && [date, clock].includes(chosen.column)) return [date, clock];
  const rivals = candidates.slice(1).filter((other) => other.score === chosen.score);
  if (rivals.length > 0) {
    job.warnings.push(
      `the time could also be ${namesOf(rivals.map(({ column }) => column))}; choose with --time-field`,
    );
  }
  return [chosen.column];
}

/** What most of a column's cells are, judged from rows spread over the whole of it. */
export function timeKindOf({ cells, name }: Column): TimeKind | undefined {
  const step = Math.ceil(cells.length / SAMPLE_CELLS);
  const mayBeCompact = timeNameRank(name) > 0 && !unitInName(name);
  const kinds: (TimeKind | undefined)[] = [];
  for (let row = 0; row < cells.length; row += step) {
    while (row < cells.length - 1 && isEmpty(cells.at(row))) row += 1;
    if (!isEmpty(cells.at(row))) kinds.push(kindOf(cells.at(row), mayBeCompact));
  }
  const count = (...wanted: TimeKind[]): number =>
    kinds.filter((kind) => kind && wanted.includes(kind)).length;
  const isMost = (...wanted: TimeKind[]): boolean => count(...wanted) * 2 >= Math.max(kinds.length, 1);
  // Spreadsheets leave the time out at midnight.
  if (isMost('instant', 'date')) return count('instant') > 0 ? 'instant' : 'date';
  if (isMost('clock')) return 'clock';
  if (isMost('epoch')) return 'epoch';
  return isMost('epoch', 'number') ? 'number' : undefined;
}

function kindOf(written: Cell, mayBeCompact: boolean): TimeKind | undefined {
  const cell = longDigits(written) ?? written;
  if (typeof cell !== 'string' && typeof cell !== 'number') return undefined;
  const text = String(cell);
  const numeric = looksNumeric(text);
  if (numeric && epochUnit(parseFloat(text))) return 'epoch';
  const parts = numeric && !mayBeCompact ? undefined : splitDate(text);
  if (!parts) return numeric ? 'number' : undefined;
  if (!parts.date) return 'clock';
  return parts.clock === undefined ? 'date' : 'instant';
}

function score(
  { column, kind, rank }: { column: Column; kind?: TimeKind; rank: number },
  hasUnit: boolean,
): number {
  const isNamed = rank >= 3 || (rank === 2 && (hasUnit || unitInName(column.name) !== undefined));
  if (kind === 'instant') return 30 + 3 * rank;
  if (kind === 'epoch') return rank > 0 ? 29 + 3 * rank : column.name === 'column1' ? 10 : 0;
  if (kind === 'date') return 20 + rank;
  if (kind === 'clock') return 10 + rank;
  if (kind === 'number') return isNamed ? (unitInName(column.name) ? 25 : 10) + rank : 0;
  // Chosen as a last resort, so that the message shows a value that cannot be read.
  return rank === 4 ? 1 : 0;
}
