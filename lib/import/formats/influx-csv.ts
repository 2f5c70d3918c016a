// InfluxDB's annotated CSV: tables one after the other, each with its own types and header.
import { InputError, type Place } from '../../base/input/input-error';
import { exactNumber } from '../../base/input/long-integer';
import { toTagged } from '../../base/events/tagged';
import { counted } from '../../base/text/words';
import { notFinite, readNumber } from '../numbers';
import type { Row } from '../read/csv-layout';
import { csvRows } from '../read/csv-rows';
import type { TextInput } from '../read/text';
import type { Cell } from '../store/cells';
import { findColumn, quoted, type Job, type Table } from '../table';
import { TableBuilder } from '../table-builder';

// The API leaves the annotations out unless it is asked for them.
const START =
  /^"?(?:#(?:group|datatype|default)"?\s*([,;\t|])|#datatype [^,]*(,)|"?\s*([,;\t|])\s*"?result"?\s*\3\s*"?table\b)/i;
const ANNOTATION = /^#(group|datatype|default)(?: (.*))?$/i;
const NUMERIC = /^(double|long|unsignedLong)\b/i;
const TEXTUAL = /^(string|dateTime|time|duration|base64Binary|measurement|tag|field|$)/i;

export const isInfluxTable = (line: string): boolean => START.test(line);

export const isInfluxCsv = (input: TextInput): boolean => input.firstLines().some(isInfluxTable);

export function readInfluxCsv(input: TextInput, job: Job): Table {
  const lines = input.peek().split('\n');
  const start = lines.findIndex((line) => isInfluxTable(line.trim()) || isInfluxTable(line));
  const delimiter =
    START.exec(lines[start] ?? '')
      ?.slice(1)
      .find(Boolean) ?? ',';
  const rows = csvRows(input.lines(), input.file, delimiter, start + 1);
  return readInfluxRows(rows, input.file, job, delimiter === ',');
}

export function readInfluxRows(rows: Iterable<Row>, file: string, job: Job, pointByDefault = true): Table {
  const builder = new TableBuilder(file, job);
  let annotations: Record<string, string[]> = {};
  let names: string[] | undefined;
  let [headers, untyped] = [0, false];
  for (const { cells, line } of rows) {
    const place = (): Place => ({ file, line, column: 1 });
    const [, annotation, first] = ANNOTATION.exec(cells[0] ?? '') ?? [];
    if (annotation) {
      if (names) [names, annotations] = [undefined, {}];
      annotations[annotation.toLowerCase()] = [first ?? '', ...cells.slice(1)];
    } else if (/^#(constant|timezone|concat)\b/.test(cells[0] ?? '')) {
      throw new InputError(
        'this annotation is for "influx write", and is not read; make a column of it',
        place(),
      );
    } else if (/^#(\s|$)/.test(cells[0] ?? '')) {
      continue;
    } else if (!names || /^,(result,table|error,reference)\b/i.test(cells.slice(0, 3).join())) {
      names = cells;
      headers += 1;
      untyped ||= !annotations.datatype;
    } else if (names[1] === 'error' && names[2] === 'reference') {
      throw new InputError(`the query failed, so the export is not whole: ${cells[1]}`, place());
    } else {
      const record = recordOf(cells, names, annotations, job);
      if (typeof record === 'string') job.badRow(record, place);
      else builder.add(record, line);
    }
  }
  job.notes.push(`this is InfluxDB's annotated CSV, with ${counted(headers, 'header')}`);
  const table = builder.table({ untyped, pointByDefault });
  return { ...table, time: findColumn(table, '_time') };
}

/** Or else what is wrong with the row. */
function recordOf(
  cells: string[],
  names: string[],
  { datatype, default: defaults }: Record<string, string[] | undefined>,
  job: Job,
): Record<string, Cell> | string {
  const width = names.findLastIndex(Boolean) + 1;
  if (cells.slice(width).some(Boolean) || (cells.length < width && !defaults))
    return `this row has ${cells.length} values, and its table has ${width} columns; mend it`;
  const record = Object.create(null) as Record<string, Cell>;
  for (const [index, name] of names.entries()) {
    const type = datatype?.[index] ?? '';
    // The default of `result` is the name of the query, and no reading.
    const text = cells[index] || (name === 'result' ? '' : (defaults?.[index] ?? ''));
    if (name === '' || type === 'ignored') continue;
    const value = text === '' ? undefined : valueOf(text, type || (name === '_value' ? 'field' : ''), job);
    if (value === null) return `${quoted(text)} in ${quoted(name)} is no ${type}; mend it`;
    record[name] = value;
  }
  return record;
}

/** Null if the text is not of that type. */
function valueOf(text: string, type: string, { options }: Job): Cell {
  const isBoolean = /^(true|false)$/i.test(text);
  if (isBoolean && /^(boolean|field)/i.test(type)) return text.toLowerCase() === 'true';
  if (/^boolean/i.test(type)) return null;
  if (!NUMERIC.test(type)) return TEXTUAL.test(type) ? text : null;
  if (options.decimal !== 'comma' && Number.isFinite(Number(text))) return exactNumber(text);
  // A spreadsheet has saved it again. 1,234 could be either.
  const readings = (options.decimal ? [options.decimal] : (['point', 'comma'] as const)).flatMap(
    (mark) => readNumber(text, mark) ?? [],
  );
  const number = readings.length === 1 ? readings[0] : notFinite(text);
  return number === undefined ? null : toTagged(number);
}
