// Reads events' own times as `shakedown check` does, and keeps one wrong time from spoiling all that follows.
import { InputError } from '../../lib/base/input/input-error';
import type { Json } from '../../lib/base/input/json';
import { isTick } from '../../lib/spec';
import { mayBeSeconds, timeOf, writtenTime, type TimeUnit } from '../../lib/spec/event-time';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;
const YEAR = 366 * DAY;
/** Further than a system's clock that starts at 1970 is behind. */
const CENTURY = 100 * YEAR;

export interface EventTime {
  timeField: string;
  timeUnit?: TimeUnit;
}

/** A session's clock. Events' times are `offset` ahead of it. */
export interface SessionClock {
  time: number;
  offset: number;
  jump?: Jump;
}

/** A leap of the events' time that only one event has told of, in their time. */
export interface Jump {
  from: number;
  to: number;
}

export interface EventTimes {
  /** On the session's clock. Null is for an event with no time, or with one that is not believed. */
  times: (number | null)[];
  offset: number;
  jump?: Jump;
  /** What was wrong with the times, for the log. */
  doubts: string[];
}

/** `clock` is absent before a session's first event. `now` is the system's time. */
export function timesOf(
  events: Json[],
  options: EventTime,
  clock: SessionClock | undefined,
  now: number,
): EventTimes {
  let offset = clock?.offset ?? 0;
  let latest = clock && clock.time + offset;
  let jump = clock?.jump;
  const doubts: string[] = [];
  const times = events.map((event, position) => {
    const time = timeOf(event, options);
    const fail = (reason: string): never => {
      throw new InputError(`event ${position}: ${reason}`, { file: 'body' });
    };
    if (time === undefined || !Number.isFinite(time)) {
      if (latest !== undefined && writtenTime(event, options.timeField) === undefined) return null;
      return fail(`it has no readable "${options.timeField}"; give a number or an ISO 8601 time`);
    }
    if (mayBeSeconds(time, options)) {
      fail(`the time ${time} looks like seconds since 1970; start the monitor with --time-unit s or ms`);
    }
    if (latest === undefined) {
      if (time > now + CENTURY) fail(`the time ${time} is far in the future; check its unit`);
      return (latest = time);
    }
    const earlier = jump;
    jump = undefined;
    const isTrusted = latest > now + HOUR || isTick(event, options.timeField);
    // A simulation runs ahead on purpose, and so does a tick.
    if (time > Math.max(latest, now) + (isTrusted ? YEAR : DAY)) {
      doubts.push(`the time ${time} is far in the future, so the clock stays at ${latest}`);
      return null;
    }
    if (time > latest + HOUR) {
      jump = { from: latest, to: time };
      const isConfirmed = Math.abs(time - now) <= HOUR || time >= (earlier?.to ?? Infinity) - HOUR;
      // A session that was misled once wants a second event to agree.
      if (offset !== 0 && !isTrusted && !isConfirmed) {
        doubts.push(
          `the time ${time} is far ahead, so the clock stays at ${latest} unless the next event agrees`,
        );
        return null;
      }
    } else if (time < latest - HOUR) {
      const leaptFrom = earlier?.to === latest ? earlier.from : Infinity;
      if (time >= leaptFrom - HOUR || (latest > now + HOUR && time <= now + HOUR)) {
        doubts.push(`the time ${latest} was far ahead, so the clock goes on from ${time}`);
        offset -= latest - time;
        latest = time;
      }
    }
    latest = Math.max(latest, time);
    return time - offset;
  });
  return { times, offset, jump, doubts };
}
