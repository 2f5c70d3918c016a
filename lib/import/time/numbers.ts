import { InputError } from '../../base/input/input-error';
import { approximate } from '../../base/input/long-integer';
import type { Offsets } from '../../base/time/offsets';
import { readNumber, type DecimalMarks } from '../numbers';
import { TIME_UNITS, type TimeUnit } from '../options';
import { mapCells, numbersOf } from '../store/cells';
import { quoted, type Column, type Job, type Table } from '../table';
import { unitInName } from './names';
import { WallClock } from './wall-clock';

const DAY = 86_400_000;
const MILLISECONDS = { ns: 1e-6, us: 1e-3, ms: 1, s: 1000, min: 60_000, h: 3_600_000, d: DAY, excel: DAY };
const EXCEL_EPOCH = Date.UTC(1899, 11, 30);
const [EARLIEST, LATEST] = [Date.UTC(1990, 0), Date.UTC(2100, 0)];
const isPlausibleDate = (instant: number): boolean => instant >= EARLIEST && instant < LATEST;

/** Each row's time in milliseconds, or NaN if it has none. */
export interface Times {
  values: Float64Array;
  /** Whether they count from 1970, and not from the start of the recording. */
  absolute: boolean;
  /** How they were read, for the user. */
  reading: string;
  /** The offsets that were written, if they are those of a place, and each row's own. */
  local?: { offsets: Offsets; offsetOf(row: number): number | undefined };
}

/** The unit in which a number is a date of this era. Only one can be. */
export function epochUnit(number: number): TimeUnit | undefined {
  return (['s', 'ms', 'us', 'ns'] as const).find((unit) => isPlausibleDate(number * MILLISECONDS[unit]));
}

export function readTimeNumbers(
  column: Column,
  table: Table,
  marks: DecimalMarks,
  job: Job,
  known?: TimeUnit,
): Times {
  const { dayZero = EXCEL_EPOCH } = table;
  const mark = marks.of(column);
  const numbers = numbersOf(mapCells(column.cells, approximate), (cell) =>
    typeof cell === 'number' ? cell : typeof cell === 'string' ? (readNumber(cell.trim(), mark) ?? NaN) : NaN,
  );
  const all = numbers.toSorted();
  const sorted = all.subarray(all.findIndex(Number.isFinite), all.findLastIndex(Number.isFinite) + 1);
  const median = sorted[sorted.length >> 1] ?? 0;
  const unit =
    job.options.timeUnit ??
    known ??
    unitInName(`${column.name} ${column.unit ?? ''}`) ??
    epochUnit(median) ??
    guessUnit();

  function guessUnit(): TimeUnit {
    const mayBeExcel = sorted.every((days) => isPlausibleDate(dayZero + days * DAY));
    if (mayBeExcel && /date|datum/i.test(column.name)) return 'excel';
    if (!mayBeExcel && column.name.toLowerCase() === 'time') {
      job.warnings.push(
        '"time" names no unit, and is read as milliseconds, as in a scenario; if that is wrong, give --time-unit',
      );
      return 'ms';
    }
    const row = Math.max(numbers.findIndex(Number.isFinite), 0);
    const reason = `${quoted(column.cells.at(row))} in ${quoted(column.name)} has no unit; give --time-unit with one of ${TIME_UNITS.join(', ')} (a spreadsheet's day number)`;
    throw new InputError(reason, table.placeOf(row));
  }

  if (unit === 'excel') {
    const timezone = job.options.timezone ?? 'UTC';
    const clock = new WallClock(timezone);
    const values = numbers.map((days) =>
      days > 0 && days < 1e6 ? (clock.instantOf(dayZero + Math.round(days * DAY)) ?? NaN) : NaN,
    );
    return { values, absolute: true, reading: `a spreadsheet's day numbers, in ${timezone}` };
  }
  const scale = MILLISECONDS[unit];
  const absolute = median * scale >= EARLIEST;
  const values = numbers.map((number) => {
    // To the microsecond, so that 1.1 s is 1100 and not 1100.0000000000002.
    if (!absolute)
      return Math.abs(number * scale) < EARLIEST ? Math.round(number * scale * 1000) / 1000 : NaN;
    // A row in another unit would land in 1970, or far ahead.
    const instant = Math.round(number * scale);
    return instant >= EARLIEST / 2 && instant < LATEST * 2 ? instant : NaN;
  });
  return { values, absolute, reading: `counted in ${unit} ${absolute ? 'since 1970' : 'from the start'}` };
}
