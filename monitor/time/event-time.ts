// Reads events' own times as `shakedown check` does, so that both give the same verdicts.
import { InputError } from '../../lib/base/input/input-error';
import type { Json } from '../../lib/base/input/json';
import { mayBeSeconds, timeOf, writtenTime, type TimeUnit } from '../../lib/spec/event-time';

export interface EventTime {
  timeField: string;
  timeUnit?: TimeUnit;
}

/** In milliseconds. Null is for an event with no time, which is allowed once the session's clock is set. */
export function timesOf(events: Json[], options: EventTime, isClockSet: boolean): (number | null)[] {
  return events.map((event, position) => {
    const time = timeOf(event, options);
    const fail = (reason: string): never => {
      throw new InputError(`event ${position}: ${reason}`, { file: 'body' });
    };
    if (time === undefined || !Number.isFinite(time)) {
      if ((isClockSet || position > 0) && writtenTime(event, options.timeField) === undefined) return null;
      return fail(`it has no readable "${options.timeField}"; give a number or an ISO 8601 time`);
    }
    if (mayBeSeconds(time, options)) {
      fail(`the time ${time} looks like seconds since 1970; start the monitor with --time-unit s or ms`);
    }
    return time;
  });
}
