import { InputError } from '../../base/input/input-error';
import { Offsets } from '../../base/time/offsets';
import { midnightOf, splitDate, type DateText } from './date-text';
import type { DateOrder } from '../options';
import { numbersOf, type Cell } from '../store/cells';
import { quoted, type Column, type Job, type Table } from '../table';
import type { Times } from './numbers';
import { WallClock } from './wall-clock';

const DAY = 86_400_000;
const ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** Reads a column of dates and times, in whatever spelling. */
export function readDates(column: Column, table: Table, job: Job): Times {
  const { timezone } = job.options;
  let order = job.options.dateOrder;
  let hasOrder = order !== undefined;
  const orderOfColumn = (): DateOrder => {
    if (!hasOrder) [hasOrder, order] = [true, dateOrderOf(column, table)];
    return order ?? 'dmy';
  };
  const refuse = (row: number, reason: string): never => {
    throw new InputError(`${quoted(column.cells.at(row))} ${reason}`, table.placeOf(row));
  };
  const ofRow = new Float32Array(column.cells.length).fill(NaN);
  const isWallTime = new Uint8Array(column.cells.length);
  const offsets = new Offsets();
  const values = numbersOf(column.cells, (cell, row) => {
    const part = split(cell);
    const wall =
      ((part?.date && midnightOf(part.date, part.order ?? orderOfColumn())) ?? NaN) + (part?.clock ?? 0);
    if (!part || Number.isNaN(wall)) return NaN;
    if (part.offset === undefined) {
      if (part.zoneName && !timezone)
        refuse(
          row,
          `is in ${part.zoneName}, which gives no certain offset; name the zone with --timezone, such as Asia/Kolkata`,
        );
      isWallTime[row] = 1;
      return wall;
    }
    const instant = wall - part.offset * 60_000;
    if (!part.universal) offsets.add(instant, (ofRow[row] = part.offset));
    return instant;
  });
  // A time with no offset is in the zone of those that have one.
  const zone = timezone ?? (offsets.areLocal ? offsets.zone() : undefined);
  const wallClock = new WallClock(zone ?? 'UTC');
  values.forEach((wall, row) => {
    if (!isWallTime[row]) return;
    const instant = wallClock.instantOf(wall) ?? NaN;
    if (Number.isNaN(instant) && !job.options.skipBadRows)
      refuse(row, `is a time that the clocks of ${zone} skipped; check --timezone, or give --skip-bad-rows`);
    [values[row], ofRow[row]] = [instant, (wall - instant) / 60_000];
  });
  const zoned = !isWallTime.includes(1);
  const offsetOf = (row: number): number | undefined => (Number.isNaN(ofRow[row]) ? undefined : ofRow[row]);
  const where = zone ? `in ${zone}` : 'with no zone, so in UTC unless --timezone says otherwise';
  const reading = ['dates', order && ORDER_NAMES[order], zoned ? 'with their own offsets' : where];
  const local = offsets.areLocal ? { offsets, offsetOf } : undefined;
  return { values, absolute: true, reading: reading.filter(Boolean).join(', '), local };
}

/** Reads times that have no date: a stopwatch, or a clock that may pass midnight. */
export function readClocks(column: Column): Times {
  let previous: number | undefined;
  const values = numbersOf(column.cells, (cell) => {
    const part = split(cell);
    if (part?.clock === undefined || part.date) return NaN;
    const wraps = previous !== undefined && part.clock < DAY && previous - part.clock > DAY / 2;
    const days = wraps ? Math.round(((previous ?? 0) - part.clock) / DAY) : 0;
    return (previous = part.clock + days * DAY);
  });
  return { values, absolute: false, reading: 'hours, minutes and seconds from 00:00, with no date' };
}

function split(cell: Cell): DateText | undefined {
  return typeof cell === 'string' || typeof cell === 'number' ? splitDate(String(cell)) : undefined;
}

/** Undefined if no date needs one. */
function dateOrderOf(column: Column, table: Table): DateOrder | undefined {
  const only: Partial<Record<DateOrder, number>> = {};
  let doubtful: number | undefined;
  let mayStartWithYear: number | undefined;
  let yearLast = false;
  for (let row = 0; row < column.cells.length; row += 1) {
    const part = split(column.cells.at(row));
    if (!part?.date || part.order) continue;
    const [dmy, mdy] = [midnightOf(part.date, 'dmy'), midnightOf(part.date, 'mdy')];
    if (dmy !== undefined && mdy !== undefined && dmy !== mdy) doubtful ??= row;
    else if (dmy !== mdy) only[dmy === undefined ? 'mdy' : 'dmy'] ??= row;
    if (midnightOf(part.date, 'ymd') === undefined) yearLast ||= (dmy ?? mdy) !== undefined;
    else if (part.date[0] !== part.date[2]) mayStartWithYear ??= row;
  }
  const refuse = (row: number, reason: string): never => {
    throw new InputError(
      `${quoted(column.cells.at(row))} in ${quoted(column.name)} ${reason}`,
      table.placeOf(row),
    );
  };
  const { dmy, mdy } = only;
  if (dmy !== undefined && mdy !== undefined) {
    const other = quoted(column.cells.at(Math.min(dmy, mdy)));
    refuse(
      Math.max(dmy, mdy),
      `has its day and month the other way round than ${other}; make them agree, or give --date-order with --skip-bad-rows`,
    );
  }
  if (mayStartWithYear !== undefined && !yearLast && mdy === undefined) {
    refuse(
      mayStartWithYear,
      'could start with the day, the month or the year; give --date-order dmy, mdy or ymd',
    );
  }
  if (dmy !== undefined) return 'dmy';
  if (mdy !== undefined) return 'mdy';
  if (doubtful === undefined) return undefined;
  return refuse(
    doubtful,
    'could start with the day or the month, and no row settles it; give --date-order dmy or --date-order mdy',
  );
}
