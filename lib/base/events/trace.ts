import { readLines } from '../input/files';
import { InputError } from '../input/input-error';
import { parseJsonLines } from '../input/json';
import { shapeCheck } from '../input/schema';
import type { TraceEvent } from './event';

const checkEvent = shapeCheck<TraceEvent>({
  type: 'object',
  required: ['time', 'channel', 'data'],
  properties: { time: { type: 'number' }, channel: { type: 'string' } },
});

/** Streams a trace file, checked. */
export function* readTrace(file: string): Generator<TraceEvent> {
  let previous = -Infinity;
  for (const { value, line } of parseJsonLines(readLines(file), file)) {
    const place = { file, line, column: 1 };
    const event = checkEvent(value, () => place);
    if (event.time < previous) {
      throw new InputError(`the time goes backwards, from ${previous} to ${event.time}`, place);
    }
    previous = event.time;
    yield event;
  }
}
