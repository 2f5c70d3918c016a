// How two stretches of time lie to each other, as in `a.overlaps(b)`. A plain time is a stretch of no length.
import { CompileError } from '../../errors';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { Value } from '../../types';
import { asKind, mismatch } from '../coercion';
import { compileExpression } from '../compile';
import { compileShift } from '../periods';
import { propertyOf } from '../properties';
import type { Frame, Scope, Typed } from '../scope';
import { BOOLEAN, combined, LONG } from '../typing';
import { compileDateMethod } from './dates';

interface Interval {
  start: number;
  end: number;
}

/** A time that a calendar method made from an event's start keeps that event's length. */
type Moment = Typed & { duration?: Typed };

interface Relation {
  /** How many limits it may be given. */
  counts: number[];
  holds(a: Interval, b: Interval, limits: number[]): boolean;
  /** Its limits are tolerances, which cannot be negative. */
  tolerant?: boolean;
}

const within = (value: number, least: number, most: number): boolean => least <= value && value <= most;
const near = (a: number, b: number, tolerance = 0): boolean => Math.abs(a - b) <= tolerance;

const AFTER: Relation = {
  counts: [0, 1, 2],
  holds: (a, b, [one = 1, other = Infinity]) =>
    within(a.start - b.end, Math.min(one, other), Math.max(one, other)),
};

const DURING: Relation = {
  counts: [0, 1, 2, 4],
  holds(a, b, limits) {
    const [least = 1, most = Infinity, leastAtEnd = least, mostAtEnd = most] =
      limits.length === 1 ? [1, ...limits] : limits;
    return (
      within(a.start - b.start, Math.max(least, 1), most) && within(b.end - a.end, leastAtEnd, mostAtEnd)
    );
  },
};

const OVERLAPS: Relation = {
  counts: [0, 1, 2],
  holds(a, b, limits) {
    const [least = 0, most = Infinity] = limits.length === 1 ? [0, ...limits] : limits;
    return a.start < b.start && b.start < a.end && a.end < b.end && within(a.end - b.start, least, most);
  },
};

const tolerant = (holds: Relation['holds'], counts = [0, 1]): Relation => ({ counts, holds, tolerant: true });
const MEETS = tolerant((a, b, [gap]) => near(a.end, b.start, gap));
const STARTS = tolerant((a, b, [gap]) => near(a.start, b.start, gap) && a.end < b.end);
const FINISHES = tolerant((a, b, [gap]) => b.start < a.start && near(a.end, b.end, gap));
const COINCIDES = tolerant(
  (a, b, [gap, gapAtEnd = gap]) => near(a.start, b.start, gap) && near(a.end, b.end, gapAtEnd),
  [0, 1, 2],
);

function converse(relation: Relation): Relation {
  return { ...relation, holds: (a, b, limits) => relation.holds(b, a, limits) };
}

const RELATIONS = new Map<string, Relation>([
  ['after', AFTER],
  ['before', converse(AFTER)],
  ['during', DURING],
  ['includes', converse(DURING)],
  ['overlaps', OVERLAPS],
  ['overlappedby', converse(OVERLAPS)],
  ['meets', MEETS],
  ['metby', converse(MEETS)],
  ['starts', STARTS],
  ['startedby', converse(STARTS)],
  ['finishes', FINISHES],
  ['finishedby', converse(FINISHES)],
  ['coincides', COINCIDES],
]);

export function isIntervalMethod({ name }: Call): boolean {
  return RELATIONS.has(name.text.toLowerCase());
}

function momentOf(value: Moment): Moment {
  const times = value.type.kind === 'event' ? value.type.event.times : undefined;
  if (!times) return value;
  const [start, end] = [propertyOf(value, times.start, LONG), propertyOf(value, times.end, LONG)];
  return { ...start, duration: combined(LONG, start, end, (from, to) => Number(to) - Number(from)) };
}

function intervalReader(
  moment: Moment,
  at: Expression | Call,
  scope: Scope,
): (frame: Frame) => Interval | null {
  if (moment.type.kind !== 'long' && moment.type.kind !== 'untyped')
    throw mismatch('a long, or an event with a starttimestamp', moment.type, at);
  const time = asKind(moment, 'long', at, scope);
  return (frame) => {
    const start = time.evaluate(frame);
    const duration = moment.duration ? moment.duration.evaluate(frame) : 0;
    if (start === null || duration === null) return null;
    return { start: Number(start), end: Number(start) + Number(duration) };
  };
}

/** A period, whose months are counted from `time`, or else milliseconds. */
function compileLimit(limit: Expression, scope: Scope): (frame: Frame, time: number) => number {
  if (limit.kind === 'period') {
    const shift = compileShift(limit, scope);
    return (frame, time) => shift(frame, time, 1) - time;
  }
  const { evaluate } = asKind(compileExpression(limit, scope), 'double', limit, scope);
  return (frame) => Math.trunc(Number(evaluate(frame) ?? NaN));
}

function refuseNegative(limit: Expression, call: Call, scope: Scope): void {
  const { constant, evaluate } = compileExpression(limit, scope);
  if (constant && Number(evaluate([])) < 0)
    throw new CompileError(`${call.name.text} cannot take a negative length of time`, limit);
}

function compileRelation(relation: Relation, moment: Moment, call: Call, scope: Scope): Typed {
  const [other, ...given] = call.args;
  if (!other || !relation.counts.includes(given.length)) {
    const counts = relation.counts.join(', ').replace(/,( \d)$/, ' or$1');
    throw new CompileError(`${call.name.text} takes a time or an event, and ${counts} lengths of time`, call);
  }
  const readOwn = intervalReader(moment, call, scope);
  const readOther = intervalReader(momentOf(compileExpression(other, scope)), other, scope);
  if (relation.tolerant) for (const limit of given) refuseNegative(limit, call, scope);
  const readers = given.map((limit) => compileLimit(limit, scope));
  const least = relation.tolerant ? 0 : -Infinity;
  const evaluate = (frame: Frame): Value => {
    const [a, b] = [readOwn(frame), readOther(frame)];
    if (!a || !b) return null;
    const limits = readers.map((read) => read(frame, Math.min(a.start, b.start)));
    return limits.every((limit) => limit >= least) ? relation.holds(a, b, limits) : null;
  };
  return { type: BOOLEAN, evaluate };
}

/** An interval method or a date-time method, of a time or of an event that has a `starttimestamp`. */
export function compileTimeMethod(owner: Typed, call: Call, scope: Scope): Typed | undefined {
  const moment = momentOf(owner);
  const relation = RELATIONS.get(call.name.text.toLowerCase());
  if (relation) return compileRelation(relation, moment, call, scope);
  const result = compileDateMethod(moment, call, scope);
  const moved: Moment | undefined = result && { ...result, duration: moment.duration };
  return result?.type.kind === 'long' ? moved : result;
}
