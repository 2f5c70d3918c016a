import { CompileError } from '../errors';
import { compileCondition } from '../expressions/compile';
import { checkArity } from '../expressions/methods/signatures';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import { compileArrivals, compileSorted } from './compile-access';
import {
  compileCount,
  compileDeviation,
  compileExtreme,
  compileFirstOrLastEver,
  compileLeaving,
  compileNth,
  compileRate,
  compileSum,
  ofDoubles,
} from './compile-values';
import type { Accumulator, Aggregate, AggregateOptions, Retainer, Site, Way } from './contracts';
import { Counted, Filtered } from './modifiers';
import { aggregateCallOf, type AggregateName } from '../syntax/aggregate-names';
import { Nested, type Cursor } from './nested';
import { MeanDeviation, Median } from './statistics';
import { type Code, js, lines, literal } from '../values/code';
import { accumulatingCode } from './code';

export type { Accumulator, Aggregate, AggregateOptions, Retainer, Way } from './contracts';
export { isAggregate } from '../syntax/aggregate-names';

/** The least and the most arguments, and whether a second argument is a filter. */
type Definition = [compile: (site: Site) => Aggregate, least: number, most: number, filtered?: 'filtered'];

const DEFINITIONS: Record<AggregateName, Definition> = {
  sum: [compileSum, 1, 2, 'filtered'],
  avg: [compileSum, 1, 2, 'filtered'],
  count: [compileCount, 1, 2, 'filtered'],
  countever: [compileCount, 1, 2, 'filtered'],
  median: [ofDoubles(Median), 1, 2, 'filtered'],
  stddev: [compileDeviation, 1, 2, 'filtered'],
  avedev: [ofDoubles(MeanDeviation), 1, 2, 'filtered'],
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
  leaving: [compileLeaving, 0, 0],
  first: [compileArrivals, 0, 2],
  last: [compileArrivals, 0, 2],
  window: [compileArrivals, 0, 1],
  sorted: [compileSorted, 1, Infinity],
  minby: [compileSorted, 1, Infinity],
  maxby: [compileSorted, 1, Infinity],
  minbyever: [compileSorted, 1, Infinity],
  maxbyever: [compileSorted, 1, Infinity],
};

/** Undefined if the expression is no aggregate. `scope` is for the arguments. */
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
  const inner: Aggregate[] = [];
  const cursor: Cursor = { inner: [] };
  const special: Scope['special'] = (part, partScope) => {
    const nested = compileAggregate(part, scope, options);
    if (!nested) return scope.special?.(part, partScope);
    const index = inner.push(nested) - 1;
    return { type: nested.type, evaluate: () => cursor.inner[index]?.value() ?? null };
  };
  const site = { ...options, call, name, args, scope: { ...scope, special } };
  const outer = withFilter(compile(site), filters[0], site.scope);
  if (inner.length === 0) return outer;
  const create = (): Nested =>
    new Nested(
      outer.create(),
      inner.map((each) => each.create()),
      cursor,
    );
  // What leaves the outer one is seldom what entered it, so no window bounds it.
  return { type: outer.type, create, grows: true };
}

function withFilter(aggregate: Aggregate, filter: Expression | undefined, scope: Scope): Aggregate {
  if (!filter) return aggregate;
  const passes = compileCondition(filter, scope);
  return { ...aggregate, create: () => new Filtered(aggregate.create(), passes, passes) };
}

/** With a `host`, what they hold beyond a window's events counts against its limit, until `dropAccumulators`. */
export function createAccumulators(aggregates: Aggregate[], host?: Retainer): Accumulator[] {
  const accumulators = new Array<Accumulator>(aggregates.length);
  for (let index = 0; index < aggregates.length; index++)
    accumulators[index] = createAccumulator(aggregates[index] as Aggregate, host);
  return accumulators;
}

export function createAccumulator(aggregate: Aggregate, host?: Retainer): Accumulator {
  return host && aggregate.grows ? new Counted(aggregate.create(), host) : aggregate.create();
}

/** One from which to get the code for those that `createAccumulator` makes, with a host or not. */
export function sampleOf(aggregate: Aggregate, hasHost: boolean): Accumulator {
  return createAccumulator(aggregate, hasHost ? { retain() {} } : undefined);
}

/** Statements by which the frame `f` enters or leaves `totals`, which `createAccumulators` made, with a host or not. */
export function totalsCode(aggregates: Aggregate[], totals: Code, way: Way, hasHost: boolean): Code {
  const samples = aggregates.map((aggregate) => sampleOf(aggregate, hasHost));
  return lines(
    samples.map((sample, index) => accumulatingCode(sample, js`${totals}[${literal(index)}]`, way)),
  );
}

export function dropAccumulators(accumulators: Accumulator[], host: Retainer): void {
  for (const each of accumulators) {
    each.drop?.();
    if (each instanceof Counted) host.retain(-each.size);
  }
}
