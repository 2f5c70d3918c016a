import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { onFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isInfluxTable, readInfluxRows } from './influx-csv';
import { namesOf, quoted, type Job, type Table } from '../table';
import { SAMPLE_ROWS, type Row } from '../read/csv-layout';
import { readGrid } from '../read/grid';
import type { Sheet } from './xlsx-worker';

const MAX_MEGABYTES = 30;
/** The library fills the whole rectangle up to the last cell, so a small file can need any amount. */
const MAX_MEMORY_MEGABYTES = 512;
const DAY = 86_400_000;
const DAY_ZERO_OF_1904 = Date.UTC(1904, 0, 1);
/** A time of day or a duration is stored as a date in the first days of the workbook's calendar. */
const CALENDAR_STARTS = [DAY_ZERO_OF_1904, Date.UTC(1899, 11, 30)];
const NO_RESULT = 'a formula in this row has no result yet; open the workbook in a spreadsheet and save it';

export async function readXlsx(file: string, job: Job): Promise<Table> {
  const sheet = chooseSheet(await sheetsOf(file), file, job);
  const sample: Row[] = [];
  for (const row of rowsOf(sheet, job.options.headerLine || 1)) if (sample.push(row) >= SAMPLE_ROWS) break;
  if (isInfluxTable(sample[0]?.cells.join() ?? '')) return readInfluxRows(rowsOf(sheet, 1), file, job);

  // A row that ends in empty cells is not short.
  const width = sample.reduce((widest, { cells }) => Math.max(widest, cells.length), 0);
  const widened = (row: Row): Row => {
    while (row.cells.length < width) row.cells.push('');
    return row;
  };
  function* rowsFrom(firstLine: number): Generator<Row> {
    const uncalculated = new Set(sheet.uncalculated);
    fillMerged(sheet, firstLine);
    for (const row of rowsOf(sheet, firstLine)) {
      if (uncalculated.has(row.line)) job.badRow(NO_RESULT, () => ({ file, line: row.line, column: 1 }));
      else yield widened(row);
    }
  }
  const origin = `the columns are in the sheet ${quoted(sheet.sheet)}`;
  const table = readGrid({ file, sample: sample.map(widened), rowsFrom, origin, pointByDefault: true }, job);
  return sheet.countsFrom1904 ? { ...table, dayZero: DAY_ZERO_OF_1904 } : table;
}

function* rowsOf({ data }: Sheet, firstLine: number): Generator<Row> {
  for (let line = firstLine; line <= data.length; line += 1) {
    const row = data[line - 1] ?? [];
    const cells = Array.from(row, textOf);
    const values = row.map((cell) =>
      typeof cell === 'number' || typeof cell === 'boolean' ? cell : undefined,
    );
    if (cells.some(Boolean)) yield { cells, values, line, lastLine: line };
  }
}

/** A cell that is merged over several rows holds for each of them, but is stored only in the first. */
function fillMerged({ data, merges }: Sheet, bodyLine: number): void {
  for (const { column, firstLine, lastLine } of merges) {
    if (firstLine < bodyLine) continue;
    const value = data[firstLine - 1]?.[column - 1];
    for (const row of data.slice(firstLine, lastLine)) if (row.length > 0) row[column - 1] ??= value;
  }
}

async function sheetsOf(file: string): Promise<Sheet[]> {
  if (onFile(file, () => fs.statSync(file)).size > MAX_MEGABYTES * 2 ** 20)
    throw new InputError(`the workbook is over the limit of ${MAX_MEGABYTES} MB; save it as CSV`, { file });
  const bytes = onFile(file, () => fs.readFileSync(file));
  const worker = new Worker(path.join(__dirname, 'xlsx-worker.js'), {
    workerData: bytes,
    resourceLimits: { maxOldGenerationSizeMb: MAX_MEMORY_MEGABYTES },
  });
  const [answer] = (await once(worker, 'message').catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    const advice = 'delete any cell far from the table, or save it as CSV';
    throw new InputError(`the workbook needs over ${MAX_MEMORY_MEGABYTES} MB of memory; ${advice}`, { file });
  })) as [Sheet[] | string];
  if (typeof answer !== 'string') return answer;
  const advice = 'save it as .xlsx with no password, or as CSV';
  throw new InputError(`this cannot be read as an .xlsx workbook (${answer.split('\n', 1)[0]}); ${advice}`, {
    file,
  });
}

function chooseSheet(sheets: Sheet[], file: string, { options: { sheet: wanted } }: Job): Sheet {
  const names = (among: Sheet[]): string => namesOf(among.map(({ sheet }) => ({ name: sheet })));
  if (wanted !== undefined) {
    const chosen =
      sheets.find(({ sheet }) => sheet.toLowerCase() === wanted.toLowerCase()) ?? sheets[Number(wanted) - 1];
    if (chosen) return chosen;
    throw new InputError(`--sheet: there is no sheet ${quoted(wanted)}; the sheets are ${names(sheets)}`, {
      file,
    });
  }
  const filled = sheets.filter(({ data, isHidden }) => data.length > 1 && !isHidden);
  if (filled.length > 1)
    throw new InputError(`this holds several sheets, ${names(filled)}; choose one with --sheet`, { file });
  const chosen = filled[0] ?? sheets.find(({ data }) => data.length > 1) ?? sheets[0];
  if (!chosen) throw new InputError('the workbook has no sheet with cells', { file });
  return chosen;
}

/** A date has no zone in a workbook, so it is written with none. */
function textOf(cell: unknown): string {
  if (!(cell instanceof Date)) return String(cell ?? '').trim();
  if (Number.isNaN(cell.getTime())) return 'an invalid date';
  // The library rounds a day's fraction down, which makes 07:59:59.999 of 08:00.
  const time = cell.getTime() + Number((cell.getTime() + 1) % 10 === 0);
  const [date = '', clock = ''] = new Date(time).toISOString().slice(0, -1).split('T');
  const start = CALENDAR_STARTS.find((first) => time >= first && time < first + 400 * DAY);
  if (start !== undefined) return `${Math.floor((time - start) / 3_600_000)}${clock.slice(2)}`;
  return time % DAY === 0 ? date : `${date} ${clock.replace('.000', '')}`;
}
