import type { Call, Expression } from './expression-tree';

export const AGGREGATE_NAMES = [
  ...(['sum', 'avg', 'count', 'countever', 'median', 'stddev', 'avedev', 'nth', 'rate', 'leaving'] as const),
  ...(['min', 'max', 'fmin', 'fmax', 'minever', 'maxever', 'fminever', 'fmaxever'] as const),
  ...(['first', 'last', 'window', 'firstever', 'lastever'] as const),
  ...(['sorted', 'minby', 'maxby', 'minbyever', 'maxbyever'] as const),
];
export type AggregateName = (typeof AGGREGATE_NAMES)[number];

const NAMES = new Set<string>(AGGREGATE_NAMES);

export function isAggregateCall({ name, args, distinct }: Call): boolean {
  const text = name.text.toLowerCase();
  // `max(a, b)` is the greater of two values.
  if (text === 'min' || text === 'max')
    return distinct || args.filter(({ kind }) => kind !== 'named').length < 2;
  return NAMES.has(text);
}

/** The call that the expression is, if that is to an aggregate function. */
export function aggregateCallOf(expression: Expression): Call | undefined {
  if (expression.kind !== 'chain' || expression.root || expression.links.length !== 1) return undefined;
  const [link] = expression.links;
  return link?.kind === 'call' && isAggregateCall(link) ? link : undefined;
}

export function isAggregate(expression: Expression): boolean {
  return aggregateCallOf(expression) !== undefined;
}

/** Also true of `maxby(temp).room` and `window(*).countOf()`. */
export function startsWithAggregate(expression: Expression): boolean {
  return expression.kind === 'chain' && isAggregate({ ...expression, links: expression.links.slice(0, 1) });
}
