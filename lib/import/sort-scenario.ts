import { DEFAULT_SETTINGS } from '../base/events/event';
import { parseInstant } from '../base/time/instant';
import { checkSettings, mergeSettings } from '../base/events/settings';
import { InputError } from '../base/input/input-error';
import { fieldOf, isJsonObject, type JsonObject, valueAt } from '../base/input/json';
import { DecimalMarks } from './numbers';
import { PROPERTIES, isScenarioLine } from './scenario-line';
import { findRow, someCell } from './store/cells';
import { recordAt, type Column, type Job, type Table } from './table';
import { templateOf, type Template } from './template';
import { arrange, readTimes } from './time';

const FOR_TABLES = [
  'timeField',
  'interval',
  'channelField',
  'topicField',
  'fields',
  'flat',
  'entity',
] as const;

const named = ({ columns }: Table, ...names: string[]): Column[] =>
  names.flatMap((wanted) => columns.filter(({ name }) => name === wanted));

function firstStray(table: Table): number | undefined {
  const times = named(table, 'time')[0]?.cells;
  const others = table.columns.filter(({ name }) => !PROPERTIES.has(name));
  const isStray = (row: number): boolean => others.some(({ cells }) => cells.at(row) !== undefined);
  return times ? findRow(times, (time, row) => time === undefined || isStray(row)) : 0;
}

/** Whether the rows are a scenario's lines, and no option asks to treat them as a table. */
export function isScenario(table: Table, { options }: Job): boolean {
  if (table.untyped || table.time || FOR_TABLES.some((name) => options[name] !== undefined)) return false;
  const events = named(table, 'data', 'control').map(
    ({ cells }) => findRow(cells, (cell) => cell !== undefined) ?? 0,
  );
  return events.length > 0
    ? isScenarioLine(recordAt(table.columns, Math.min(...events)))
    : firstStray(table) === undefined;
}

/** A scenario's own lines, in order of time. */
export function sortScenario(table: Table, job: Job): Iterable<JsonObject> {
  const { file, placeOf } = table;
  const stray = firstStray(table);
  if (stray !== undefined) {
    const reason =
      'a line of a scenario has "time", and may have only "channel", "data", "control" and "comment"';
    throw new InputError(reason, placeOf(stray));
  }
  const columns = named(table, ...PROPERTIES);
  const lineAt = (row: number): JsonObject => recordAt(columns, row);
  job.notes.push('this is a scenario already');
  const { relative, timezone: given } = job.options;
  const settingsRow = findRow(
    named(table, 'control')[0]?.cells ?? [],
    (cell) => fieldOf(cell, 'settings') !== undefined,
  );
  const settingsLine = settingsRow === undefined ? undefined : lineAt(settingsRow);
  const own = valueAt(settingsLine, ['control', 'settings']) as JsonObject | undefined;
  if (settingsRow !== undefined) {
    const locate = (): ReturnType<typeof placeOf> => placeOf(settingsRow);
    const written = checkSettings(own, locate);
    if (written.timezone) job.options.timezone = mergeSettings(DEFAULT_SETTINGS, written, locate).timezone;
  }
  const [channel, topic] = (['channel', 'topic'] as const).map((kind): Template | undefined => {
    const text = job.options[kind];
    return text === undefined ? undefined : templateOf(text, `--${kind}`, table, job);
  });
  const data = named(table, 'data')[0]?.cells;
  const isAddressed = (row: number): boolean =>
    [channel, topic].every((each) => !each || data?.at(row) === undefined || each.accepts(row));
  const column = columns[0] as Column;
  const times = readTimes([column], table, new DecimalMarks(table), job, 'ms');
  const { rows, timeOf, settings } = arrange(times, isAddressed, file, job);
  // A time with no offset belongs to the zone of the run, so it stays as written.
  const keepsSpelling =
    !relative &&
    !given &&
    !someCell(column.cells, (time) => typeof time !== 'string' || parseInstant(time, 'UTC') === undefined);

  function* lines(): Generator<JsonObject> {
    const written = (row = 0): JsonObject => ({
      time: keepsSpelling ? String(column.cells.at(row)) : timeOf(row),
    });
    const control = settings && { control: { settings: { ...own, ...settings } } };
    if (own ?? settings) yield { ...(settingsLine ?? { time: 0 }), ...written(rows[0]), ...control };
    for (const row of rows) {
      if (row === settingsRow) continue;
      const line = { ...lineAt(row), ...written(row) };
      if (channel !== undefined && line.data !== undefined) line.channel = channel.of(row);
      if (topic !== undefined && isJsonObject(line.data)) line.data = { ...line.data, topic: topic.of(row) };
      yield line;
    }
  }
  return lines();
}
