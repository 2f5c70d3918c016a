// The log of Zigbee2MQTT: its file, its console, or either inside the system's or Docker's log.
import { InputError } from '../../base/input/input-error';
import { fieldOf } from '../../base/input/json';
import type { TextInput } from '../read/text';
import type { Job, Table } from '../table';
import { ANY_TIME, DATE_AND_TIME, jsonIn, MessageLog, asPlainText } from './message-log';

/** Early versions have their commas and colons in other places. */
const PUBLISH = /^([^{']*)MQTT\spublish[:,]\stopic:?\s'(.*?)',\spayload:?\s'(.*?)(')?$/;
const OWN_LINE = /^[^{'"]*(\sz2m(:\w+)?: |\bzigbee2mqtt:(info|debug|warn|error) |MQTT publish[:,] topic)/i;
const DATED = new RegExp(DATE_AND_TIME, 'gu');
const TIMED = new RegExp(ANY_TIME, 'u');

export const isZigbee2mqttLog = (input: TextInput): boolean =>
  input.firstLines().some((line) => OWN_LINE.test(plainLine(line)));

export function readZigbee2mqttLog(input: TextInput, job: Job): Table {
  const log = new MessageLog(input.file, job);
  let others = 0;
  for (const { text, number: line } of input.lines()) {
    const plain = plainLine(text).trimEnd();
    const [, start = '', topic, payload = '', closingQuote] = PUBLISH.exec(plain) ?? [];
    // Its own time comes after that of a log around it.
    const time = start.match(DATED)?.at(-1) ?? TIMED.exec(start)?.[0];
    if (topic !== undefined && closingQuote) log.add({ time, topic, payload }, line);
    else if (/^[^{']*MQTT\spublish[:,]/.test(plain))
      job.badRow('this message is cut short; mend it', () => log.placeAt(line));
    else others += Number(text.trim() !== '');
  }
  if (log.rows.rowCount === 0) {
    const reason =
      'this log of Zigbee2MQTT has no "MQTT publish" line; set its log_level to debug, and record again';
    throw new InputError(reason, { file: input.file });
  }
  log.noteOrigin('Zigbee2MQTT', others);
  return log.table();
}

/** With `log_console_json`, and in Docker's files, each line is JSON. */
function plainLine(line: string): string {
  const record = line.startsWith('{') ? jsonIn(line) : undefined;
  const text = fieldOf(record, fieldOf(record, 'level') ? 'message' : 'log');
  if (typeof text !== 'string') return asPlainText(line);
  return `${String(fieldOf(record, 'timestamp') ?? fieldOf(record, 'time') ?? '')} ${asPlainText(text)}`;
}
