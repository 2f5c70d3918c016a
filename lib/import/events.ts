import { InputError } from '../base/input/input-error';
import type { Json, JsonObject } from '../base/input/json';
import { looksNumeric, type DecimalMarks } from './numbers';
import { someCell, type Cell } from './store/cells';
import {
  findColumn,
  hasValue,
  isEmpty,
  namesOf,
  needColumn,
  quoted,
  type Column,
  type Job,
  type Table,
} from './table';
import { templateOf } from './template';
import { cellReader } from './values';

/** Gives a row's line of the scenario, but for its time. */
export interface EventMaker {
  hasValue(row: number): boolean;
  /** Refuses or counts a row that lacks a part of its topic or channel. */
  isAddressed(row: number): boolean;
  eventOf(row: number): JsonObject;
}

interface Field {
  name: string;
  column: Column;
  renamed?: boolean;
}

interface Address {
  column?: Column;
  accepts?(row: number): boolean;
  of(row: number): string | undefined;
}

export function eventMaker(table: Table, timeColumns: Column[], marks: DecimalMarks, job: Job): EventMaker {
  const { flat, fields: chosen } = job.options;
  const channel = address('channel', table, job);
  const topic = address('topic', table, job);
  const whole = table.payload && !flat ? [{ name: table.payload.name, column: table.payload }] : undefined;
  const fields: Field[] = chosen?.length
    ? chosenFields(chosen, table)
    : (whole ?? otherFields(table, [...timeColumns, channel?.column, topic?.column], job));
  const readers = fields.map(({ name, column }) => ({
    name,
    valueAt: cellReader(column, table, marks, job),
  }));
  const isPlain = fields === whole || (!flat && chosen?.length === 1 && !fields[0]?.renamed);
  const plain = isPlain ? readers[0] : undefined;
  // A log of messages has its payload already, and properties such as qos beside it.
  const isFlat = flat || fields.some(({ name }) => name === 'payload');
  job.notes.push(
    plain
      ? `the payload is the value of ${quoted(plain.name)}`
      : `${isFlat ? 'data' : 'the payload'} holds ${namesOf(fields) || 'nothing'}`,
  );
  if (!channel && !topic) {
    job.notes.push(
      'the events have no address; to run them, give --channel with a node, or --topic to publish by MQTT',
    );
  }

  const valuesAt = (row: number): JsonObject => {
    const entries: [string, Json][] = [];
    for (const { name, valueAt } of readers) {
      const value = valueAt(row);
      if (value !== undefined) entries.push([name, value]);
    }
    return Object.fromEntries(entries);
  };
  return {
    hasValue: (row) => readers.length === 0 || readers.some(({ valueAt }) => valueAt(row) !== undefined),
    isAddressed: (row) => [channel, topic].every((each) => each?.accepts?.(row) ?? true),
    eventOf(row): JsonObject {
      const values = plain
        ? { payload: plain.valueAt(row) ?? null }
        : isFlat
          ? valuesAt(row)
          : { payload: valuesAt(row) };
      const [to, about] = [channel?.of(row), topic?.of(row)];
      const data = about === undefined ? values : { topic: about, ...values };
      return to === undefined ? { data } : { channel: to, data };
    },
  };
}

function address(kind: 'channel' | 'topic', table: Table, job: Job): Address | undefined {
  const { [kind]: fixed, [`${kind}Field` as const]: field } = job.options;
  if (fixed !== undefined) return templateOf(fixed, `--${kind}`, table, job);
  const column =
    field === undefined
      ? (kind === 'topic' && table.topic) || findColumn(table, kind)
      : needColumn(table, field, `--${kind}-field`);
  // A numbered channel is a radio's or a converter's, and no node.
  const isName = (cell: Cell): boolean => typeof cell === 'string' && cell !== '' && !looksNumeric(cell);
  if (!column || (field === undefined && !someCell(column.cells, isName))) return undefined;
  job.notes.push(`each event's ${kind} is in ${quoted(column.name)}`);
  return { column, of: (row) => (isEmpty(column.cells.at(row)) ? undefined : String(column.cells.at(row))) };
}

export function chosenFields(chosen: string[], table: Table): Field[] {
  const taken = new Set<string>();
  return chosen.map((text) => {
    const split = findColumn(table, text) ? -1 : text.indexOf('=');
    const name = split > 0 ? text.slice(0, split).trim() : text;
    if (taken.has(name))
      throw new InputError(`--fields: ${quoted(name)} is given twice; rename one, as new=old`);
    taken.add(name);
    const column = needColumn(
      table,
      text.slice(split + 1).trim(),
      split > 0 ? '--fields new=old' : '--fields',
    );
    return { name, column, renamed: split > 0 };
  });
}

function otherFields(table: Table, used: (Column | undefined)[], job: Job): Field[] {
  const others = table.columns.filter((column) => !used.includes(column));
  // An empty payload is a message too.
  const isKept = (cell: Cell, name: string): boolean => hasValue(cell) || (cell === '' && name === 'payload');
  const empty = new Set(others.filter(({ name, cells }) => !someCell(cells, (cell) => isKept(cell, name))));
  if (empty.size > 0) job.notes.push(`left out as empty: ${namesOf([...empty])}`);
  return others
    .filter((column) => !empty.has(column))
    .map((column) => ({ name: /^payload$/i.test(column.name) ? 'payload' : column.name, column }));
}
