import { chunked } from '../base/text/chunks';
import { DEFAULT_SETTINGS } from '../base/events/event';
import { mergeSettings } from '../base/events/settings';
import { readSource, type Source } from '../base/input/files';
import { positionAt } from '../base/text/position';
import { InputError, placed } from '../base/input/input-error';
import type { JsonObject } from '../base/input/json';
import { jsonAsWritten } from '../base/input/long-integer';
import { fromCapture, isCapture } from './capture';
import { eventMaker } from './events';
import { DecimalMarks } from './numbers';
import type { ImportOptions } from './options';
import { readCsv } from './read/csv';
import { readJson, tabulate } from './read/json';
import { isScenario, sortScenario } from './sort-scenario';
import { counted } from '../base/text/words';
import { Job, type Table } from './table';
import { findTimeColumns } from './time/column';
import { arrange, evenTimes, readTimes } from './time';

export interface Imported {
  /** The scenario, to be read once. Every fault has been reported before its first line. */
  lines: Iterable<JsonObject>;
  /** What was decided. */
  notes: string[];
  warnings: string[];
}

/** Turns a packet capture, or a recording in text, into a scenario. */
export function importFile(file: string, options: ImportOptions = {}): Imported {
  if (!isCapture(file)) return importRecording(readSource(file), options);
  const job = jobOf(options);
  const lines = fromCapture(file, job);
  return { lines, notes: job.notes, warnings: job.allWarnings() };
}

/** Turns a recording in CSV, TSV, JSON or JSON Lines into a scenario. */
export function importRecording(source: Source, options: ImportOptions = {}): Imported {
  const job = jobOf(options);
  checkIsText(source, job);
  const lines = isJson(source) ? fromJson(source, job) : fromTable(readCsv(source, job), job);
  return { lines, notes: job.notes, warnings: job.allWarnings() };
}

/** The lines as JSON Lines text, in pieces of a size that suits a stream. */
export function scenarioText(lines: Iterable<JsonObject>): Generator<string> {
  return chunked(lines, (line) => `${jsonAsWritten(line)}\n`);
}

function jobOf(options: ImportOptions): Job {
  const timezone =
    options.timezone && mergeSettings(DEFAULT_SETTINGS, { timezone: options.timezone }).timezone;
  return new Job({ ...options, timezone });
}

function checkIsText({ name: file, text }: Source, job: Job): void {
  const placeOf = (offset: number): InputError['place'] => ({ file, ...positionAt(text, offset) });
  if (text.includes('\0')) {
    throw new InputError(
      'this is not UTF-8 text; save it as CSV or JSON in UTF-8, or give a capture as an unpacked pcap or pcapng file',
      placeOf(text.indexOf('\0')),
    );
  }
  if (text.includes('\ufffd')) {
    job.warnings.push(
      placed(
        'a character here is not UTF-8, and is lost; save the file as UTF-8',
        placeOf(text.indexOf('\ufffd')),
      ),
    );
  }
}

// By content, as a header may start with a bracket: [s],[°C].
function isJson({ name, text }: Source): boolean {
  return /\.(jsonl?|ndjson)$/i.test(name) || /^\s*(\{\s*["}]|\[\s*([{["\]]|-?[\d.]+\s*,))/.test(text);
}

function fromJson(source: Source, job: Job): Iterable<JsonObject> {
  const records = readJson(source, job);
  return isScenario(records, job) ? sortScenario(records, job) : fromTable(tabulate(records, job), job);
}

function fromTable(table: Table, job: Job): Iterable<JsonObject> {
  const { file, rowCount } = table;
  if (rowCount === 0) throw new InputError('the recording has no rows', { file });
  const { interval, decimal } = job.options;
  const marks = new DecimalMarks(table, decimal);
  const timeColumns = interval === undefined ? findTimeColumns(table, job) : [];
  const times =
    interval === undefined ? readTimes(timeColumns, table, marks, job) : evenTimes(rowCount, interval);
  const { hasValue, eventOf } = eventMaker(table, timeColumns, marks, job);
  const { rows, timeOf, settings } = arrange(times, hasValue, file, job);
  const valueless = times.values.filter((time) => !Number.isNaN(time)).length - rows.length;
  if (valueless > 0) job.notes.push(`left out ${counted(valueless, 'row')} with no value`);
  return (function* (): Generator<JsonObject> {
    if (settings) yield { time: 0, control: { settings } };
    for (const row of rows) yield { time: timeOf(row), ...eventOf(row) };
  })();
}
