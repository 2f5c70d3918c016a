// The text formats, and how each is told from the start of a file.
import { InputError } from '../../base/input/input-error';
import { isInfluxCsv, readInfluxCsv } from './influx-csv';
import { isInfluxJson, readInfluxJson } from './influx-json';
import { isLineProtocol, readLineProtocol } from './line-protocol';
import { isMosquittoLog, readMosquittoLog } from './mosquitto';
import { isTasmotaLog, readTasmotaLog } from './tasmota';
import { isZigbee2mqttLog, readZigbee2mqttLog } from './zigbee2mqtt';
import type { TextFormat } from '../options';
import { readCsv } from './csv';
import { isJson, readJson } from './json';
import type { TextInput } from '../read/text';
import type { Job, Table } from '../table';

interface Reader {
  recognises(input: TextInput): boolean;
  read(input: TextInput, job: Job): Table;
  /** `--delimiter`, or a name such as `column2`, asks for its lines as a table instead. */
  isLog?: true;
}

/** In the order in which they are tried. */
const READERS: Record<TextFormat, Reader> = {
  'influx-json': { recognises: isInfluxJson, read: readInfluxJson },
  zigbee2mqtt: { recognises: isZigbee2mqttLog, read: readZigbee2mqttLog, isLog: true },
  json: { recognises: isJson, read: readJson },
  'influx-csv': { recognises: isInfluxCsv, read: readInfluxCsv },
  tasmota: { recognises: isTasmotaLog, read: readTasmotaLog, isLog: true },
  'line-protocol': { recognises: isLineProtocol, read: readLineProtocol, isLog: true },
  mosquitto: { recognises: isMosquittoLog, read: readMosquittoLog, isLog: true },
  csv: { recognises: () => true, read: readCsv },
};

export function readText(input: TextInput, job: Job): Table {
  const { format, delimiter, timeField, topicField, channelField, fields = [] } = job.options;
  const asksForTable =
    delimiter !== undefined ||
    [timeField, topicField, channelField, ...fields].some((name) => /\bcolumn\d/i.test(name ?? ''));
  const names = Object.keys(READERS) as TextFormat[];
  const name = names.find((each) => (format ? each === format : READERS[each].recognises(input))) ?? 'csv';
  if (format || !asksForTable || !READERS[name].isLog) return READERS[name].read(input, job);
  const advice = `this looks like the format ${name}, which is read with no --delimiter or --header-line`;
  job.notes.push(advice);
  try {
    return readCsv(input, job);
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${error.reason}. But ${advice}`, error.place) : error;
  }
}
