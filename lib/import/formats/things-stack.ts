// Messages of The Things Stack: stored, posted to a webhook, or exported from the console's live data.
import { fieldOf, isJsonObject, valueAt, type JsonObject } from '../../base/input/json';
import { findRow, mapCells, type Cell, type Cells } from '../store/cells';
import { findColumn, recordAt, type Job, type Table } from '../table';

/** The end of the MQTT topic of each kind of message. */
const TOPIC_ENDS = {
  uplink_message: 'up',
  uplink_normalized: 'up/normalized',
  join_accept: 'join',
  downlink_queued: 'down/queued',
  downlink_sent: 'down/sent',
  downlink_ack: 'down/ack',
  downlink_nack: 'down/nack',
  downlink_failed: 'down/failed',
  location_solved: 'location/solved',
  service_data: 'service/data',
};
const WRAPPERS = ['result', 'data'];
const SAMPLE_ROWS = 200;

const topicEndOf = (message: Cell): string | undefined =>
  Object.entries(TOPIC_ENDS).find(([kind]) => fieldOf(message, kind) !== undefined)?.[1];

const isMessage = (cell: Cell): cell is JsonObject =>
  isJsonObject(fieldOf(cell, 'end_device_ids')) && topicEndOf(cell) !== undefined;

export const isStackMessage = (cell: Cell): boolean => isMessage(cell) || isMessage(fieldOf(cell, 'result'));

/** Gives a table of such messages its time, topic and payload, so that they come as its MQTT server sends them. */
export function withStackMessages(table: Table, job: Job): Table {
  const own = findColumn(table, 'end_device_ids')?.cells;
  const candidates = own
    ? [mapCells(own, (_, row) => recordAt(table.columns, row))]
    : WRAPPERS.map((name): Cells => findColumn(table, name)?.cells ?? []);
  const firstIn = (cells: Cells): number | undefined =>
    findRow({ length: Math.min(cells.length, SAMPLE_ROWS), at: (row) => cells.at(row) }, isMessage);
  const found = candidates.find((cells) => firstIn(cells) !== undefined);
  if (!found) return table;
  const messages = mapCells(found, (cell) => {
    if (!isMessage(cell)) return undefined;
    return Object.fromEntries(Object.entries(cell).filter(([name]) => name !== '@type'));
  });
  const tenantOf = (message: Cell): Cell => valueAt(message, ['uplink_message', 'network_ids', 'tenant_id']);
  const tenant = tenantOf(messages.at(findRow(messages, tenantOf) ?? 0));
  const topics = mapCells(messages, (message) => {
    const ids = fieldOf(message, 'end_device_ids');
    const application = [valueAt(ids, ['application_ids', 'application_id']), tenant]
      .filter(Boolean)
      .join('@');
    return message && `v3/${application}/devices/${String(fieldOf(ids, 'device_id'))}/${topicEndOf(message)}`;
  });
  const logged = findColumn(table, 'time')?.cells;
  const times = mapCells(
    found,
    (cell, row) =>
      fieldOf(cell, 'received_at') ?? valueAt(cell, ['uplink_message', 'received_at']) ?? logged?.at(row),
  );
  job.notes.push('these are messages of The Things Stack');
  const { topic, topicField, channel, channelField } = job.options;
  if (!tenant && (topic ?? topicField ?? channel ?? channelField) === undefined) {
    job.notes.push(
      "they name no tenant; if your flow's topic has one, give it as in --topic 'v3/{application_id}@ttn/devices/{device_id}/up'",
    );
  }
  return {
    ...table,
    time: { name: 'received_at', cells: times },
    topic: { name: 'end_device_ids', cells: topics },
    payload: { name: 'message', cells: messages },
  };
}
