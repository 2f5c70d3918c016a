import { FORMATS } from '../../../lib/generate/output/formats';
import { FILE_FORMATS, TIME_UNITS } from '../../../lib/import/options';
import { ownSectionOnly, type CommandDeclaration } from '../declaration';
import * as type from '../values';
import { RUN } from './shared';

const name = type.text('name');

const delimiter = type.single('character', (text) => {
  const character = { tab: '\t', '\\t': '\t', space: ' ' }[text.toLowerCase()] ?? text;
  return /^[^"\r\n]$/.test(character) ? character : type.refuse('Give one character, tab or space.');
});

const lineNumber = type.single('n', (text) =>
  /^\d+$/.test(text) ? Number(text) : type.refuse('Give a line number, or 0.'),
);

const encoding = type.single('name', (text) => {
  try {
    return new TextDecoder(text).encoding;
  } catch {
    return type.refuse('Give an encoding such as utf-8, utf-16le, windows-1252 or shift_jis.');
  }
});

export const EVENTS = {
  import: {
    summary: 'print a recording as a scenario',
    arguments: {
      '<file>': 'CSV, JSON, .xlsx, an export of Home Assistant or InfluxDB, an MQTT log, or a packet capture',
    },
    options: {
      ...ownSectionOnly({
        as: {
          ...type.choice('kind', ['events', 'states']),
          help: "print messages, or the states of Home Assistant's entities",
          defaultText: 'events',
        },
        entity: {
          ...type.text('id'),
          help: 'the entity of each state, such as sensor.hall or sensor.{room}',
        },
        format: {
          ...type.choice('format', FILE_FORMATS),
          help: 'what the file is',
          defaultText: 'told from its start',
        },
        encoding: {
          ...encoding,
          help: 'the encoding of a text file, such as windows-1252',
          defaultText: 'utf-8',
        },
        sheet: { ...name, help: 'the sheet of a workbook, by name or number' },
        year: {
          ...type.wholeNumber(1970, 9999),
          help: 'the year in which a log starts, if its dates have none',
        },
      }),
      timeField: { ...name, help: 'the time column, or a date and a time column as date+time' },
      timeUnit: { ...type.choice('unit', TIME_UNITS), help: 'what numbers in the time column count' },
      dateOrder: {
        ...type.choice('order', ['dmy', 'mdy', 'ymd']),
        help: 'how to read a date such as 01/02/2024',
      },
      timezone: {
        ...name,
        help: 'the zone of times that name none, such as Europe/Rome',
        defaultText: 'UTC',
      },
      interval: {
        ...type.duration,
        help: 'space the rows evenly, such as 30s apart, and read no time',
        conflicts: ['timeField', 'timeUnit'],
      },
      relative: { ...type.onOff, help: 'write milliseconds from the first event, and no dates' },
      channel: { ...name, help: 'the node or event type that gets the events', conflicts: ['channelField'] },
      channelField: { ...name, help: 'the column that names it' },
      topic: {
        ...type.text('topic'),
        help: 'the topic, such as home/{room}/temp; with no channel, the events are published by MQTT',
        conflicts: ['topicField'],
      },
      topicField: { ...name, help: 'the column that holds it' },
      fields: { ...type.commaList, help: 'the columns to keep, such as field2,temperature=field1' },
      textFields: { ...type.commaList, help: 'columns that stay text' },
      flat: {
        ...type.onOff,
        help: 'put the values in data, as an EPL event has them, and not in data.payload',
      },
      decimal: { ...type.choice('mark', ['point', 'comma']), help: 'the decimal mark of numbers' },
      delimiter: { ...delimiter, help: 'what separates columns, such as ";" or tab' },
      headerLine: { ...lineNumber, help: 'the line that names the columns, or 0 for none' },
      list: { ...type.text('path'), help: 'where the records are in a JSON object, such as result.rows' },
      skipBadRows: { ...type.onOff, help: 'leave out rows that cannot be read, such as those with no time' },
    },
  },
  generate: {
    summary: 'print test events made from a definition',
    arguments: { '<definition>': 'an IoT-TEG event type in XML, or a JSON Schema' },
    options: {
      ...ownSectionOnly({
        format: { ...type.choice('format', FORMATS), help: 'what to print', default: 'json', cliOnly: true },
        count: { ...type.wholeNumber(0), help: 'how many events', defaultText: "each block's repeat" },
        block: { ...name, help: 'generate this repeating block only' },
        for: { ...type.file, help: 'aim values at the conditions in this EPL or flow' },
        channel: { ...name, help: "where a scenario's events go in", defaultText: "the event type's name" },
        topic: {
          ...type.text('topic'),
          help: 'give each event this topic; with no channel, it is published over MQTT',
        },
        flat: { ...type.onOff, help: 'put the fields in data, and not in data.payload' },
        interval: { ...type.durationOrText, help: "between a scenario's events", defaultText: '1s' },
        jitter: { ...type.durationOrText, help: 'how much each interval may vary either way' },
        start: { ...type.instant, help: 'write ISO times, from this one' },
        until: { ...type.durationOrText, help: "the scenario's length; without --count, events fill it" },
        infer: {
          ...type.onOff,
          help: 'read a recording, and print a definition of events like it',
          cliOnly: true,
        },
        encoding: {
          ...encoding,
          help: "with --infer, the recording's encoding",
          defaultText: 'utf-8',
          cliOnly: true,
        },
      }),
      seed: RUN.seed,
      timezone: { ...RUN.timezone, help: 'the zone of times that name none' },
      tab: { ...RUN.tab, help: 'with --for, aim at this tab only' },
      nodeRed: { ...RUN.nodeRed, help: `with --for, ${RUN.nodeRed.help}` },
    },
  },
} satisfies Record<string, CommandDeclaration>;
