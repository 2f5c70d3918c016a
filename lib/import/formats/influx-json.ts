// The answer of InfluxDB 1's /query, and of `influx -format json`.
import { InputError } from '../../base/input/input-error';
import { fieldOf, listIn, objectIn, type Json, type JsonObject } from '../../base/input/json';
import { streamJson } from '../read/json-stream';
import type { TextInput } from '../read/text';
import { findColumn, type Job, type Table } from '../table';
import { TableBuilder } from '../table-builder';

export function isInfluxJson(input: TextInput): boolean {
  const start = input.peek();
  const isAnswer = /^\s*\{\s*("results"\s*:\s*\[\s*\{\s*)?"(statement_id"|partial"|series"\s*:\s*\[)/.test(
    start,
  );
  return isAnswer && (/"statement_id"/.test(start) || /"columns"\s*:\s*\[/.test(start));
}

export function readInfluxJson(input: TextInput, job: Job): Table {
  const { file } = input;
  const builder = new TableBuilder(file, job);
  let isPartial = false;
  let seriesStart = 0;
  const addRow = (values: Json, columns: Json[]): void => {
    const row = builder.addRow();
    columns.forEach((name, index) =>
      builder.column(String(name)).set(row, listIn(values)[index] ?? undefined),
    );
  };
  // Its keys may have been put in any order, so only its end is sure to have them all.
  const endSeries = ({ name, tags, columns, values }: JsonObject): void => {
    for (const left of listIn(values)) addRow(left, listIn(columns));
    for (const [key, tag] of Object.entries({ _measurement: name, ...objectIn(tags) }))
      for (let row = seriesStart; tag && row < builder.rowCount; row += 1) builder.column(key).set(row, tag);
    seriesStart = builder.rowCount;
  };
  // A chunked answer is one value after the other.
  streamJson(
    input,
    (value, { stack, key }) => {
      const around = stack.at(-1);
      if (key === 'error' && stack.length <= 3)
        throw new InputError(`the query failed, so the export is not whole: ${String(value)}`, { file });
      if (stack.length === 2) isPartial = JSON.stringify(value).includes('"partial":true');
      if (around?.key === 'series' && typeof key === 'number') endSeries(objectIn(value));
      const columns =
        around?.key === 'values' && Array.isArray(value) && fieldOf(around.value as Json, 'columns');
      if (Array.isArray(columns)) addRow(value, columns);
      return Array.isArray(columns);
    },
    { severalValues: true },
  );
  job.notes.push('this is the answer to an InfluxDB query');
  if (isPartial) job.warnings.push('InfluxDB marked this answer as partial: it has more rows than it gave');
  const table = builder.table();
  return { ...table, time: findColumn(table, 'time') };
}
