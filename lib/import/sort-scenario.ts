import { DEFAULT_SETTINGS } from '../base/events/event';
import { parseInstant } from '../base/time/instant';
import { checkSettings, mergeSettings } from '../base/events/settings';
import { InputError } from '../base/input/input-error';
import { isJsonObject, type JsonObject, valueAt } from '../base/input/json';
import { DecimalMarks } from './numbers';
import type { Records } from './read/json';
import { isScenarioLine } from './scenario-line';
import type { Job, Table } from './table';
import { arrange, readTimes } from './time';

const FOR_TABLES = ['timeField', 'interval', 'channelField', 'topicField', 'fields', 'flat'] as const;

/** Whether the records are a scenario, and no option asks to treat them as a table. */
export function isScenario({ records }: Records, { options }: Job): boolean {
  if (FOR_TABLES.some((name) => options[name] !== undefined)) return false;
  const event = records.find((record) => 'data' in record || 'control' in record);
  return records.length > 0 && (event ? isScenarioLine(event) : records.every(isScenarioLine));
}

/** A scenario's own lines, in order of time. */
export function sortScenario({ file, records, placeOf }: Records, job: Job): Iterable<JsonObject> {
  const stray = records.findIndex((record) => !isScenarioLine(record));
  if (stray !== -1) {
    const reason =
      'a line of a scenario has "time", and may have only "channel", "data", "control" and "comment"';
    throw new InputError(reason, placeOf(stray));
  }
  job.notes.push('this is a scenario already');
  const { channel, topic, relative, timezone: given } = job.options;
  const settingsRow = records.findIndex((record) => valueAt(record, ['control', 'settings']) !== undefined);
  if (settingsRow !== -1) {
    const locate = (): ReturnType<typeof placeOf> => placeOf(settingsRow);
    const written = checkSettings(valueAt(records[settingsRow], ['control', 'settings']), locate);
    if (written.timezone) job.options.timezone = mergeSettings(DEFAULT_SETTINGS, written, locate).timezone;
  }
  const column = { name: 'time', cells: records.map(({ time }) => time) };
  const table: Table = {
    file,
    columns: [column],
    rowCount: records.length,
    untyped: false,
    pointByDefault: true,
    placeOf,
  };
  const times = readTimes([column], table, new DecimalMarks(table), job, 'ms');
  const { rows, timeOf, settings } = arrange(times, () => true, file, job);
  // A time with no offset belongs to the zone of the run, so it stays as written.
  const keepsSpelling =
    !relative &&
    !given &&
    column.cells.every((time) => typeof time === 'string' && parseInstant(time, 'UTC') !== undefined);

  function* lines(): Generator<JsonObject> {
    const written = (row = 0): JsonObject => ({
      time: keepsSpelling ? String(column.cells[row]) : timeOf(row),
    });
    const own = valueAt(records[settingsRow], ['control', 'settings']) as JsonObject | undefined;
    const control = settings && { control: { settings: { ...own, ...settings } } };
    if (own ?? settings) yield { ...(records[settingsRow] ?? { time: 0 }), ...written(rows[0]), ...control };
    for (const row of rows) {
      if (row === settingsRow) continue;
      const line = { ...records[row], ...written(row) };
      if (channel !== undefined && line.data !== undefined) line.channel = channel;
      if (topic !== undefined && isJsonObject(line.data)) line.data = { ...line.data, topic };
      yield line;
    }
  }
  return lines();
}
