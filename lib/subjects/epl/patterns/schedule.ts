// Reads a crontab, as in `timer:at(30, [6, 18], *, *, *)`.
import { CompileError, EvaluationError, unsupported } from '../errors';
import { compileExpression } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import type { Span } from '../../../base/text/splice';
import type { Expression } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { Host } from '../runtime/contracts';
import { chainOf } from '../syntax/walk';
import {
  type Crontab,
  type DayRule,
  isLastOfMonth,
  isLastOfWeek,
  lastInMonth,
  nextOccurrence,
  offsetIn,
  type Offset,
  processOffset,
  workdayNear,
} from './calendar';
import { compileCount } from './count';

interface Field {
  name: string;
  least: number;
  most: number;
}

const MINUTE: Field = { name: 'minute', least: 0, most: 59 };
const HOUR: Field = { name: 'hour', least: 0, most: 23 };
const DAY: Field = { name: 'day of the month', least: 1, most: 31 };
const MONTH: Field = { name: 'month', least: 1, most: 12 };
const WEEKDAY: Field = { name: 'day of the week', least: 0, most: 6 };
const SECOND: Field = { name: 'second', least: 0, most: 59 };

/** The same host, for the timers of a schedule, which follow the calendar when that is set. */
export function onCalendar(host: Pick<Host, 'now' | 'schedule'>): Pick<Host, 'now' | 'schedule'> {
  return {
    now: () => host.now(),
    schedule: (time, callback, turn) =>
      Object.assign(host.schedule(time, callback, turn), { onCalendar: true }),
  };
}

type Reader<Result> = (frame: Frame) => Result;

/** Returns what gives the schedule's next time after a time. `frame` holds any tags that the arguments read. */
export function compileSchedule(
  args: Expression[],
  scope: Scope,
  at: Span = { start: args[0]?.start ?? 0, end: args.at(-1)?.end ?? 0 },
): (after: number, frame?: Frame) => number {
  if (args.length < 5) {
    throw new CompileError(
      'a schedule needs minutes, hours, days of the month, months and days of the week',
      at,
    );
  }
  if (args[7]) throw unsupported('a schedule finer than seconds', args[7]);

  const reader = new CrontabReader(args, scope, at);
  const next = (crontab: Crontab, after: number): number => {
    const offset = scope.environment.calendarOffset();
    const time = nextOccurrence(crontab, after + offset);
    if (time === undefined) throw new EvaluationError('the schedule names a date that does not exist', at);
    return time - offset;
  };
  if (!reader.constant) return (after, frame = []) => next(reader.read(frame), after);
  try {
    const crontab = reader.read([]);
    next(crontab, 0);
    return (after) => next(crontab, after);
  } catch (error) {
    throw error instanceof EvaluationError ? new CompileError(error.message, error.at ?? at) : error;
  }
}

class CrontabReader {
  constant = true;
  private readonly fields: Reader<number[]>[];
  private readonly zone: Reader<Offset>;
  private special: Reader<DayRule> | undefined = undefined;

  constructor(
    args: Expression[],
    private readonly scope: Scope,
    private readonly at: Span,
  ) {
    this.fields = [MINUTE, HOUR, DAY, MONTH, WEEKDAY, SECOND].slice(0, args.length).map((field, index) => {
      const values = this.values(args[index] as Expression, field);
      return (frame) => [...new Set(values(frame))].sort((a, b) => a - b);
    });
    this.zone = args[6] && args[6].kind !== 'wildcard' ? this.timeZone(args[6]) : () => processOffset;
  }

  read(frame: Frame): Crontab {
    const [minutes = [], hours = [], days = [], months = [], weekdays = [], seconds] = this.fields.map(
      (field) => field(frame),
    );
    if (days.length === 1 && weekdays.length < 7) {
      throw new EvaluationError(
        'a single day of the month cannot be combined with days of the week',
        this.at,
      );
    }
    return {
      minutes,
      hours,
      days,
      months,
      weekdays,
      seconds,
      special: this.special?.(frame),
      offset: this.zone(frame),
    };
  }

  private values(expression: Expression, field: Field): Reader<number[]> {
    const all = Array.from({ length: field.most - field.least + 1 }, (_, index) => field.least + index);
    const checked =
      (reader: Reader<number[]>): Reader<number[]> =>
      (frame) => {
        const values = reader(frame);
        if (values.length > 0) return values;
        throw new EvaluationError(
          `the ${field.name} must be from ${field.least} to ${field.most}`,
          expression,
        );
      };
    const special = this.dayRule(expression, field);
    if (special && this.special)
      throw new CompileError('only one kind of day can have last or weekday', expression);
    this.special ??= special;
    if (special) return () => all;
    switch (expression.kind) {
      // The parser cannot tell `from:to` from a named argument.
      case 'named': {
        const { start, end, name, value } = expression;
        return this.values({ kind: 'cron-range', low: chainOf(name), high: value, start, end }, field);
      }
      case 'wildcard':
        return () => all;
      case 'cron-list': {
        const items = expression.items.map((item) => this.values(item, field));
        return (frame) => items.flatMap((item) => item(frame));
      }
      case 'cron-range': {
        const low = this.number(expression.low, field);
        const high = this.number(expression.high, field);
        return checked((frame) => all.filter((value) => value >= low(frame) && value <= high(frame)));
      }
      case 'cron-step': {
        const step = this.number(expression.step, field);
        return checked((frame) => all.filter((value) => step(frame) > 0 && value % step(frame) === 0));
      }
      default: {
        const number = this.number(expression, field);
        return checked((frame) => all.filter((value) => value === number(frame)));
      }
    }
  }

  private dayRule(expression: Expression, field: Field): Reader<DayRule> | undefined {
    const word = printExpression(expression).toLowerCase();
    if (expression.kind !== 'cron-day' && word !== 'last' && word !== 'lastweekday') return undefined;
    if (expression.kind === 'cron-day' && field === (expression.rule === 'last' ? WEEKDAY : DAY)) {
      const [days, rule] = [
        this.values(expression.day, field),
        expression.rule === 'last' ? lastInMonth : workdayNear,
      ];
      return (frame) => rule(days(frame)[0] as number);
    }
    if (word === 'last' && field === DAY) return () => isLastOfMonth;
    if (word === 'last' && field === WEEKDAY) return () => isLastOfWeek;
    if (word === 'lastweekday' && field === DAY) return () => workdayNear(DAY.most);
    throw new CompileError(`"${word}" cannot be the ${field.name}`, expression);
  }

  private number(expression: Expression, field: Field): Reader<number> {
    const count = compileCount(expression, this.scope, `the ${field.name}`);
    this.constant &&= count.fixed !== undefined;
    return (frame) => count.evaluate(frame) ?? NaN;
  }

  private timeZone(expression: Expression): Reader<Offset> {
    const { evaluate, constant } = compileExpression(expression, this.scope);
    this.constant &&= constant === true;
    return (frame) => {
      const name = evaluate(frame);
      const offset = typeof name === 'string' ? offsetIn(name) : undefined;
      if (offset) return offset;
      throw new EvaluationError("the time zone must be a name such as 'Europe/Madrid'", expression);
    };
  }
}
