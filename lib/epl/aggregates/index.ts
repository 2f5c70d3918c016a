import { CompileError } from '../errors';
import { compileCondition } from '../expressions/compile';
import { checkArity } from '../expressions/methods/signatures';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import { compileArrivals, compileSorted } from './compile-access';
import {
  compileCount,
  compileExtreme,
  compileFirstOrLastEver,
  compileLeaving,
  compileNth,
  compileRate,
  compileSum,
  ofDoubles,
} from './compile-values';
import type { Aggregate, AggregateOptions, Site } from './contracts';
import { Filtered } from './modifiers';
import { aggregateCallOf, type AggregateName } from './names';
import { MeanDeviation, Median, StandardDeviation } from './statistics';

export type { Accumulator, Aggregate, AggregateOptions } from './contracts';
export { isAggregate } from './names';

/** The least and the most arguments, and whether a second argument is a filter. */
type Definition = [compile: (site: Site) => Aggregate, least: number, most: number, filtered?: 'filtered'];

const DEFINITIONS: Record<AggregateName, Definition> = {
  sum: [compileSum, 1, 2, 'filtered'],
  avg: [compileSum, 1, 2, 'filtered'],
  count: [compileCount, 1, 2, 'filtered'],
  countever: [compileCount, 0, 2, 'filtered'],
  median: [ofDoubles(Median, true), 1, 2, 'filtered'],
  stddev: [ofDoubles(StandardDeviation, false), 1, 2, 'filtered'],
  avedev: [ofDoubles(MeanDeviation, true), 1, 2, 'filtered'],
  min: [compileExtreme, 1, 2, 'filtered'],
  max: [compileExtreme, 1, 2, 'filtered'],
  minever: [compileExtreme, 1, 2, 'filtered'],
  maxever: [compileExtreme, 1, 2, 'filtered'],
  fmin: [compileExtreme, 2, 2, 'filtered'],
  fmax: [compileExtreme, 2, 2, 'filtered'],
  fminever: [compileExtreme, 2, 2, 'filtered'],
  fmaxever: [compileExtreme, 2, 2, 'filtered'],
  firstever: [compileFirstOrLastEver, 1, 2, 'filtered'],
  lastever: [compileFirstOrLastEver, 1, 2, 'filtered'],
  nth: [compileNth, 2, 2],
  rate: [compileRate, 1, 2],
  leaving: [compileLeaving, 0, 1],
  first: [compileArrivals, 0, 2],
  last: [compileArrivals, 0, 2],
  window: [compileArrivals, 0, 1],
  sorted: [compileSorted, 1, Infinity],
  minby: [compileSorted, 1, Infinity],
  maxby: [compileSorted, 1, Infinity],
  minbyever: [compileSorted, 1, Infinity],
  maxbyever: [compileSorted, 1, Infinity],
};

/** Undefined if the expression is no aggregate. `scope` is for the arguments, which may hold no aggregate. */
export function compileAggregate(
  expression: Expression,
  scope: Scope,
  options: AggregateOptions,
): Aggregate | undefined {
  const call = aggregateCallOf(expression);
  if (!call) return undefined;
  const name = call.name.text.toLowerCase() as AggregateName;
  const [compile, least, most, filtered] = DEFINITIONS[name];
  const args = call.args.filter(({ kind }) => kind !== 'named');
  checkArity({ ...call, args }, least, most);
  const filters = filtered ? args.splice(1) : [];
  for (const arg of call.args) {
    if (arg.kind !== 'named') continue;
    if (arg.name.text.toLowerCase() === 'filter') filters.push(arg.value);
    else throw new CompileError(`the named argument '${arg.name.text}' is not supported`, arg);
  }
  if (filters[1]) throw new CompileError(`${name} can have only one filter`, filters[1]);
  const aggregate = compile({ ...options, call, name, args, scope });
  if (!filters[0]) return aggregate;
  const passes = compileCondition(filters[0], scope);
  return { ...aggregate, create: () => new Filtered(aggregate.create(), passes, passes) };
}
