import { CsvError, parse } from 'csv-parse/sync';
import { MAX_LINE_LENGTH, type Line } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import type { Row } from './csv-layout';

const BATCH_LINES = 500;
const UNCLOSED = 'a quote opens in this row and is not closed where its value ends; close or remove it';

/** The rows that hold something, with their values trimmed. A fault comes after the rows before it. */
export function* csvRows(
  lines: Iterable<Line>,
  file: string,
  delimiter: string,
  firstLine = 1,
): Generator<Row> {
  let batch: Line[] = [];
  let wanted = BATCH_LINES;
  for (const line of lines) {
    if (line.number < firstLine) continue;
    // Most files have no quotes, and splitting is several times as fast as parsing.
    if (batch.length === 0 && !line.text.includes('"')) {
      const cells = line.text.split(delimiter).map((cell) => cell.trim());
      if (cells.some(Boolean)) yield { cells, line: line.number, lastLine: line.number };
    } else if (batch.push(line) >= wanted) {
      batch = yield* quotedRows(batch, file, delimiter, false);
      wanted = Math.max(BATCH_LINES, 2 * batch.length);
    }
  }
  if (batch.length > 0) yield* quotedRows(batch, file, delimiter, true);
}

/** Returns the lines of a last row whose quote is still open. */
function* quotedRows(
  batch: Line[],
  file: string,
  delimiter: string,
  isLast: boolean,
): Generator<Row, Line[]> {
  const text = batch.map((line) => `${line.text}\n`).join('');
  const records: string[][] = [];
  let fault: CsvError | undefined;
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      on_record: (record: string[]) => void records.push(record),
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    fault = error;
  }
  const first = batch[0]?.number ?? 1;
  let line = first;
  const unclosed = (): InputError => new InputError(UNCLOSED, { file, line, column: 1 });
  for (const record of records) {
    const broken = record.filter((cell) => cell.includes('\n'));
    // The parser gives up on such a quote only at the next one, and the rows between would be lost.
    if (broken.some((cell) => cell.startsWith('"'))) throw unclosed();
    const lastLine = broken.reduce((last, cell) => last + cell.split('\n').length - 1, line);
    const cells = record.map((cell) => cell.trim());
    if (cells.some(Boolean)) yield { cells, line, lastLine };
    line = lastLine + 1;
  }
  if (!fault) return [];
  const mayClose = fault.code === 'CSV_QUOTE_NOT_CLOSED' && !isLast;
  if (!mayClose || (line === first && text.length > MAX_LINE_LENGTH)) throw unclosed();
  return batch.slice(line - first);
}
