// A table of Home Assistant's states as a scenario's `states` lines.
import { InputError } from '../../base/input/input-error';
import type { JsonObject } from '../../base/input/json';
import { counted, someOf } from '../../base/text/words';
import { isEntityId } from '../formats/home-assistant';
import type { DecimalMarks } from '../numbers';
import { StateUpdates } from './updates';
import { findRow, mapCells, someCell, type Cell } from '../store/cells';
import { findColumn, hasValue, namesOf, quoted, type Column, type Job, type Table } from '../table';
import { templateOf, type Template } from '../template';
import { arrange, evenTimes, readTimes, type Timeline } from '../time';
import { findTimeColumns } from '../time/column';

/** A line may have 16 MB. */
const MAX_ENTITIES_IN_LINE = 1000;
/** `last_updated` moves when only attributes change. Those with `_ts` are the recorder's, and `when` is the logbook's. */
const TIMES = ['last_updated', 'last_updated_ts', 'last_changed', 'last_changed_ts', 'when'];

export function isHistory(table: Table): boolean {
  const first = findColumn(table, 'entity_id')?.cells.at(0);
  return isEntityId(first) && findColumn(table, 'state') !== undefined;
}

export function statesLines(table: Table, marks: DecimalMarks, job: Job): Iterable<JsonObject> {
  const { interval, timezone } = job.options;
  const entity = entityTemplate(table, job);
  const timeColumns = interval === undefined ? timeColumnsOf(table, job) : [];
  const times =
    interval === undefined ? readTimes(timeColumns, table, marks, job) : evenTimes(table.rowCount, interval);
  const updates = new StateUpdates(table, [...timeColumns, ...entity.columns], marks, job);
  const idOf = (row: number): string => entity.of(row).trim().toLowerCase();
  const firstTimes = new Map<string, number>();
  const checkField = oneFieldEach(table);
  let states = 0;
  const isState = (row: number): boolean => {
    if (!updates.hasState(row) || !entity.accepts(row)) return false;
    const id = idOf(row);
    if (!firstTimes.has(id) && !isEntityId(id)) {
      job.badRow(`${quoted(id)} is no entity id, such as "light.hall"; mend it, give --entity`, () =>
        table.placeOf(row),
      );
      return false;
    }
    checkField(id, row);
    firstTimes.set(id, Math.min(firstTimes.get(id) ?? Infinity, times.values[row] as number));
    states += 1;
    return true;
  };
  const isDump = interval === undefined && listsEachOnce(table, idOf);
  if (isDump)
    times.values.fill(times.values.reduce((latest, time) => (time > latest ? time : latest), -Infinity));
  const timeline = arrange(times, isState, table.file, job);

  const start = times.values[timeline.rows[0] ?? 0];
  const late = [...firstTimes].flatMap(([id, time]) => (time === start ? [] : id));
  job.notes.push(
    `${counted(states, 'state')} of ${counted(firstTimes.size, 'entity', 'entities')}${isDump ? ', all as they were at the end' : ''}`,
  );
  if (late.length > 0)
    job.notes.push(`no state at the start, so a flow cannot read it at first: ${someOf(late, 5)}`);
  if (times.absolute && !times.local && !timezone)
    job.notes.push('a run takes these times as UTC; if your flow looks at the time of day, give --timezone');
  const keepsDates = !job.options.relative || timeline.settings !== undefined;
  return linesOf(timeline, times.values, idOf, (id, row) => updates.of(id, row, isDump && keepsDates));
}

/** States of one instant share a line, so that the first line has all that holds before the flow starts. */
function* linesOf(
  { rows, timeOf, settings }: Timeline,
  instants: Float64Array,
  idOf: (row: number) => string,
  updateOf: (id: string, row: number) => string | JsonObject,
): Generator<JsonObject> {
  if (settings) yield { time: 0, control: { settings } };
  for (let index = 0; index < rows.length;) {
    const first = rows[index] as number;
    // A map, as an object's shape would be new for each set of ids.
    const states = new Map<string, string | JsonObject>();
    for (; index < rows.length && states.size < MAX_ENTITIES_IN_LINE; index += 1) {
      const row = rows[index] as number;
      if (instants[row] !== instants[first] || states.has(idOf(row))) break;
      states.set(idOf(row), updateOf(idOf(row), row));
    }
    yield { time: timeOf(first), control: { states: Object.fromEntries(states) } };
  }
}

function entityTemplate(table: Table, job: Job): Template {
  const { entity } = job.options;
  if (entity !== undefined || findColumn(table, 'entity_id'))
    return templateOf(entity ?? '{entity_id}', '--entity', table, job);
  const advice = 'name the entity with --entity, such as sensor.hall or "sensor.{room}"';
  const reason = `--as states: there is no column "entity_id"; ${advice}. The columns are ${namesOf(table.columns)}`;
  throw new InputError(reason, { file: table.file });
}

/** InfluxDB gives each field a row of its own, and only one of them can be an entity's state. */
function oneFieldEach(table: Table): (id: string, row: number) => void {
  const names = findColumn(table, '_field')?.cells;
  const fields = new Map<string, Cell>();
  return (id, row) => {
    const name = names?.at(row);
    const first = fields.get(id) ?? name;
    if (names) fields.set(id, first);
    if (first === name) return;
    const reason = `${id} has the fields ${quoted(first)} and ${quoted(name)}; export one, or put {_field} in --entity`;
    throw new InputError(reason, table.placeOf(row));
  };
}

function timeColumnsOf(table: Table, job: Job): Column[] {
  const columns = TIMES.flatMap((name) => findColumn(table, name) ?? []).filter(({ cells }) =>
    someCell(cells, hasValue),
  );
  const [first] = columns;
  if (!first || job.options.timeField !== undefined) return findTimeColumns(table, job);
  // With minimal_response, most states have only last_changed.
  const cells = mapCells(first.cells, (cell, row) =>
    columns.reduce((time, other) => time ?? other.cells.at(row), cell),
  );
  return [{ name: first.name, cells }];
}

/** Whether it is the answer of /api/states: how things stand now, and no history. */
function listsEachOnce(table: Table, idOf: (row: number) => string): boolean {
  const attributes = findColumn(table, 'attributes');
  if (table.isGrouped || !attributes) return false;
  const seen = new Set<string>();
  return findRow(attributes.cells, (_, row) => seen.size === seen.add(idOf(row)).size) === undefined;
}
