import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseDuration } from '../base/time/duration';

export const TIME_UNITS = ['ns', 'us', 'ms', 's', 'min', 'h', 'd', 'excel'] as const;
export type TimeUnit = (typeof TIME_UNITS)[number];
export type DateOrder = 'dmy' | 'mdy' | 'ymd';
export type DecimalMark = 'point' | 'comma';

/** The choices of an import. Each is named after its flag, and is worked out from the file if left out. */
export interface ImportOptions {
  timeField?: string;
  timeUnit?: TimeUnit;
  dateOrder?: DateOrder;
  timezone?: string;
  /** Milliseconds. */
  interval?: number;
  relative?: boolean;
  channel?: string;
  channelField?: string;
  topic?: string;
  topicField?: string;
  fields?: string[];
  textFields?: string[];
  flat?: boolean;
  decimal?: DecimalMark;
  delimiter?: string;
  headerLine?: number;
  list?: string;
  skipBadRows?: boolean;
}

/** Declares the flags, for the command and for the replay node's form. */
export function addImportOptions(command: Command): Command {
  const options = [
    new Option('--time-field <name>', 'the time column, or a date and a time column as date+time'),
    choice('--time-unit <unit>', 'what numbers in the time column count', TIME_UNITS),
    choice('--date-order <order>', 'how to read a date such as 01/02/2024', ['dmy', 'mdy', 'ymd']),
    new Option('--timezone <name>', 'the zone of times that name none, such as Europe/Rome (default: UTC)'),
    new Option('--interval <duration>', 'space the rows evenly, such as 30s apart, and read no time')
      .argParser(interval)
      .conflicts(['timeField', 'timeUnit']),
    new Option('--relative', 'write milliseconds from the first event, and no dates'),
    new Option('--channel <name>', 'the node or event type that gets the events').conflicts('channelField'),
    new Option('--channel-field <name>', 'the column that names it'),
    new Option('--topic <topic>', 'the topic; with no channel, the events are published by MQTT').conflicts(
      'topicField',
    ),
    new Option('--topic-field <name>', 'the column that holds it'),
    new Option('--fields <list>', 'the columns to keep, such as field2,temperature=field1').argParser(list),
    new Option('--text-fields <list>', 'columns that stay text').argParser(list),
    new Option('--flat', 'put the values in data, as an EPL event has them, and not in data.payload'),
    choice('--decimal <mark>', 'the decimal mark of numbers', ['point', 'comma']),
    new Option('--delimiter <character>', 'what separates columns, such as ";" or tab').argParser(delimiter),
    new Option('--header-line <n>', 'the line that names the columns, or 0 for none').argParser(lineNumber),
    new Option('--list <path>', 'where the records are in a JSON object, such as result.rows'),
    new Option('--skip-bad-rows', 'leave out rows with no readable time or too many values'),
  ];
  for (const option of options) command.addOption(option);
  return command;
}

function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Give one of ${choices.join(', ')}.`);
  });
}

function interval(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('Write it like 500ms, 30s, 2h or 4d.');
  return milliseconds;
}

function list(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((name) => name.trim() || [])];
}

function delimiter(text: string): string {
  const character = { tab: '\t', '\\t': '\t', space: ' ' }[text.toLowerCase()] ?? text;
  if (/^[^"\r\n]$/.test(character)) return character;
  throw new InvalidArgumentError('Give one character, tab or space.');
}

function lineNumber(text: string): number {
  if (/^\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a line number, or 0.');
}
