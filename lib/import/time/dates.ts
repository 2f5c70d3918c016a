import { InputError } from '../../base/input/input-error';
import { Offsets } from '../../base/time/offsets';
import { midnightOf, splitDate, type DateText } from './date-text';
import type { DateOrder } from '../options';
import { quoted, type Column, type Job, type Table } from '../table';
import type { Times } from './numbers';
import { WallClock } from './wall-clock';

const DAY = 86_400_000;
const ORDER_NAMES = { dmy: 'day first', mdy: 'month first', ymd: 'year first' };

/** Reads a column of dates and times, in whatever spelling. */
export function readDates(column: Column, table: Table, job: Job): Times {
  const { timezone } = job.options;
  const parts = splitAll(column);
  const order = job.options.dateOrder ?? dateOrderOf(parts, column, table);
  const wallOf = (part?: DateText): number =>
    ((part?.date && midnightOf(part.date, part.order ?? order ?? 'dmy')) ?? NaN) + (part?.clock ?? 0);
  const ofRow = parts.map((part) => (part?.universal ? undefined : part?.offset));
  const offsets = new Offsets();
  ofRow.forEach((offset, row) => {
    const instant = offset === undefined ? NaN : wallOf(parts[row]) - offset * 60_000;
    if (!Number.isNaN(instant)) offsets.add(instant, offset as number);
  });
  // A time with no offset is in the zone of those that have one.
  const zone = timezone ?? (offsets.areLocal ? offsets.zone() : undefined);
  const wallClock = new WallClock(zone ?? 'UTC');
  let zoned = true;
  const values = Float64Array.from(parts, (part, row) => {
    const wall = wallOf(part);
    if (!part || Number.isNaN(wall)) return NaN;
    if (part.offset !== undefined) return wall - part.offset * 60_000;
    const refuse = (reason: string): never => {
      throw new InputError(`${quoted(column.cells[row])} ${reason}`, table.placeOf(row));
    };
    if (part.zoneName && !timezone) {
      refuse(
        `is in ${part.zoneName}, which gives no certain offset; name the zone with --timezone, such as Asia/Kolkata`,
      );
    }
    zoned = false;
    const instant = wallClock.instantOf(wall);
    if (instant !== undefined) ofRow[row] = (wall - instant) / 60_000;
    if (instant !== undefined || job.options.skipBadRows) return instant ?? NaN;
    return refuse(`is a time that the clocks of ${zone} skipped; check --timezone, or give --skip-bad-rows`);
  });
  const where = zone ? `in ${zone}` : 'with no zone, so in UTC unless --timezone says otherwise';
  const reading = ['dates', order && ORDER_NAMES[order], zoned ? 'with their own offsets' : where];
  const local = offsets.areLocal ? { offsets, ofRow } : undefined;
  return { values, absolute: true, reading: reading.filter(Boolean).join(', '), local };
}

/** Reads times that have no date: a stopwatch, or a clock that may pass midnight. */
export function readClocks(column: Column): Times {
  let previous: number | undefined;
  const values = Float64Array.from(splitAll(column), (part) => {
    if (part?.clock === undefined || part.date) return NaN;
    const wraps = previous !== undefined && part.clock < DAY && previous - part.clock > DAY / 2;
    const days = wraps ? Math.round(((previous ?? 0) - part.clock) / DAY) : 0;
    return (previous = part.clock + days * DAY);
  });
  return { values, absolute: false, reading: 'hours, minutes and seconds from 00:00, with no date' };
}

function splitAll({ cells }: Column): (DateText | undefined)[] {
  return cells.map((cell) =>
    typeof cell === 'string' || typeof cell === 'number' ? splitDate(String(cell)) : undefined,
  );
}

/** Undefined if no date needs one. */
function dateOrderOf(parts: (DateText | undefined)[], column: Column, table: Table): DateOrder | undefined {
  const only: Partial<Record<DateOrder, number>> = {};
  let doubtful: number | undefined;
  let mayStartWithYear: number | undefined;
  let yearLast = false;
  parts.forEach((part, row) => {
    if (!part?.date || part.order) return;
    const [dmy, mdy] = [midnightOf(part.date, 'dmy'), midnightOf(part.date, 'mdy')];
    if (dmy !== undefined && mdy !== undefined && dmy !== mdy) doubtful ??= row;
    else if (dmy !== mdy) only[dmy === undefined ? 'mdy' : 'dmy'] ??= row;
    if (midnightOf(part.date, 'ymd') === undefined) yearLast ||= (dmy ?? mdy) !== undefined;
    else if (part.date[0] !== part.date[2]) mayStartWithYear ??= row;
  });
  const refuse = (row: number, reason: string): never => {
    throw new InputError(
      `${quoted(column.cells[row])} in ${quoted(column.name)} ${reason}`,
      table.placeOf(row),
    );
  };
  const { dmy, mdy } = only;
  if (dmy !== undefined && mdy !== undefined) {
    const other = quoted(column.cells[Math.min(dmy, mdy)]);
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
