// The numbers that a pattern's operators take: periods, counts, bounds and keys.
import { CompileError, EvaluationError, unsupported } from '../errors';
import { compileExpression, compileKey, compileMilliseconds } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import type { Expression, Name } from '../syntax/expression-tree';
import type { Pattern } from '../syntax/pattern-tree';
import type { Distinctness } from './operators/every';
import type { Conditions } from './operators/guard';
import type { Repetition } from './operators/repeat';
import { compileSchedule } from './schedule';
import { compileCount, type Count } from './count';

type PatternOf<Kind> = Pattern & { kind: Kind };

function expectArguments(name: Name, args: Expression[], count: number, what: string): void {
  if (args.length !== count) throw new CompileError(`timer:${name.text} takes ${what}`, name);
}

export function compileObserver(
  { name, args }: PatternOf<'observer'>,
  scope: Scope,
): (now: number, tags: Frame) => number {
  if (name.text === 'at') return compileSchedule(args, scope, name);
  if (name.text === 'within' || name.text === 'withinmax') {
    throw new CompileError(`timer:${name.text} guards a pattern, and goes after "where"`, name);
  }
  if (name.text !== 'interval') throw unsupported(`timer:${name.text}`, name);
  expectArguments(name, args, 1, 'one period');
  const period = compileMilliseconds(args[0] as Expression, scope);
  return (now, tags) => now + period(tags);
}

export function compileTimerGuard({ name, args }: PatternOf<'guard'>, scope: Scope): Conditions {
  if (name.text === 'within') {
    expectArguments(name, args, 1, 'one period');
    return {
      period: compileMilliseconds(args[0] as Expression, scope),
      maximum: undefined,
      holds: undefined,
    };
  }
  if (name.text !== 'withinmax') {
    throw new CompileError(`timer:${name.text} is no guard: use timer:within or timer:withinmax`, name);
  }
  expectArguments(name, args, 2, 'a period and a number of matches');
  const count = compileCount(args[1] as Expression, scope, 'the number of matches');
  const maximum = (tags: Frame): number => {
    const value = count.evaluate(tags);
    if (value === null) throw new EvaluationError('the number of matches is null', args[1]);
    return value;
  };
  return { period: compileMilliseconds(args[0] as Expression, scope), maximum, holds: undefined };
}

export function compileWhile(condition: Expression, scope: Scope): Conditions {
  const { type, evaluate } = compileExpression(condition, scope);
  if (type.kind !== 'boolean' && type.kind !== 'untyped') {
    throw new CompileError('"while" needs a condition that is true or false', condition);
  }
  return { period: undefined, maximum: undefined, holds: evaluate };
}

export function compileLimit(limit: Expression, scope: Scope): () => number {
  const count = compileCount(limit, scope, 'the limit of a followed-by');
  return () => {
    const value = count.evaluate([]);
    return value === null || value < 0 ? Infinity : value;
  };
}

export function compileBounds(pattern: PatternOf<'repeat'>, scope: Scope): Repetition['bounds'] {
  const bound = (expression: Expression | undefined, least: number): Count | undefined => {
    if (!expression) return undefined;
    const count = compileCount(expression, scope, 'the bound of a repeat');
    if (count.fixed !== undefined && count.fixed < least) {
      throw new CompileError(`this bound of a repeat must be at least ${least}`, expression);
    }
    return count;
  };
  const high = bound(pattern.high, 1);
  const low = pattern.low === pattern.high ? high : bound(pattern.low, high ? 0 : 1);
  if (low?.fixed !== undefined && high?.fixed !== undefined && low.fixed > high.fixed) {
    throw new CompileError(`the lower bound ${low.fixed} is above the upper bound ${high.fixed}`, pattern);
  }
  const varies = [low, high].some((count) => count && count.fixed === undefined);
  if (!pattern.until && !varies && (!low || low.fixed !== high?.fixed)) {
    throw new CompileError('a repeat with a range needs "until" to end it', pattern);
  }
  return (tags) => {
    const least = low?.evaluate(tags) ?? null;
    const most = high?.evaluate(tags) ?? null;
    return least !== null && most !== null && most < least ? [most, least] : [least, most];
  };
}

/** A last argument that is a period, or a constant number of seconds, is the keys' lifetime. */
export function compileDistinctness(pattern: PatternOf<'every-distinct'>, scope: Scope): Distinctness {
  const last = pattern.keys.at(-1);
  const isKey = (key: Expression): boolean =>
    !(key === last && key.kind === 'period') && !compileExpression(key, scope).constant;
  const keys = pattern.keys.filter(isKey);
  if (!last || keys.length === 0) {
    throw new CompileError('every-distinct needs a key that depends on the events', pattern.operatorAt);
  }
  const key = compileKey(keys, scope);
  if (keys.includes(last)) return { key, lifetime: undefined };
  const lifetime = compileMilliseconds(last, scope);
  return { key, lifetime: last.kind === 'period' || lifetime([]) > 0 ? lifetime : undefined };
}
