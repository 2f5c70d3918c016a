import { CompileError } from '../errors';
import { templateOf } from '../expressions/operators/arithmetic';
import { asKind, asNumber, asSortable, mismatch } from '../expressions/coercion';
import { compileExpression } from '../expressions/compile';
import { compileMilliseconds } from '../expressions/periods';
import type { Typed } from '../expressions/scope';
import { BOOLEAN, constantOf, DOUBLE, LONG } from '../expressions/typing';
import { preference } from '../expressions/values';
import { keyReader } from '../expressions/analysis';
import type { Expression } from '../syntax/expression-tree';
import type { EplType } from '../types';
import { FirstOrLastEver } from './access';
import type { Accumulator, Aggregate, Site } from './contracts';
import { Distinct } from './modifiers';
import { ClockRate, Leaving, TimestampRate } from './rates';
import { Extreme, Nth, type Read, type Statistic } from './statistics';
import { sortOrder } from '../values/sorted-list';
import {
  Calculation,
  COUNT,
  COUNT_EVER,
  extremeEver,
  type Formula,
  STANDARD_DEVIATION,
  sum,
  Tally,
} from './formulas';

function argumentOf({ args, scope }: Site): [Typed, Expression] {
  const argument = args[0] as Expression;
  return [compileExpression(argument, scope), argument];
}

/** Adds `distinct`, if the call has it. */
function over(operand: Typed, type: EplType, make: (read: Read) => Accumulator, site: Site): Aggregate {
  if (!site.call.distinct) return { type, create: () => make(operand.evaluate) };
  const key = keyReader([operand]);
  return { type, create: () => new Distinct(make(operand.evaluate), key), grows: !site.removes };
}

function calculated(operand: Typed, type: EplType, formula: Formula, site: Site): Aggregate {
  const calculation = new Calculation(formula, operand.evaluate);
  return over(operand, type, () => new Tally(calculation), site);
}

export function compileCount(site: Site): Aggregate {
  const { name, args, call } = site;
  const countsRows = !args[0] || (args[0].kind === 'wildcard' && !args[0].stream);
  if (countsRows && call.distinct) throw new CompileError('distinct needs a value to count, and not *', call);
  const operand = countsRows ? constantOf(BOOLEAN, true) : argumentOf(site)[0];
  const ever = name === 'countever';
  if (ever && call.distinct) throw new CompileError('countever cannot be distinct', call);
  return calculated(operand, LONG, ever ? COUNT_EVER : COUNT, site);
}

export function compileSum(site: Site): Aggregate {
  const operand = asNumber(...argumentOf(site), site.scope);
  const { kind } = operand.type;
  const averages = site.name === 'avg';
  const type = averages ? DOUBLE : operand.type;
  if (kind === 'double' || (averages && kind === 'untyped')) {
    const doubles = kind === 'untyped' ? asKind(operand, 'double', site.call, site.scope) : operand;
    return calculated(doubles, type, sum(averages), site);
  }
  const operations = { plus: templateOf('+', kind), minus: templateOf('-', kind) };
  return calculated(operand, type, sum(averages, operations), site);
}

export function compileDeviation(site: Site): Aggregate {
  const [operand, at] = argumentOf(site);
  return calculated(asKind(operand, 'double', at, site.scope), DOUBLE, STANDARD_DEVIATION, site);
}

export function ofDoubles(Kind: new (read: Read) => Statistic<number>): (site: Site) => Aggregate {
  return (site) => {
    const [operand, at] = argumentOf(site);
    const aggregate = over(asKind(operand, 'double', at, site.scope), DOUBLE, (read) => new Kind(read), site);
    return { ...aggregate, grows: !site.removes };
  };
}

export function compileExtreme(site: Site): Aggregate {
  const [given, at] = argumentOf(site);
  if (['array', 'event', 'null', 'object'].includes(given.type.kind))
    throw mismatch('a number or a string', given.type, at);
  const { type, evaluate } = asSortable(given);
  const sign = site.name.includes('max') ? 1 : -1;
  const compare = preference(type, sign);
  if (!site.removes || site.name.endsWith('ever')) {
    const calculation = new Calculation(extremeEver(compare), evaluate);
    return { type, create: () => new Tally(calculation) };
  }
  const order = sortOrder(compare);
  return { type, create: () => new Extreme(evaluate, compare, order, sign) };
}

export function compileFirstOrLastEver(site: Site): Aggregate {
  const [{ type, evaluate }] = argumentOf(site);
  return { type, create: () => new FirstOrLastEver(evaluate, site.name === 'firstever') };
}

export function compileNth(site: Site): Aggregate {
  const [operand] = argumentOf(site);
  const at = site.args[1] as Expression;
  const position = compileExpression(at, site.scope);
  const back = position.constant ? position.evaluate([]) : null;
  if (typeof back !== 'number' || !(back >= 0)) throw new CompileError('expected a constant, 0 or more', at);
  return {
    ...over(operand, operand.type, (read) => new Nth(read, Math.trunc(back)), site),
    grows: !site.removes,
  };
}

export function compileRate(site: Site): Aggregate {
  const { args, scope, call, removes, windowed = removes } = site;
  const [first, at] = argumentOf(site);
  if (first.constant) {
    const interval = compileMilliseconds(at, scope)([]);
    if (interval <= 0) throw new CompileError('the interval of rate must be at least a millisecond', at);
    return {
      type: DOUBLE,
      create: () => new ClockRate(interval, () => scope.environment.now()),
      grows: true,
    };
  }
  if (first.type.kind !== 'long' && first.type.kind !== 'untyped')
    throw mismatch('a period or a long timestamp', first.type, at);
  if (!windowed) throw new CompileError('rate of a timestamp needs a window on its stream', call);
  const timestamp = asKind(first, 'long', at, scope).evaluate;
  const amount = args[1]
    ? asKind(compileExpression(args[1], scope), 'double', args[1], scope).evaluate
    : () => 1;
  return { type: DOUBLE, create: () => new TimestampRate(timestamp, amount) };
}

export function compileLeaving(): Aggregate {
  return { type: BOOLEAN, create: () => new Leaving() };
}
