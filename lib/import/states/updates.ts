import { isDeepStrictEqual } from 'node:util';
import { fieldOf, isJsonObject, type JsonObject } from '../../base/input/json';
import { plainJson } from '../../base/input/long-integer';
import { Secrets } from '../../base/secrets';
import { chosenFields } from '../events';
import { jsonIn } from '../formats/message-log';
import { plainNumber, type DecimalMarks } from '../numbers';
import type { Cell } from '../store/cells';
import { findColumn, isEmpty, needColumn, type Column, type Job, type Table } from '../table';
import { cellReader } from '../values';

const NOT_AN_ATTRIBUTE =
  /^(last[_ ](changed|updated|reported)([_ ]ts)?|when|attributes|context|entity[_ ]id)$/i;

/** What each row changes. Rows must be asked for in order of time. */
export class StateUpdates {
  private readonly state: (row: number) => string | undefined;
  private readonly attributeColumns: { name: string; read(row: number): Cell }[];
  private readonly columns: Partial<Record<'attributes' | 'context' | 'last_changed', Column>>;
  private readonly attributes = new Map<string, JsonObject>();
  private readonly secrets = new Secrets();

  constructor(table: Table, used: Column[], marks: DecimalMarks, job: Job) {
    const chosen = job.options.fields?.length ? chosenFields(job.options.fields, table) : undefined;
    const state =
      (chosen?.find(({ name }) => name.toLowerCase() === 'state') ?? chosen?.[0])?.column ??
      findColumn(table, '_value') ??
      needColumn(table, 'state', '--as states, with no --fields');
    // In other tables they are bookkeeping, such as a logbook's or InfluxDB's.
    const others = table.untyped && isHistoryTable(table) ? table.columns : [];
    const fields = chosen ?? others.map((column) => ({ name: column.label ?? column.name, column }));
    this.attributeColumns = fields
      .filter(({ name, column }) => ![state, ...used].includes(column) && !NOT_AN_ATTRIBUTE.test(name))
      .map(({ name, column }) => ({ name, read: cellReader(column, table, marks, job) }));
    this.state = stateReader(state, table, marks);
    this.columns = {
      attributes: chosen ? undefined : findColumn(table, 'attributes'),
      context: findColumn(table, 'context'),
      last_changed: findColumn(table, 'last_changed'),
    };
  }

  hasState(row: number): boolean {
    return this.state(row) !== undefined;
  }

  of(id: string, row: number, withLastChanged: boolean): string | JsonObject {
    const state = this.state(row) as string;
    const attributes = this.changedAttributes(id, row);
    const changed = withLastChanged ? this.columns.last_changed?.cells.at(row) : undefined;
    const cause = this.columns.context?.cells.at(row);
    const [user_id = null, parent_id = null] = [fieldOf(cause, 'user_id'), fieldOf(cause, 'parent_id')];
    const more = {
      ...(attributes && { attributes }),
      ...(typeof changed === 'string' && !Number.isNaN(Date.parse(changed)) && { last_changed: changed }),
      ...((user_id ?? parent_id) !== null && { context: { user_id, parent_id } }),
    };
    return Object.keys(more).length > 0 ? { state, ...more } : state;
  }

  /** A line cannot take an attribute away, so one that is gone becomes null. */
  private changedAttributes(id: string, row: number): JsonObject | undefined {
    const cell = this.columns.attributes?.cells.at(row);
    const all = typeof cell === 'string' ? jsonIn(cell) : cell;
    if (!isJsonObject(all) && this.attributeColumns.length === 0) return undefined;
    const before = this.attributes.get(id) ?? {};
    const now: JsonObject = { ...(isJsonObject(all) ? all : undefined) };
    for (const { name, read } of this.attributeColumns) {
      const value = read(row);
      if (value !== undefined) now[name] = value;
    }
    this.attributes.set(id, now);
    const changes = Object.keys({ ...before, ...now })
      .filter((name) => !isDeepStrictEqual(fieldOf(before, name), fieldOf(now, name)))
      .map((name) => [name, fieldOf(now, name) ?? null] as const);
    // Cameras and media players have tokens among their attributes.
    return changes.length > 0 ? (this.secrets.conceal(Object.fromEntries(changes)) as JsonObject) : undefined;
  }
}

const isHistoryTable = (table: Table): boolean =>
  ['entity_id', 'state'].every((name) => findColumn(table, name) !== undefined);

/** A state is text, and keeps its spelling: 19.60 is not 19.6. Only what a spreadsheet did to a number is undone. */
function stateReader(column: Column, table: Table, marks: DecimalMarks): (row: number) => string | undefined {
  const isAsWritten = !table.untyped || (table.pointByDefault && !marks.hasOnlyCommas(column));
  const mark = isAsWritten ? undefined : marks.of(column);
  // A text helper may be empty, which a CSV file cannot tell from no value.
  const whenEmpty = table.untyped && isHistoryTable(table) ? '' : undefined;
  return (row) => {
    const cell = column.cells.at(row);
    if (typeof cell === 'string') return (mark && plainNumber(cell, mark)) ?? cell;
    if (typeof cell === 'boolean') return cell ? 'on' : 'off';
    return isEmpty(cell) ? whenEmpty : plainJson(cell);
  };
}
