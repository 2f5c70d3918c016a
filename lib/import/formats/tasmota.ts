// Tasmota's console, or its lines in the system log.
import { InputError } from '../../base/input/input-error';
import { counted } from '../../base/text/words';
import type { TextInput } from '../read/text';
import type { Job, Table } from '../table';
import { splitDate } from '../time/date-text';
import { ANY_TIME, jsonIn, MessageLog, asPlainText, type Message } from './message-log';

const PUBLISH = /^([^{]*?)\bMQT: (\S[^=]*?) =(?: (.*))?$/;
const OWN_LINE = /^[^{"]*?(\d:\d\d[\d./-]{0,12}\s|ESP-)(MQT|RSL): /;
const BOOT = /\b00:00:0\d(\.\d+)? (CFG: |HDW: |Project )/;
/** "(retained)", in the device's language. */
const RETAINED = /^(.*?) ?\((\p{L}[\p{L}. ]*)\)$/u;
const TIMED = new RegExp(ANY_TIME, 'u');
const DAY = 86_400_000;
/** After a start, the clock counts from 00:00 until the device has asked a time server. */
const LONGEST_UNSET = 10 * 60_000;

/** A line with a time of day, and what its payload says of the date. */
interface Clock {
  row: number;
  milliseconds: number;
  isUnset: boolean;
  /** The number of its day, counted from 1970 where `isDated`. */
  day: number;
  isDated: boolean;
}

export const isTasmotaLog = (input: TextInput): boolean =>
  input.firstLines().some((line) => OWN_LINE.test(line));

export function readTasmotaLog(input: TextInput, job: Job): Table {
  const log = new MessageLog(input.file, job);
  const clocks: Clock[] = [];
  let [others, hasBooted] = [0, false];
  for (const { text, number: line } of input.lines()) {
    const [, start = '', topic, written = ''] = PUBLISH.exec(asPlainText(text).trimEnd()) ?? [];
    hasBooted ||= BOOT.test(text);
    if (topic === undefined) {
      others += Number(text.trim() !== '');
      continue;
    }
    const message = { topic, ...payloadOf(written) };
    const time = TIMED.exec(start)?.[0];
    const { date, clock: milliseconds } = splitDate(time ?? '') ?? {};
    if (date || milliseconds === undefined) log.add({ ...message, time }, line);
    else {
      const day = dayOf(message.payload, milliseconds);
      hasBooted = day === 0 || (hasBooted && !day && milliseconds < LONGEST_UNSET);
      clocks.push({
        row: log.add(message, line),
        milliseconds,
        isUnset: hasBooted,
        day: day ?? 0,
        isDated: !!day,
      });
    }
  }
  if (log.rows.rowCount === 0) {
    const reason =
      'this log of Tasmota has no published message, as in "MQT: stat/plug/POWER = ON"; is its MQTT on?';
    throw new InputError(reason, { file: input.file });
  }
  log.noteOrigin('Tasmota', others);
  for (const [row, time] of timesOf(clocks, job)) log.rows.column('time').set(row, time);
  return log.table();
}

function payloadOf(written: string): Pick<Message, 'payload' | 'retain'> {
  const [, payload, word] = RETAINED.exec(written) ?? [];
  if (payload === undefined) return { payload: written };
  const isMark = word === 'retained' || /^\S*$/.test(payload) || jsonIn(payload) !== undefined;
  return isMark ? { payload, retain: true } : { payload: written };
}

/** The day of a line, if its payload has the device's time. A payload made before midnight may be logged after it. */
function dayOf(payload: string, milliseconds: number): number | undefined {
  const [, time] = /^\{"Time":"(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)/.exec(payload) ?? [];
  const days = (Date.parse(`${time}Z`) - milliseconds) / DAY;
  return Math.abs(days - Math.round(days)) * DAY < 60_000 ? Math.abs(Math.round(days)) : undefined;
}

/** The console has only times of day. Each line gets the date of its neighbours, if any has one. */
function* timesOf(clocks: Clock[], job: Job): Generator<[number, string]> {
  const set = clocks.some(({ isUnset }) => !isUnset) ? clocks.filter(({ isUnset }) => !isUnset) : clocks;
  // The clocks go back by an hour when summer time ends.
  const daysBetween = (before: Clock, after: Clock): number =>
    Number(before.milliseconds - after.milliseconds > DAY / 12);
  const first = Math.max(
    set.findIndex(({ isDated }) => isDated),
    0,
  );
  for (let index = first - 1; index >= 0; index -= 1) {
    const [clock, next] = set.slice(index, index + 2) as [Clock, Clock];
    clock.day = next.day - daysBetween(clock, next);
  }
  for (let index = first + 1; index < set.length; index += 1) {
    const [previous, clock] = set.slice(index - 1, index + 1) as [Clock, Clock];
    if (!clock.isDated) clock.day = previous.day + daysBetween(previous, clock);
  }
  const isDated = set[first]?.isDated;
  if (isDated) job.notes.push('the dates are those of "Time" in the payloads');
  if (set.length < clocks.length)
    job.notes.push(
      `${counted(clocks.length - set.length, 'message')} came before the device knew the time, and got that of the next`,
    );
  let next = 0;
  for (const { row } of clocks) {
    while (next < set.length - 1 && (set[next] as Clock).row < row) next += 1;
    const { day, milliseconds } = set[next] as Clock;
    const text = new Date(day * DAY + milliseconds).toISOString().slice(0, -1);
    yield [row, isDated ? text : `${day * 24 + Math.floor(milliseconds / 3_600_000)}${text.slice(13)}`];
  }
}
