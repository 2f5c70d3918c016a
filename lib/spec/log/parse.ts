import { MAX_LINE_LENGTH, type Line } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { isJsonObject, parseExactJson, type Json } from '../../base/input/json';

export interface LogEntry {
  event: Json;
  line: number;
}

/** A value that has begun, and may go on over further lines. */
interface OpenValue {
  text: string;
  line: number;
  column: number;
  depth: number;
}

/** A string (to the end of the line, if it is not closed), a bracket, or a run of anything else. */
const PIECE = /"[^"\\]*(?:\\.[^"\\]*)*"?|[{}[\]]|[^\s"{}[\]]+/g;

/** A line with only a time moves the clock, and is no event. */
export function isTick(value: Json, timeField = 'time'): boolean {
  return isJsonObject(value) && Object.hasOwn(value, timeField) && Object.keys(value).length === 1;
}

/** Streams JSON values that are separated by any white space or none: usually one to a line. */
export function* parseLog(lines: Iterable<Line>, file: string): Generator<LogEntry> {
  let open: OpenValue | undefined;
  for (const { text, number } of lines) {
    const whole = open ? undefined : wholeLine(text, file);
    if (whole !== undefined) {
      yield { event: whole, line: number };
      continue;
    }
    let start = 0;
    for (const { 0: piece, index } of text.matchAll(PIECE)) {
      if (!open) start = index;
      open ??= { text: '', line: number, column: index + 1, depth: 0 };
      if (piece === '{' || piece === '[') open.depth += 1;
      if (piece === '}' || piece === ']') open.depth -= 1;
      if (open.depth > 0) continue;
      open.text += text.slice(start, index + piece.length);
      yield parseValue(open, file);
      open = undefined;
    }
    if (!open) continue;
    open.text += `${text.slice(start)}\n`;
    if (open.text.length > MAX_LINE_LENGTH) {
      const reason = `the value that starts here is not closed within the limit of ${MAX_LINE_LENGTH >> 20} MB`;
      throw new InputError(reason, { file, line: open.line, column: open.column });
    }
  }
  if (open) yield parseValue({ ...open, text: open.text.trimEnd() }, file);
}

/** The usual line needs no scanning. */
function wholeLine(text: string, file: string): Json | undefined {
  if (!text.startsWith('{') || !text.trimEnd().endsWith('}')) return undefined;
  try {
    return parseExactJson(text, file);
  } catch {
    return undefined;
  }
}

function parseValue({ text, line, column }: OpenValue, file: string): LogEntry {
  try {
    return { event: parseExactJson(text, file, line), line };
  } catch (error) {
    if (!(error instanceof InputError) || !error.place) throw error;
    const { reason, place } = error;
    if (place.line !== line)
      throw new InputError(`${reason} (in the value that starts on line ${line})`, place);
    throw new InputError(reason, { file, line, column: column + (place.column ?? 1) - 1 });
  }
}
