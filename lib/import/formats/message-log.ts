// What the text logs of MQTT messages share: their rows, their payloads and the times that start their lines.
import { InputError, type Place } from '../../base/input/input-error';
import { parseExactJson, type Json } from '../../base/input/json';
import { counted } from '../../base/text/words';
import { findColumn, quoted, type Job, type Table } from '../table';
import { TableBuilder } from '../table-builder';

const CLOCK = String.raw`\d\d?:\d\d(?::\d\d)?(?:[.,:]\d+)?(?:\s?[AaPp][Mm]\b)?`;
const ZONE = String.raw`(?:Z?\s?[+-]\d\d:?\d\d\b|Z\b| (?:UTC|GMT|[A-Z]{1,3}T)\b(?= ))?`;
const DATE = String.raw`\d{1,4}[-/.]\d\d?[-/.]\d{1,4}`;
const WORD = String.raw`\p{L}{3,4}\.?`;
const NAMED_DAY = String.raw`(?:${WORD},? )?(?:${WORD} +\d\d?|\d\d?[ -]${WORD})`;
const YEAR = String.raw`(?:19|20)\d\d\b`;

/** A date with its time, in numbers. */
export const DATE_AND_TIME = `${DATE}(?:,? +|[T_])${CLOCK}${ZONE}`;
/** Also with a month's name, as a clock alone, or as a count since 1970. */
export const ANY_TIME = String.raw`${DATE_AND_TIME}|${NAMED_DAY}(?:,?[ -]${YEAR})?,? +${CLOCK}${ZONE}(?: ${YEAR})?|${CLOCK}${ZONE}|\d{10,19}(?:\.\d+)?`;
const YEARLESS = new RegExp(`^(${NAMED_DAY}),? +(${CLOCK}${ZONE})$`, 'u');

/** Without a terminal's colours, and with plain spaces for a web page's, up to where a payload of JSON starts. */
export function asPlainText(line: string): string {
  // eslint-disable-next-line no-control-regex
  return line.replace(/\x1b\[[\d;]*m/g, '').replace(/^[^{]*/, (start) => start.replaceAll('\u00a0', ' '));
}

export interface Message {
  time?: string;
  topic: string;
  payload: string;
  retain?: true;
}

export class MessageLog {
  readonly rows: TableBuilder;
  private year?: number;
  private wasDecember = false;

  constructor(
    private readonly file: string,
    private readonly job: Job,
  ) {
    this.rows = new TableBuilder(file, job);
    this.year = job.options.year;
  }

  add({ time, topic, payload, retain }: Message, line: number): number {
    const row = this.rows.add({ topic, payload: this.valueOf(payload) }, line);
    if (retain) this.rows.column('retain').set(row, true);
    if (time !== undefined) this.rows.column('time').set(row, this.withYear(time, this.placeAt(line)));
    return row;
  }

  /** Says what the file is, and how much of it holds no message. */
  noteOrigin(program: string, otherLines: number): void {
    const rest = otherLines > 0 ? `; left out ${counted(otherLines, 'line')} on other things` : '';
    this.job.notes.push(`these are the messages that ${program} published${rest}`);
  }

  placeAt(line: number): Place {
    return { file: this.file, line, column: 1 };
  }

  table(): Table {
    const { interval, timeField } = this.job.options;
    const table = this.rows.table();
    const time = findColumn(table, 'time');
    if (time || interval !== undefined || timeField !== undefined)
      return { ...table, time, columns: table.columns.filter((column) => column !== time) };
    throw new InputError(
      `these MQTT messages have no times; space them with --interval 1s, name a time in them as --time-field payload.time, or record them with mosquitto_sub -F '%I %t %p'`,
      { file: this.file },
    );
  }

  /** The system log and `ts` write no year. */
  private withYear(time: string, place: Place): string {
    const [, day, clock] = YEARLESS.exec(time) ?? [];
    if (day === undefined || this.job.options.interval !== undefined) return time;
    if (this.year === undefined)
      throw new InputError(`${quoted(time)} has no year; give it with --year`, place);
    const isDecember = /\b(d[eé][cz]|dic)/i.test(day);
    if (this.wasDecember && !isDecember) this.year += 1;
    this.wasDecember = isDecember;
    return `${day} ${this.year} ${clock}`;
  }

  /** As `mqtt in` reads a payload, unless a run would then publish other text than the device did, as 22 for 22.0. */
  private valueOf(payload: string): Json {
    const { textFields = [], channel, direct } = this.job.options;
    // A name that starts with $ could be taken for a scenario's tag.
    if (textFields.includes('payload') || payload.includes('"$')) return payload;
    const value = jsonIn(payload);
    if (value === undefined || value === null || typeof value === 'string') return payload;
    return typeof value === 'object' || String(value) === payload || channel !== undefined || direct
      ? value
      : payload;
  }
}

export function jsonIn(text: string): Json | undefined {
  if (!/^\s*([{[]|(-?\d[\d.eE+-]*|true|false)$)/.test(text)) return undefined;
  try {
    return parseExactJson(text, '');
  } catch {
    return undefined;
  }
}
