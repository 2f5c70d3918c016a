import { formatDuration } from '../../base/time/duration';
import { InputError } from '../../base/input/input-error';
import type { JsonObject } from '../../base/input/json';
import { formatInstant, NO_ZONE } from '../../base/time/offsets';
import type { DecimalMarks } from '../numbers';
import type { TimeUnit } from '../options';
import { counted } from '../../base/text/words';
import { mapCells, rowsWhere } from '../store/cells';
import { isEmpty, quoted, type Column, type Job, type Table } from '../table';
import { timeKindOf } from './column';
import { readClocks, readDates } from './dates';
import { readTimeNumbers, type Times } from './numbers';
import { sortByTime } from './sort';
import { WallClock } from './wall-clock';

const MAX_SPAN = 10 * 366 * 86_400_000;

/** Reads each row's time from its columns, and refuses or counts the rows that have none. */
export function readTimes(
  columns: Column[],
  table: Table,
  marks: DecimalMarks,
  job: Job,
  unit?: TimeUnit,
): Times {
  const column = joined(columns);
  const kind = timeKindOf(column);
  const isNumeric = kind === 'epoch' || kind === 'number' || job.options.timeUnit !== undefined;
  const times = isNumeric
    ? readTimeNumbers(column, table, marks, job, unit)
    : kind === 'clock'
      ? readClocks(column)
      : readDates(column, table, job);
  times.values.forEach((time, row) => {
    if (!Number.isNaN(time)) return;
    const cell = column.cells.at(row);
    const like = kind ? `a time like the others (${times.reading})` : 'a time, such as 2024-01-31 08:00:00';
    const fault = isEmpty(cell)
      ? `${quoted(column.name)} is empty`
      : `${quoted(cell)} in ${quoted(column.name)} is not ${like}`;
    job.badRow(`${fault}; mend it, give another --time-field`, () => table.placeOf(row));
  });
  job.notes.push(`the time is ${quoted(column.name)}: ${times.reading}`);
  return times;
}

export function evenTimes(rowCount: number, interval: number): Times {
  const values = Float64Array.from(
    { length: rowCount },
    (_, row) => Math.round(row * interval * 1000) / 1000,
  );
  return { values, absolute: false, reading: `${formatDuration(interval)} apart` };
}

export interface Timeline {
  /** The rows in order of time. Those of one time keep the file's order. */
  rows: Uint32Array;
  /** A row's time as a scenario has it. */
  timeOf(row: number): number | string;
  /** What keeps the local time of day, where dates became milliseconds. */
  settings?: JsonObject;
}

export function arrange(
  { values, absolute, local }: Times,
  wanted: (row: number) => boolean,
  file: string,
  job: Job,
): Timeline {
  const at = (row = 0): number => values[row] ?? NaN;
  const rows = rowsWhere(values.length, (row) => !Number.isNaN(at(row)) && wanted(row));
  if (rows.length === 0) throw new InputError('no row has both a time and a value', { file });
  const early = rows.reduce(
    (count, row, index) => count + Number(index > 0 && at(row) < at(rows[index - 1])),
    0,
  );
  if (early > 0) {
    sortByTime(rows, values);
    job.notes.push(`sorted by time, which went backwards at ${counted(early, 'row')}`);
  }
  const [first, last] = [at(rows[0]), at(rows.at(-1))];
  const origin = job.options.relative || first < 0 ? first : 0;
  const { timezone, relative } = job.options;
  const write = instantWriter(timezone);
  const dateOf = (row = 0): string => write(at(row), local?.offsetOf(row));
  const disagreement = timezone && local?.offsets.disagreement(timezone);
  if (disagreement) job.warnings.push(disagreement);
  const timeOf = (row = 0): number | string =>
    absolute && !relative ? dateOf(row) : Math.round((at(row) - origin) * 1000) / 1000;
  const start = typeof timeOf(rows[0]) === 'string' ? `, from ${timeOf(rows[0])}` : '';
  job.notes.push(`${counted(rows.length, 'event')} over ${formatDuration(last - first)}${start}`);
  warnOfLongSpan(last - first, job);
  if (local && !timezone && !local.offsets.zone()) job.warnings.push(NO_ZONE);
  if (!relative || !local) return { rows, timeOf };
  // One offset is in `start` already, and leaves the user free to name a zone.
  const zone = local.offsets.change ? (timezone ?? local.offsets.zone()) : undefined;
  const firstOffset = local.offsetOf(rows.find((row) => local.offsetOf(row) !== undefined) ?? 0);
  const opening = write(first, firstOffset);
  job.notes.push(`the first line starts the run at ${opening}; delete it to start at --start`);
  return { rows, timeOf, settings: { start: opening, ...(zone && { timezone: zone }) } };
}

/** Writes times with the offsets of the user's zone, or else their own, so that a run has the same local time. */
export function instantWriter(timezone: string | undefined): (instant: number, offset?: number) => string {
  if (!timezone) return formatInstant;
  const clock = new WallClock(timezone);
  return (instant) => formatInstant(instant, timezone === 'UTC' ? undefined : clock.offsetAt(instant));
}

export function warnOfLongSpan(milliseconds: number, job: Job): void {
  if (milliseconds > MAX_SPAN)
    job.warnings.push('a run lasts 10 years at most; look for a wrong date at either end');
}

function joined(columns: Column[]): Column {
  const [first, second] = columns as [Column, ...Column[]];
  if (!second) return first;
  const cells = mapCells(first.cells, (_, row) => {
    const parts = columns.map((column) => column.cells.at(row));
    return parts.some(isEmpty) ? undefined : parts.map(String).join(' ');
  });
  return { name: columns.map(({ name }) => name).join('+'), cells };
}
