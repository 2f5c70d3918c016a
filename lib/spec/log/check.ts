import type { Line } from '../../base/input/files';
import { InputError, placed } from '../../base/input/input-error';
import type { Json } from '../../base/input/json';
import type { Monitor, MonitorOptions, Violation } from '../contract';
import { createMonitor, type CreateMonitor } from '../engines';
import { mayBeSeconds, startFor, timeOf, writtenTime, type TimeOptions } from '../event-time';
import { isTick, parseLog } from './parse';
import type { Specification } from '../specification';

/** `line` is the log's. */
export type LogViolation = Violation & { line: number };

/** `events` counts those that were read, a violating one included. A verdict holds the first violation. */
export type LogVerdict =
  | { verdict: 'accepted'; events: number }
  | { verdict: 'pending'; events: number; awaited: string[] }
  | ({ verdict: 'violated'; events: number } & LogViolation);

export interface LogOptions extends MonitorOptions, TimeOptions {
  file: string;
  engine?: CreateMonitor;
  /** Hears every violation. Without it, reading stops at the first. */
  onViolation?: (violation: LogViolation) => void;
}

/** Judges a log as it is read. */
export function checkLog(
  specification: Specification,
  lines: Iterable<Line>,
  options: LogOptions,
): LogVerdict {
  const { file, timeField, onWarning, onViolation, engine = createMonitor } = options;
  const clock = new LogClock(specification, options);
  let monitor: Monitor | undefined;
  let first: LogViolation | undefined;
  let events = 0;
  for (const { event, line } of parseLog(lines, file)) {
    const time = clock.read(event, line);
    monitor ??= engine(specification, { onWarning, start: startFor(time) });
    const violations = monitor.advance(time);
    if (!isTick(event, timeField) && (onViolation || violations.length === 0)) {
      if (++events === 1 && Array.isArray(event)) {
        const text = 'warning: this list counts as one event; to check its items, write one to a line';
        onWarning?.(placed(text, { file, line }));
      }
      const refusal = monitor.check(event);
      if (refusal) violations.push(refusal);
    }
    for (const violation of violations) {
      first ??= { ...violation, line };
      onViolation?.({ ...violation, line });
    }
    if (first && !onViolation) break;
  }
  if (first) return { verdict: 'violated', ...first, events };
  if (events === 0) onWarning?.(placed('warning: the log holds no events', { file }));
  monitor ??= engine(specification, { onWarning });
  return monitor.verdict() === 'accepted'
    ? { verdict: 'accepted', events }
    : { verdict: 'pending', events, awaited: monitor.awaited() };
}

/** Holds a log to its times only if the specification depends on them. */
class LogClock {
  private time: number | undefined;

  constructor(
    private readonly specification: Specification,
    private readonly options: LogOptions,
  ) {}

  read(event: Json, line: number): number {
    const time = timeOf(event, this.options);
    if (this.specification.program.readsClock) this.check(event, time, line);
    this.time = time ?? this.time;
    return this.time ?? 0;
  }

  private check(event: Json, time: number | undefined, line: number): void {
    const { file, timeField = 'time' } = this.options;
    const fail = (reason: string): never => {
      throw new InputError(reason, { file, line, column: 1 });
    };
    if (time === undefined) {
      // Once the clock is set, an event with no time of its own happens at the time of the line before.
      if (this.time !== undefined && writtenTime(event, timeField) === undefined) return;
      const advice = 'give milliseconds or an ISO 8601 time, or name another property with --time-field';
      fail(`the specification depends on time, and this has no readable "${timeField}"; ${advice}`);
    } else if (this.time !== undefined) {
      if (time < this.time) fail(`the time goes back by ${this.time - time} ms; sort the log by time`);
    } else if (mayBeSeconds(time, this.options)) {
      fail(
        `the time ${time} looks like seconds since 1970; say which it is with --time-unit s or --time-unit ms`,
      );
    }
  }
}
