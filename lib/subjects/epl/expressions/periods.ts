import { CompileError, EvaluationError } from '../errors';
import type { Expression, ExpressionOf, TimeUnit } from '../syntax/expression-tree';
import { asKind } from './coercion';
import { compileExpression } from './compile';
import type { Frame, Scope, Typed } from './scope';
import { derived, DOUBLE } from './typing';

const DAY = 86_400;
export const SECONDS: Record<TimeUnit, number> = {
  year: 365 * DAY,
  month: 30 * DAY,
  week: 7 * DAY,
  day: DAY,
  hour: 3600,
  minute: 60,
  second: 1,
  millisecond: 1e-3,
  microsecond: 1e-6,
};

type Part = ExpressionOf<'period'>['parts'][number];

function isCalendar({ unit }: Part): boolean {
  return unit === 'month' || unit === 'year';
}

export function hasMonths(expression: Expression): boolean {
  return expression.kind === 'period' && expression.parts.some(isCalendar);
}

function total(parts: Part[], scale: (amount: number, unit: TimeUnit) => number, scope: Scope): Typed {
  const terms = parts.map((part) => {
    const amount = compileExpression(part.amount, scope);
    if (isCalendar(part) && amount.type.kind === 'double') {
      throw new CompileError('months and years must be whole numbers', part.amount);
    }
    return { part, amount: asKind(amount, 'double', part.amount, scope) };
  });
  const amounts = terms.map(({ amount }) => amount);
  return derived(DOUBLE, amounts, (frame) => {
    let sum = 0;
    for (const { part, amount } of terms) {
      const value = amount.evaluate(frame);
      if (value === null) throw new EvaluationError('the length of this period is null', part.amount);
      sum += scale(value as number, part.unit);
    }
    return sum;
  });
}

// Dividing rounds once, where multiplying by 0.001 would round twice.
const inSeconds = (amount: number, unit: TimeUnit): number =>
  SECONDS[unit] < 1 ? amount / Math.round(1 / SECONDS[unit]) : amount * SECONDS[unit];

/** As a value, a period is its seconds. */
export function compilePeriod({ parts }: ExpressionOf<'period'>, scope: Scope): Typed {
  return total(parts, inSeconds, scope);
}

/** The same day of another month, or that month's last. */
function addMonths(time: number, months: number): number {
  const date = new Date(time);
  const day = date.getDate();
  date.setMonth(date.getMonth() + months + 1, 0);
  return date.setDate(Math.min(day, date.getDate()));
}

/** Moves a time forward (1) or back (-1) by a period or a number of seconds. Months follow the calendar. */
export function compileShift(
  expression: Expression,
  scope: Scope,
): (frame: Frame, time: number, direction: 1 | -1) => number {
  if (expression.kind === 'period' && hasMonths(expression)) {
    const months = total(
      expression.parts.filter(isCalendar),
      (n, unit) => (unit === 'year' ? 12 * n : n),
      scope,
    );
    const rest = total(
      expression.parts.filter((part) => !isCalendar(part)),
      inSeconds,
      scope,
    );
    return (frame, time, direction) =>
      addMonths(time, direction * Number(months.evaluate(frame))) +
      direction * Math.round(1000 * Number(rest.evaluate(frame)));
  }
  const length = compileMilliseconds(expression, scope);
  return (frame, time, direction) => time + direction * length(frame);
}

/** The length of a period or of a number of seconds. Months and years are counted from now. */
export function compileMilliseconds(expression: Expression, scope: Scope): (frame: Frame) => number {
  if (hasMonths(expression)) {
    const shift = compileShift(expression, scope);
    return (frame) => {
      const now = scope.environment.now();
      return shift(frame, now, 1) - now;
    };
  }
  const { evaluate, constant } = asKind(compileExpression(expression, scope), 'double', expression, scope);
  const length = (frame: Frame): number => {
    const seconds = evaluate(frame);
    if (typeof seconds === 'number' && !Number.isNaN(seconds)) return Math.round(1000 * seconds);
    throw new EvaluationError(`the length of this period is ${String(seconds)}`, expression);
  };
  let known: number | undefined;
  return constant ? (frame) => (known ??= length(frame)) : length;
}
