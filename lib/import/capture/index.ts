import fs from 'node:fs';
import { formatDuration } from '../../base/time/duration';
import { onFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import type { JsonObject } from '../../base/input/json';
import { eventMaker } from '../events';
import type { Cell } from '../store/cells';
import { DecimalMarks } from '../numbers';
import { counted } from '../../base/text/words';
import { checkSize, type Job, type Table } from '../table';
import { instantWriter, warnOfLongSpan } from '../time';
import { CaptureFile, type PacketRecord } from './capture-file';
import { fieldsOf, recordsOf, startsAsCapture } from './packets';
import { surveyCapture, type Survey } from './survey';

const MILLISECOND = 1_000_000n;

/** By its first bytes or its name. A pipe is not looked into, as that would take bytes from its reader. */
export function isCapture(file: string): boolean {
  const isFile = onFile(file, () => fs.statSync(file)).isFile();
  return isFile && (/\.pcap(ng)?$/i.test(file) || startsAsCapture(file));
}

/** An event for each packet of a pcap or pcapng file. */
export function fromCapture(name: string, job: Job): Iterable<JsonObject> {
  const { timeField, interval } = job.options;
  if (timeField !== undefined && timeField.toLowerCase() !== 'timestamp') {
    throw new InputError('--time-field: each packet has its own time; leave the option out', { file: name });
  }
  const survey = surveyCapture(name, job);
  const needsSorting = survey.early > 0 && interval === undefined;
  if (needsSorting) {
    checkSize(survey.packets, 1, name);
    job.notes.push(`sorted by time, which went backwards at ${counted(survey.early, 'packet')}`);
  }
  const eventOf = eventReader(name, survey, job);
  const timeOf = timeWriter(survey, job);

  return (function* () {
    const file = new CaptureFile(name);
    try {
      const records = firstOf(recordsOf(file), survey.packets);
      let index = 0;
      for (const record of needsSorting ? [...records].sort(byTime) : records) {
        const [time, event] = [timeOf(record, index++), eventOf(fieldsOf(file, record))];
        if (event) yield { time, ...event };
      }
    } finally {
      file.close();
    }
  })();
}

// Each packet in turn is the one row of a table, so that the options mean what they do for any recording.
function eventReader(
  file: string,
  { example }: Survey,
  job: Job,
): (fields: JsonObject) => JsonObject | undefined {
  const columns = Object.entries(example).map(([name, value]) => ({
    name,
    cells: [value] as Cell[],
  }));
  const table: Table = {
    file,
    columns,
    rowCount: 1,
    untyped: false,
    pointByDefault: true,
    placeOf: () => ({ file }),
  };
  const { hasValue, isAddressed, eventOf } = eventMaker(table, [], new DecimalMarks(table), job);
  return (fields) => {
    for (const { name, cells } of columns) cells[0] = fields[name];
    return hasValue(0) && isAddressed(0) ? eventOf(0) : undefined;
  };
}

function timeWriter(
  { packets, earliest, latest }: Survey,
  job: Job,
): (record: PacketRecord, index: number) => number | string {
  const { interval, relative } = job.options;
  if (interval !== undefined) {
    job.notes.push(`${counted(packets, 'packet')}, ${formatDuration(interval)} apart`);
    return (_, index) => Math.round(index * interval * 1000) / 1000;
  }
  const write = instantWriter(job.options.timezone);
  const dateOf = (timestamp: bigint): string => write(Number(timestamp / MILLISECOND));
  const span = Number((latest - earliest) / MILLISECOND);
  job.notes.push(`${counted(packets, 'packet')} over ${formatDuration(span)}, from ${dateOf(earliest)}`);
  warnOfLongSpan(span, job);
  return ({ timestamp = earliest }) =>
    relative ? Number((timestamp - earliest) / 1000n) / 1000 : dateOf(timestamp);
}

/** Stops before any damage, and before what a running capture has added since the survey. */
function* firstOf(records: Iterable<PacketRecord>, count: number): Generator<PacketRecord> {
  let left = count;
  for (const record of records) {
    yield record;
    if (--left === 0) return;
  }
}

function byTime({ timestamp: a = 0n }: PacketRecord, { timestamp: b = 0n }: PacketRecord): number {
  return a < b ? -1 : Number(a > b);
}
