// A test with a table, as one test for each row.
import { isJsonObject, type Json, type JsonObject } from '../../input/json';
import { longDigits, plainJson } from '../../input/long-integer';
import { suggestion } from '../../text/suggestion';
import type { Test } from './model';
import { TestError } from './test-error';

const COLUMN = /<([^<>]+)>/g;

const textOf = (value: Json): string => (typeof value === 'string' ? value : plainJson(value));

export function rowsOf({ table, comment, ...test }: Test): Test[] {
  if (!table) return [{ ...test, comment }];
  const columns = [...new Set(table.flatMap(Object.keys))];
  const used = new Set([...JSON.stringify(test).matchAll(COLUMN)].map(([, name = '']) => name));
  const unused = columns.find((column) => !used.has(column));
  if (unused !== undefined) {
    const reason = `the test has no <${unused}>, so this column does nothing${suggestion(unused, used)}`;
    throw new TestError(reason, ['table', table.findIndex((row) => unused in row), unused]);
  }
  const rows = table.map((row, index) => {
    const missing = columns.find((column) => !Object.hasOwn(row, column));
    if (missing !== undefined) throw new TestError(`this row has no "${missing}"`, ['table', index]);
    const filled = fill(test as unknown as Json, row) as unknown as Test;
    return { ...filled, name: fillText(test.name, row), comment };
  });
  if (new Set(rows.map(({ name }) => name)).size === rows.length) return rows;
  const cells = (row: JsonObject = {}): string =>
    columns.map((column) => `${column}: ${textOf(row[column] ?? null)}`).join(', ');
  return rows.map((row, index) => ({ ...row, name: `${row.name} (${cells(table[index])})` }));
}

const fillText = (text: string, row: JsonObject): string =>
  text.replace(COLUMN, (whole, name: string) =>
    Object.hasOwn(row, name) ? textOf(row[name] ?? null) : whole,
  );

/** A text that is only a column takes the cell as it is, be that a number or an object. */
function fill(value: Json, row: JsonObject): Json {
  if (Array.isArray(value)) return value.map((item) => fill(item, row));
  if (isJsonObject(value) && !longDigits(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, child]) => [fillText(key, row), fill(child, row)]),
    );
  if (typeof value !== 'string') return value;
  const [, name] = /^<([^<>]+)>$/.exec(value) ?? [];
  if (name === undefined) return fillText(value, row);
  if (Object.hasOwn(row, name)) return row[name] ?? null;
  throw new TestError(`the table has no column "${name}"${suggestion(name, Object.keys(row))}`, ['table']);
}
