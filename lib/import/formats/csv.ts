import { splitLines } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import type { Job, Table } from '../table';
import { likeliestSplit, SAMPLE_ROWS, type Row } from '../read/csv-layout';
import { csvRows } from '../read/csv-rows';
import { readGrid } from '../read/grid';
import type { TextInput } from '../read/text';

const DELIMITERS = { ',': 'commas', '\t': 'tabs', ';': 'semicolons', '|': 'bars' } as Record<string, string>;
const SAMPLE_LENGTH = 256 * 1024;

export function readCsv(input: TextInput, job: Job): Table {
  const { file } = input;
  const [hint, declared] = /^\s*"?sep=(.)"?/i.exec(input.peek()) ?? [];
  const firstLine = Math.max(job.options.headerLine || 1, hint ? hint.split('\n').length + 1 : 1);
  const start = startOf(input, firstLine);
  const chosen = job.options.delimiter ?? declared;
  const splits = (chosen ? [chosen] : Object.keys(DELIMITERS)).map((delimiter) => ({
    delimiter,
    rows: sample(start, delimiter, firstLine),
  }));
  const { delimiter = ',', rows = [] } = likeliestSplit(splits) ?? {};
  const grid = {
    file,
    sample: rows,
    rowsFrom: (line: number) => csvRows(input.lines(), file, delimiter, Math.max(line, firstLine)),
    origin: `columns are split at ${DELIMITERS[delimiter] ?? `"${delimiter}"`}`,
    pointByDefault: delimiter === ',',
  };
  return readGrid(grid, job);
}

/** Whole lines, to well past that one. */
function startOf(input: TextInput, line: number): string {
  let offset = 0;
  for (let at = 1; at < line && offset !== -1; at += 1) offset = afterLine(input, offset);
  const end = offset === -1 ? -1 : afterLine(input, offset + SAMPLE_LENGTH);
  return end === -1 ? input.peek() : input.peek().slice(0, end);
}

/** Where the next line starts, or -1. */
function afterLine(input: TextInput, offset: number): number {
  for (let length = SAMPLE_LENGTH; ; length *= 2) {
    const end = input.peek(length).indexOf('\n', offset);
    if (end !== -1) return end + 1;
    if (input.whole(length) !== undefined || length > offset + 64 * SAMPLE_LENGTH) return -1;
  }
}

function sample(text: string, delimiter: string, firstLine: number): Row[] {
  const rows: Row[] = [];
  try {
    for (const row of csvRows(splitLines([text], ''), '', delimiter, firstLine))
      if (rows.push(row) >= SAMPLE_ROWS) break;
  } catch (error) {
    // The wrong delimiter, or a fault that the full reading will report.
    if (!(error instanceof InputError)) throw error;
  }
  return rows;
}
