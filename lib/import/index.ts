import fs from 'node:fs';
import { DEFAULT_SETTINGS } from '../base/events/event';
import { mergeSettings } from '../base/events/settings';
import { onFile, type Source } from '../base/input/files';
import { InputError } from '../base/input/input-error';
import type { JsonObject } from '../base/input/json';
import { jsonAsWritten } from '../base/input/long-integer';
import { chunked } from '../base/text/chunks';
import { counted } from '../base/text/words';
import { fromCapture, isCapture } from './capture';
import { eventMaker } from './events';
import { readText } from './formats';
import { withStackMessages } from './formats/things-stack';
import { DecimalMarks } from './numbers';
import type { ImportOptions } from './options';
import { TextInput } from './read/text';
import { readXlsx } from './formats/xlsx';
import { isScenario, sortScenario } from './sort-scenario';
import { isHistory, statesLines } from './states';
import { Job, type Table } from './table';
import { arrange, evenTimes, readTimes } from './time';
import { findTimeColumns } from './time/column';

export interface Imported {
  /** The scenario, to be read once. Every fault has been reported before its first line. */
  lines: Iterable<JsonObject>;
  /** What was decided. */
  notes: string[];
  warnings: string[];
}

/** Turns a recording of any format into a scenario. */
export async function importFile(file: string, options: ImportOptions = {}): Promise<Imported> {
  const { format, encoding } = options;
  if (format === 'xlsx' || (!format && /\.xls[xm]?$/i.test(file) && isWorkbook(file))) {
    const job = jobOf(options);
    const table = await readXlsx(file, job).catch((error: unknown) => abandon(job, error));
    return imported(() => table, job);
  }
  if (format === 'pcap' || (!format && isCapture(file))) return importCapture(file, options);
  return importText(TextInput.open(file, encoding), options);
}

export function importCapture(file: string, options: ImportOptions = {}): Imported {
  if (options.as === 'states')
    throw new InputError('--as states: a packet capture holds no states', { file });
  const job = jobOf(options);
  const lines = fromCapture(file, job);
  return { lines, notes: job.notes, warnings: job.allWarnings() };
}

/** As `importFile`, for text that is in memory. */
export function importRecording(source: Source, options: ImportOptions = {}): Imported {
  return importText(TextInput.of(source), options);
}

/** The lines as JSON Lines text, in pieces of a size that suits a stream. */
export function scenarioText(lines: Iterable<JsonObject>): Generator<string> {
  return chunked(lines, (line) => `${jsonAsWritten(line)}\n`);
}

/** Many loggers give a text file the name .xls. A real one is a zip file, or Microsoft's older container. */
function isWorkbook(file: string): boolean {
  const start = Buffer.alloc(2);
  const descriptor = onFile(file, () => fs.openSync(file, 'r'));
  try {
    onFile(file, () => fs.readSync(descriptor, start));
  } finally {
    fs.closeSync(descriptor);
  }
  return ['504b', 'd0cf'].includes(start.toString('hex'));
}

function jobOf(options: ImportOptions): Job {
  const timezone =
    options.timezone && mergeSettings(DEFAULT_SETTINGS, { timezone: options.timezone }).timezone;
  return new Job({ ...options, timezone });
}

function importText(input: TextInput, options: ImportOptions): Imported {
  const job = jobOf(options);
  try {
    return imported(() => readText(input, job), job);
  } finally {
    input.close();
  }
}

function abandon(job: Job, error: unknown): never {
  job.spool.close();
  throw error;
}

function imported(read: () => Table, job: Job): Imported {
  function* closing(lines: Iterable<JsonObject>): Generator<JsonObject> {
    try {
      yield* lines;
    } finally {
      job.spool.close();
    }
  }
  try {
    const lines = closing(linesOf(read(), job));
    return { lines, notes: job.notes, warnings: job.allWarnings() };
  } catch (error) {
    return abandon(job, error);
  }
}

function linesOf(table: Table, job: Job): Iterable<JsonObject> {
  const { as, entity, direct, decimal, channel, channelField, topic, topicField } = job.options;
  if (table.rowCount === 0) throw new InputError('the recording has no rows', { file: table.file });
  if (isScenario(table, job)) return sortScenario(table, job);
  const marks = new DecimalMarks(table, decimal);
  if (as === 'states' || (!as && entity !== undefined)) {
    if ((channel ?? channelField ?? topic ?? topicField) === undefined) return statesLines(table, marks, job);
    throw new InputError('--as states: states go to Home Assistant, so they take no channel or topic');
  }
  if (!as && !direct && isHistory(table)) {
    job.warnings.push(
      "this is Home Assistant's history, and Home Assistant's nodes hear it only with --as states; for plain messages, give --as events",
    );
  }
  return eventLines(withStackMessages(table, job), marks, job);
}

function eventLines(table: Table, marks: DecimalMarks, job: Job): Iterable<JsonObject> {
  const { interval } = job.options;
  const timeColumns = interval === undefined ? findTimeColumns(table, job) : [];
  const times =
    interval === undefined ? readTimes(timeColumns, table, marks, job) : evenTimes(table.rowCount, interval);
  const { hasValue, isAddressed, eventOf } = eventMaker(table, timeColumns, marks, job);
  let valueless = 0;
  const isEvent = (row: number): boolean => (hasValue(row) ? isAddressed(row) : !++valueless);
  const { rows, timeOf, settings } = arrange(times, isEvent, table.file, job);
  if (valueless > 0) job.notes.push(`left out ${counted(valueless, 'row')} with no value`);
  return (function* (): Generator<JsonObject> {
    if (settings) yield { time: 0, control: { settings } };
    for (const row of rows) yield { time: timeOf(row), ...eventOf(row) };
  })();
}
