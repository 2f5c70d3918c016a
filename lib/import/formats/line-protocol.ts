// InfluxDB's line protocol: measurement,tag=a field=1.5,other=2i 1738566000000000000
import { exactNumber } from '../../base/input/long-integer';
import type { TextInput } from '../read/text';
import type { Cell } from '../store/cells';
import { findColumn, type Job, type Table } from '../table';
import { TableBuilder } from '../table-builder';

const NAME = String.raw`(?:[^\\,= ]|\\.)+`;
const MEASUREMENT = /(?:[^\\, ]|\\.)+/y;
const TAG = new RegExp(String.raw`,(${NAME})=((?:[^\\, ]|\\.)+)`, 'y');
const FIELD = new RegExp(String.raw`(?:,| +)(${NAME})=(?:"((?:[^\\"]|\\.)*)"|([^, ]+))`, 'y');
const TIME = /(?: +(-?\d+))?$/y;
/** Comments, and what `influx_inspect export` writes above the points. */
const NO_POINT = /^(#|CREATE (DATABASE|RETENTION) |$)/;
/** The patterns need stack for each character. InfluxDB allows 64 KB in a text. */
const MAX_LENGTH = 1024 * 1024;

export function isLineProtocol(input: TextInput): boolean {
  const lines = input.firstLines().filter((line) => !NO_POINT.test(line));
  // With no time, "hall/air temp=19.4" is rather an MQTT message.
  const isPoint = (line: string): boolean =>
    pointOf(line) !== undefined && !/^[^ ,]*\/[^ ,]* \S+$/.test(line);
  return /\.lp$/i.test(input.file) || lines.filter(isPoint).length * 2 > lines.length;
}

export function readLineProtocol(input: TextInput, job: Job): Table {
  const { file } = input;
  const builder = new TableBuilder(file, job);
  for (const { text, number: line } of input.lines()) {
    if (NO_POINT.test(text.trim())) continue;
    const point = pointOf(text.trim());
    const reason =
      'this is no point of the line protocol, as "air,room=hall temp=19.4 1738566000" is; mend it';
    if (point) builder.add(point, line);
    else job.badRow(reason, () => ({ file, line, column: 1 }));
  }
  job.notes.push("this is InfluxDB's line protocol");
  const table = builder.table();
  return { ...table, time: findColumn(table, '_time') };
}

function pointOf(line: string): Record<string, Cell> | undefined {
  let offset = 0;
  const next = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = offset;
    const match = pattern.exec(line);
    if (match) offset = pattern.lastIndex;
    return match;
  };
  const measurement = line.length <= MAX_LENGTH && next(MEASUREMENT);
  if (!measurement) return undefined;
  const point = Object.create(null) as Record<string, Cell>;
  point._measurement = unescaped(measurement[0]);
  for (let tag = next(TAG); tag; tag = next(TAG)) point[unescaped(tag[1])] = unescaped(tag[2]);
  const fieldsStart = offset;
  for (let field = next(FIELD); field; field = next(FIELD)) {
    const [written, key, text, bare = ''] = field;
    const value = text?.replace(/\\(["\\])/g, '$1') ?? valueOf(bare);
    if (value === undefined || written.startsWith(' ') !== (field.index === fieldsStart)) return undefined;
    // As InfluxDB names a field that a tag shares its name with.
    const name = unescaped(key);
    point[name in point ? `${name}_1` : name] = value;
  }
  const time = offset > fieldsStart && next(TIME);
  if (!time) return undefined;
  if (time[1] !== undefined) point._time = time[1];
  return point;
}

const unescaped = (name = ''): string => name.replace(/\\([,= \\])/g, '$1');

function valueOf(text: string): Cell {
  if (/^(t|T|true|True|TRUE)$/.test(text)) return true;
  if (/^(f|F|false|False|FALSE)$/.test(text)) return false;
  if (/^(-?\d+i|\d+u)$/.test(text)) return exactNumber(text.slice(0, -1));
  return /^[-+\d.e]+$/i.test(text) && Number.isFinite(Number(text)) ? Number(text) : undefined;
}
