import { InputError } from '../../base/input/input-error';
import {
  isJsonObject,
  parseExactJson,
  parseJsonLines,
  placeInJson,
  valueAt,
  type Json,
  type JsonObject,
} from '../../base/input/json';
import { longDigits } from '../../base/input/long-integer';
import { MAX_LINE_LENGTH } from '../../base/input/files';
import { isEntityId, stateRecord } from './home-assistant';
import { isStackMessage } from './things-stack';
import { isScenarioLine } from '../scenario-line';
import { mapCells } from '../store/cells';
import { namesOf, quoted, type Job, type Table } from '../table';
import { TableBuilder } from '../table-builder';
import { SHORT_JSON, streamJson, type Position } from '../read/json-stream';
import type { TextInput } from '../read/text';

const MAX_LISTS = 1000;

interface List {
  path: string[];
  rows: TableBuilder;
  hasRecords: boolean;
  /** Whether its items are lists of records, as Home Assistant's history has one for each entity. */
  isGrouped: boolean;
}

// By content, as a header may start with a bracket: [s],[°C].
export function isJson(input: TextInput): boolean {
  return (
    /\.(jsonl?|ndjson)$/i.test(input.file) || /^\s*(\{\s*["}]|\[\s*([{["\]]|-?[\d.]+\s*,))/.test(input.peek())
  );
}

/** Reads JSON Lines, a JSON list, or an object that holds one. */
export function readJson(input: TextInput, job: Job): Table {
  const { file } = input;
  const rows = new TableBuilder(file, job);
  if (isJsonLines(input)) {
    for (const { value, line } of parseJsonLines(input.lines(), file, parseExactJson))
      rows.add(asRecord(value), line);
    return asThingSpeak(rows.table(), undefined, job);
  }
  const text = input.whole(SHORT_JSON);
  const whole = text === undefined ? undefined : parseExactJson(text, file);
  const isRecord = whole !== undefined && job.options.list === undefined && isOneRecord(whole);
  const { root, lists } = isRecord ? { root: whole, lists: [] } : listsIn(input, job);
  const list = chooseList(lists, root, file, job);
  if (!list) rows.add(asRecord(root), 1);
  if (list?.path.length) job.notes.push(`the records are the list ${quoted(list.path.join('.'))}`);
  const table = (list?.rows ?? rows).table({ isGrouped: list?.isGrouped });
  if (list && !list.isGrouped && text !== undefined)
    table.placeOf = (row) => placeInJson({ name: file, text }, [...list.path, row]);
  return asThingSpeak(table, list?.path.join() === 'feeds' ? valueAt(root, ['channel']) : undefined, job);
}

/** A record's own lists are no lists of records. */
function isOneRecord(value: Json): boolean {
  return isScenarioLine(value) || isStackMessage(value) || isEntityId(valueAt(value, ['entity_id']));
}

/** Whether the first line is a whole value, and more follows. */
function isJsonLines(input: TextInput): boolean {
  const start = input.peek().trimStart();
  // A first line that long is a whole export, unless it is a scenario's.
  const content = (/^\{\s*"time"/.test(start) ? input.peek(MAX_LINE_LENGTH) : start).trim();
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

/** Each list that is inside no other, as a table, and the value without their items. */
function listsIn(input: TextInput, job: Job): { root: Json; lists: List[] } {
  const lists = new Map<string, List>();
  const listAt = (path: string[]): List => {
    const name = JSON.stringify(path);
    const list = lists.get(name) ?? {
      path,
      rows: new TableBuilder(input.file, job),
      hasRecords: false,
      isGrouped: false,
    };
    if (lists.set(name, list).size > MAX_LISTS)
      throw new InputError(`this holds more than the limit of ${MAX_LISTS} lists`, { file: input.file });
    return list;
  };
  let root: Json = null;
  let group: { items: unknown; entity?: Json } | undefined;

  const add = (path: string[], item: Json, items: unknown, isInGroup: boolean): true => {
    const isOfEntity = job.options.list === undefined && isEntityId(path.at(-1)) && isJsonObject(item);
    const state = isOfEntity ? stateRecord(path.at(-1) as string, item) : undefined;
    const list = listAt(state ? path.slice(0, -1) : path);
    const record = state ?? asRecord(item);
    if (isInGroup && group?.items !== items) group = { items, entity: record.entity_id };
    // With minimal_response, only the first state of an entity names it.
    list.rows.add(isInGroup && group?.entity !== undefined ? { entity_id: group.entity, ...record } : record);
    list.hasRecords ||= typeof item === 'object' && item !== null;
    list.isGrouped ||= isInGroup || state !== undefined;
    return true;
  };
  streamJson(input, (value, { stack, parent, key }: Position) => {
    if (stack.length === 0) root = value;
    if (!Array.isArray(parent)) {
      const isEmptyList = Array.isArray(value) && lists.size === 0 && !stack.some(isList);
      if (isEmptyList && !isEntityId(key)) listAt(stack.length ? [...keysOf(stack), String(key)] : []);
      return false;
    }
    const outer = stack.findIndex(isList);
    // Nothing is left of a group when it ends.
    if (outer === -1)
      return (Array.isArray(value) && value.length === 0) || add(keysOf(stack), value, parent, false);
    const isInGroup =
      outer === stack.length - 1 && parent.length === 1 && isJsonObject(value) && !longDigits(value);
    return isInGroup && add(keysOf(stack.slice(0, -1)), value, parent, true);
  });
  return { root, lists: [...lists.values()] };
}

const isList = ({ value }: Position['stack'][number]): boolean => Array.isArray(value);
const keysOf = (stack: Position['stack']): string[] => stack.slice(1).map(({ key }) => String(key));

/** Undefined if the value is itself the one record. */
function chooseList(lists: List[], root: Json, file: string, { options }: Job): List | undefined {
  if (Array.isArray(root)) return lists[0];
  const named = (name: string): List | undefined => lists.find(({ path }) => path.join('.') === name);
  const names = (among: List[]): string => namesOf(among.map(({ path }) => ({ name: path.join('.') })));
  if (options.list !== undefined && !named(options.list)) {
    const reason = `--list: there is no list ${quoted(options.list)}; the lists are ${names(lists) || 'none'}`;
    throw new InputError(reason, { file });
  }
  const ofRecords = lists.filter(({ hasRecords }) => hasRecords);
  const candidates = ofRecords.length > 0 ? ofRecords : lists;
  const chosen = named(options.list ?? 'feeds');
  if (chosen || candidates.length <= 1) return chosen ?? candidates[0];
  throw new InputError(`this holds several lists, ${names(candidates)}; choose one with --list`, { file });
}

/** ThingSpeak writes every value as a string, and a missing one as null. `channel` has the name of each field. */
function asThingSpeak(table: Table, channel: Json | undefined, job: Job): Table {
  const has = (wanted: string): boolean => table.columns.some(({ name }) => name === wanted);
  if (!has('created_at') || !(isJsonObject(channel) || has('entry_id'))) return table;
  const columns = table.columns.map(({ name, cells }) => {
    const label = /^field\d$/.test(name) ? valueAt(channel, [name]) : undefined;
    return {
      name,
      label: typeof label === 'string' ? label : undefined,
      cells: mapCells(cells, (cell) =>
        typeof cell === 'string' ? cell.trim() || undefined : (cell ?? undefined),
      ),
    };
  });
  const labelled = columns.flatMap(({ name, label }) => (label ? `${name} is ${quoted(label)}` : []));
  if (labelled.length > 0) job.notes.push(`${labelled.join(', ')}; --fields takes either name`);
  return { ...table, columns, untyped: true };
}
