// Reads the arguments of `timer:schedule`, and finds its times.
import { CompileError, EvaluationError } from '../errors';
import { compileExpression } from '../expressions';
import { asKind, asString, mismatch } from '../expressions/coercion';
import { SECONDS } from '../expressions/periods';
import type { Frame, Scope, Typed } from '../expressions/scope';
import { shown } from '../expressions/values';
import type { Span } from '../../../base/text/splice';
import type { Expression, TimeUnit } from '../syntax/expression-tree';
import type { Value } from '../types';
import { processOffset } from './calendar';

/** Months and days follow the calendar. */
interface Step {
  months: number;
  days: number;
  milliseconds: number;
}

/** It is plain data, so that it can be saved. */
export interface Recurrence {
  date?: number | undefined;
  /** The date's distance from UTC, if it names one. The default is the process's zone. */
  offset?: number | undefined;
  period?: Step | undefined;
  /** -1 stands for no end. */
  repetitions?: number | undefined;
}

const DAY = 86_400_000;
const DATE = /^(\d{4}-\d\d-\d\d)(T\d\d:\d\d:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?$/;
const PERIOD = /^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?$/;
const PERIOD_UNITS: TimeUnit[] = ['year', 'month', 'week', 'day', 'hour', 'minute', 'second'];

function stepOf(amounts: [TimeUnit, number][], at: Span): Step {
  const step = { months: 0, days: 0, milliseconds: 0 };
  for (const [unit, amount] of amounts) {
    if (unit === 'year' || unit === 'month') step.months += unit === 'year' ? 12 * amount : amount;
    else if (unit === 'week' || unit === 'day') step.days += unit === 'week' ? 7 * amount : amount;
    else step.milliseconds += Math.round(amount * SECONDS[unit] * 1000);
  }
  const parts = Object.values(step);
  if (parts.every((part) => part >= 0) && parts.some((part) => part > 0)) return step;
  throw new EvaluationError('the period of a schedule must be more than 0', at);
}

function dateOf(value: Value, at: Span): Recurrence {
  if (typeof value === 'number') return { date: value };
  const [, day, time = 'T00:00:00', zone] = DATE.exec(String(value)) ?? [];
  const date = Date.parse(`${day}${time}${zone ?? ''}`);
  if (!day || Number.isNaN(date) || !new Date(day).toISOString().startsWith(day))
    throw new EvaluationError(
      `expected a date such as '2024-03-01T06:00:00Z', but found ${shown(value)}`,
      at,
    );
  return { date, offset: zone ? Date.parse(`${day}${time}Z`) - date : undefined };
}

/** `R3/2024-03-01T06:00:00Z/PT15M`, of which each part may be left out. */
function parseIso(value: Value, at: Span): Recurrence {
  const parts = String(value).trim().split('/');
  const repeats = parts.length > 1 && /^R(-?\d+)?$/.test(parts[0] as string) ? parts.shift() : undefined;
  const last = parts.at(-1) as string;
  const amounts = PERIOD.exec(last)?.slice(1);
  if (parts.length > 2 || (!amounts && (repeats || parts.length > 1 || last.startsWith('P'))))
    throw new EvaluationError(`expected a schedule such as 'R/PT15M', but found ${shown(value)}`, at);
  return {
    ...(parts.length > 1 || !amounts ? dateOf(parts[0] as string, at) : {}),
    period:
      amounts &&
      stepOf(
        PERIOD_UNITS.map((unit, index) => [unit, Number(amounts[index] ?? 0)]),
        at,
      ),
    repetitions: repeats === undefined ? undefined : Number(repeats.slice(1) || -1),
  };
}

function namedArguments(args: Expression[], at: Span): Map<string, Expression> {
  const named = new Map<string, Expression>();
  for (const argument of args) {
    const name = argument.kind === 'named' ? argument.name.text.toLowerCase() : '';
    if (
      argument.kind !== 'named' ||
      !['iso', 'date', 'period', 'repetitions'].includes(name) ||
      named.has(name)
    )
      throw new CompileError(
        'timer:schedule takes iso:, or else date:, period: and repetitions:, each once',
        argument,
      );
    named.set(name, argument.value);
  }
  if (named.has('iso') ? named.size > 1 : !named.has('date') && !named.has('period'))
    throw new CompileError('timer:schedule needs iso: alone, or else date: or period:', at);
  return named;
}

export function compileRecurrence(args: Expression[], scope: Scope, at: Span): (tags: Frame) => Recurrence {
  const { iso, date, period, repetitions } = Object.fromEntries(namedArguments(args, at));
  if (period && period.kind !== 'period') throw new CompileError('expected a period, such as 15 min', period);
  const operands: Typed[] = [];
  const compile = (expression: Expression, fit = (typed: Typed): Typed => typed): Typed['evaluate'] => {
    const typed = fit(compileExpression(expression, scope));
    operands.push(typed);
    return typed.evaluate;
  };
  const text = iso && compile(iso, (typed) => asString(typed, iso, scope));
  const start =
    date &&
    compile(date, (typed) => {
      if (['string', 'long', 'untyped'].includes(typed.type.kind)) return typed;
      throw mismatch('a string or a long', typed.type, date);
    });
  const count = repetitions && compile(repetitions, (typed) => asKind(typed, 'long', repetitions, scope));
  const amounts = period?.parts.map(
    ({ unit, amount }) => [unit, compile(amount, (typed) => asKind(typed, 'double', amount, scope))] as const,
  );
  const read = (tags: Frame): Recurrence => {
    if (text) return parseIso(text(tags), iso);
    return {
      ...(start && dateOf(start(tags), date)),
      // As in Esper, a fraction is dropped.
      period:
        amounts &&
        stepOf(
          amounts.map(([unit, amount]) => [unit, Math.trunc(Number(amount(tags)))]),
          period as Span,
        ),
      repetitions: amounts && count ? Number(count(tags) ?? NaN) : undefined,
    };
  };
  try {
    if (operands.every(({ constant }) => constant)) read([]);
  } catch (error) {
    throw error instanceof EvaluationError ? new CompileError(error.message, error.at ?? at) : error;
  }
  return read;
}

/** `time`, so many periods later. A day that the month lacks becomes its last. */
export function later(time: number, count: number, { period, offset }: Recurrence): number {
  const { months, days, milliseconds } = period as Step;
  if (months === 0 && days === 0) return time + count * milliseconds;
  const ahead = offset ?? processOffset(time);
  const wall = new Date(time + ahead);
  const day = wall.getUTCDate();
  wall.setUTCMonth(wall.getUTCMonth() + count * months + 1, 0);
  const moved = wall.setUTCDate(Math.min(day, wall.getUTCDate())) + count * days * DAY;
  return moved - (offset ?? processOffset(moved - ahead)) + count * milliseconds;
}

/** The first time after `now` that is a whole number of periods from `last`, and that number. */
export function nextAfter(
  now: number,
  last: number,
  recurrence: Recurrence,
): [time: number, periods: number] {
  if (last > now) return [last, 0];
  const first = later(last, 1, recurrence);
  if (!(first <= now)) return [first, 1];
  // The same leap as Esper's, which decides the day in a month that is too short.
  let periods = Math.floor((now - last) / (first - last));
  let time = later(first, periods - 1, recurrence);
  for (; time > now; periods--) time = later(time, -1, recurrence);
  for (; time <= now; periods++) time = later(time, 1, recurrence);
  return [time, periods];
}
