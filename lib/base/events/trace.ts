import { readLines } from '../input/files';
import { InputError } from '../input/input-error';
import { isJsonObject, parseExactJson, parseJsonLines, type Json } from '../input/json';
import { shapeCheck } from '../input/schema';
import type { TraceEvent } from './event';

/** An uncaught error that the user approved. These lines come first in an approved trace. */
export interface ErrorLine {
  time: number;
  channel: string;
  error: string;
}

const PROPERTIES = { time: { type: 'number' }, channel: { type: 'string' }, error: { type: 'string' } };
const lineCheck = <Line>(content: string): ReturnType<typeof shapeCheck<Line>> =>
  shapeCheck<Line>({ type: 'object', required: ['time', 'channel', content], properties: PROPERTIES });
const checkEvent = lineCheck<TraceEvent>('data');
const checkError = lineCheck<ErrorLine>('error');

const isErrorLine = (value: Json): boolean => isJsonObject(value) && 'error' in value && !('data' in value);

/** A large number that a run printed is that number again. Digits that no number has were typed, and are kept. */
const parseTraceLine = (text: string, file: string, line?: number): Json =>
  parseExactJson(text, file, line, (digits) => String(Number(digits)) !== digits);

/** Streams the events of a trace file, checked. */
export function* readTrace(file: string): Generator<TraceEvent> {
  let previous = -Infinity;
  for (const { value, line } of parseJsonLines(readLines(file), file, parseTraceLine)) {
    if (isErrorLine(value)) continue;
    const place = { file, line, column: 1 };
    const event = checkEvent(value, () => place);
    if (event.time < previous) {
      throw new InputError(`the time goes backwards, from ${previous} to ${event.time}`, place);
    }
    previous = event.time;
    yield event;
  }
}

export function readErrorLines(file: string): ErrorLine[] {
  const errors: ErrorLine[] = [];
  for (const { value, line } of parseJsonLines(readLines(file), file)) {
    if (!isErrorLine(value)) break;
    errors.push(checkError(value, () => ({ file, line, column: 1 })));
  }
  return errors;
}
