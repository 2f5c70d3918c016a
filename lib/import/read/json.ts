import { splitLines, type Source } from '../../base/input/files';
import { InputError, type Place } from '../../base/input/input-error';
import {
  isJsonObject,
  parseExactJson,
  parseJsonLines,
  placeInJson,
  type Json,
  type JsonObject,
  valueAt,
} from '../../base/input/json';
import { longDigits } from '../../base/input/long-integer';
import { isScenarioLine } from '../scenario-line';
import { checkSize, namesOf, quoted, type Column, type Job, type Table } from '../table';

// Finding a record's line takes a syntax tree of the whole file.
const MAX_LOCATED_LENGTH = 16 * 1024 * 1024;

export interface Records {
  file: string;
  records: JsonObject[];
  /** ThingSpeak's description of a channel, with the name of each field. */
  labels?: JsonObject;
  placeOf(row: number): Place;
}

/** Reads JSON Lines, a JSON list, or an object that holds one. */
export function readJson(source: Source, job: Job): Records {
  const { name: file, text } = source;
  if (isJsonLines(text)) {
    const records: JsonObject[] = [];
    const lines: number[] = [];
    for (const { value, line } of parseJsonLines(splitLines([text], file), file, parseExactJson)) {
      checkSize(records.push(asRecord(value)), 1, file);
      lines.push(line);
    }
    return { file, records, placeOf: (row) => ({ file, line: lines[row], column: 1 }) };
  }
  const root = parseExactJson(text, file);
  const path = listPath(root, file, job);
  const list = path ? (valueAt(root, path) as Json[]) : [root];
  if (path?.length) job.notes.push(`the records are the list ${quoted(path.join('.'))}`);
  // Home Assistant's history has a list for each entity.
  const isGrouped = list.every((item) => Array.isArray(item) && item.every(isJsonObject));
  const items = isGrouped ? (list as Json[][]).flat() : list;
  checkSize(items.length, 1, file);
  const labels = path?.join() === 'feeds' ? valueAt(root, ['channel']) : undefined;
  return {
    file,
    records: items.map(asRecord),
    labels: isJsonObject(labels) ? labels : undefined,
    placeOf: (row) =>
      isGrouped || text.length > MAX_LOCATED_LENGTH
        ? { file: `${file} (record ${row + 1})` }
        : placeInJson(source, path ? [...path, row] : []),
  };
}

export function tabulate({ file, records, labels, placeOf }: Records, job: Job): Table {
  const byName = new Map<string, Column>();
  records.forEach((record, row) => {
    for (const [name, value] of Object.entries(record)) {
      let column = byName.get(name);
      if (!column) {
        checkSize(records.length, byName.size + 1, file);
        byName.set(name, (column = { name, cells: records.map(() => undefined) }));
      }
      column.cells[row] = value;
    }
  });
  const columns = [...byName.values()];
  // ThingSpeak writes every value as a string, and a missing one as null.
  const untyped = byName.has('created_at') && (labels !== undefined || byName.has('entry_id'));
  for (const column of untyped ? columns : []) {
    column.cells = column.cells.map((cell) =>
      typeof cell === 'string' ? cell.trim() || undefined : (cell ?? undefined),
    );
    const label = /^field\d$/.test(column.name) ? labels?.[column.name] : undefined;
    if (typeof label === 'string') column.label = label;
  }
  const labelled = columns.flatMap(({ name, label }) => (label ? `${name} is ${quoted(label)}` : []));
  if (labelled.length > 0) job.notes.push(`${labelled.join(', ')}; --fields takes either name`);
  return { file, columns, rowCount: records.length, untyped, pointByDefault: true, placeOf };
}

/** Whether the first line is a whole value, and more follows. */
function isJsonLines(text: string): boolean {
  const content = text.trim();
  const end = content.indexOf('\n');
  if (end === -1) return false;
  try {
    JSON.parse(content.slice(0, end));
    return true;
  } catch {
    return false;
  }
}

function asRecord(value: Json): JsonObject {
  if (isJsonObject(value) && !longDigits(value)) return value;
  if (!Array.isArray(value)) return { value };
  return Object.fromEntries(value.map((cell, index) => [`column${index + 1}`, cell]));
}

/** Undefined if the value is itself the one record. */
function listPath(root: Json, file: string, { options }: Job): string[] | undefined {
  if (Array.isArray(root)) return [];
  const lists = [...listsIn(root, [])];
  const names = (among: typeof lists): string => namesOf(among.map(({ path }) => ({ name: path.join('.') })));
  if (options.list !== undefined) {
    const chosen = lists.find(({ path }) => path.join('.') === options.list);
    if (chosen) return chosen.path;
    throw new InputError(
      `--list: there is no list ${quoted(options.list)}; the lists are ${names(lists) || 'none'}`,
      { file },
    );
  }
  if (isScenarioLine(root)) return undefined;
  if (Array.isArray(valueAt(root, ['feeds']))) return ['feeds'];
  const ofRecords = lists.filter(({ list }) =>
    list.some((item) => typeof item === 'object' && item !== null),
  );
  const candidates = ofRecords.length > 0 ? ofRecords : lists;
  if (candidates.length <= 1) return candidates[0]?.path;
  throw new InputError(`this holds several lists, ${names(candidates)}; choose one with --list`, { file });
}

function* listsIn(value: Json, path: string[]): Generator<{ path: string[]; list: Json[] }> {
  if (Array.isArray(value)) yield { path, list: value };
  else if (isJsonObject(value)) {
    for (const [key, child] of Object.entries(value)) yield* listsIn(child, [...path, key]);
  }
}
