// Which rows a select gives depends on the properties that it names outside its aggregates.
import { isAggregate, startsWithAggregate } from '../syntax/aggregate-names';
import { CompileError } from '../errors';
import type { Scope } from '../expressions/scope';
import type { Expression, ExpressionOf, Link } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { Select } from '../syntax/statement-tree';
import { childrenOf, contains } from '../syntax/walk';
import { localKeysOf } from './local-groups';

/** Esper's five kinds of result processing. */
export type Shape = 'plain' | 'total' | 'event' | 'group' | 'grouped-event';

interface Uses {
  /** Properties outside aggregates, each as its slot and its path. */
  bare: Map<string, Expression>;
  aggregated: Set<string>;
  aggregates: boolean;
}

/** `orderBy` has the order's expressions, without the names of columns. */
export function shapeOf(
  select: Select,
  scope: Scope,
  isColumnName: (expression: Expression) => boolean,
  isPartitionKey: (expression: Expression) => boolean,
  refuseLater: (error: CompileError) => void,
): Shape {
  const expressions = select.columns.map(({ expression }) => expression);
  const named = expressions.filter(({ kind }) => kind !== 'wildcard');
  const calls = (part: Expression): boolean => part.kind === 'chain' && part.links[0]?.kind === 'call';
  if (select.groupBy.length === 0 && !select.having && !named.some((each) => contains(each, calls)))
    return 'plain';
  const having = usesOf(select.having ? [select.having] : [], scope);
  const selected = usesOf(select.having ? [...named, select.having] : named, scope, isPartitionKey);
  const wildcard = named.length < expressions.length || hasOwnGroups(select, scope);
  if (select.groupBy.length === 0) {
    if (!selected.aggregates) return 'plain';
    if (named.length === 0 && !having.aggregates) return 'plain';
    return selected.bare.size === 0 && !wildcard && !named.some((each) => passesStream(each, scope))
      ? 'total'
      : 'event';
  }
  const keys = new Set<string>();
  for (const expression of select.groupBy) {
    const { bare, aggregates } = usesOf([expression], scope);
    if (aggregates) throw new CompileError('group by cannot hold an aggregate function', expression);
    if (bare.size === 0) throw new CompileError('group by needs a property of the events', expression);
    for (const key of bare.keys()) keys.add(key);
  }
  const ordered = usesOf(
    select.orderBy.map(({ expression }) => expression),
    scope,
    (expression) => isColumnName(expression) || isPartitionKey(expression),
  );
  if (selected.aggregates || ordered.aggregates) {
    for (const [key, at] of having.bare) {
      if (keys.has(key) || having.aggregated.has(key)) continue;
      refuseLater(
        new CompileError(`${printExpression(at)} in having must be aggregated or be in group by`, at),
      );
    }
  }
  const rows = select.output?.rows;
  if (named.length === 0 && !having.aggregates && rows !== 'first' && rows !== 'last') return 'plain';
  const onlyKeys = [...selected.bare.keys()].every((key) => keys.has(key));
  const orderSelected = [...ordered.bare.keys()].every((key) => selected.bare.has(key));
  return onlyKeys && orderSelected && !wildcard ? 'group' : 'grouped-event';
}

/** Whether an aggregate has a `group_by:` that tells apart rows of one group. */
function hasOwnGroups({ columns, having, orderBy, groupBy }: Select, scope: Scope): boolean {
  const identify = (key: Expression): string =>
    (key.kind === 'chain' && useOf(key, scope)) || printExpression(key);
  const isFiner = (part: Expression): unknown =>
    localKeysOf(part.kind === 'chain' ? { ...part, links: part.links.slice(0, 1) } : part)?.some(
      (key) => !groupBy.map(identify).includes(identify(key)),
    );
  const expressions = [...columns, ...orderBy].map(({ expression }) => expression).concat(having ?? []);
  return expressions.some((expression) => contains(expression, isFiner));
}

/** To Esper, a stream that is given to a declared expression is selected, even if that only aggregates it. */
function passesStream(expression: Expression, scope: Scope): boolean {
  if (isAggregate(expression)) return false;
  const isStream = (argument: Expression): boolean =>
    scope.slots.some(({ names }) => names.includes(printExpression(argument)));
  if (expression.kind === 'parentheses' && expression.written)
    return childrenOf(expression.written).some(isStream);
  return childrenOf(expression).some((child) => passesStream(child, scope));
}

function usesOf(expressions: Expression[], scope: Scope, skip?: (expression: Expression) => boolean): Uses {
  const uses: Uses = { bare: new Map(), aggregated: new Set(), aggregates: false };
  const visit = (expression: Expression, inAggregate: boolean, hidden: string[]): void => {
    if (!inAggregate && skip?.(expression)) return;
    let inside = inAggregate;
    if (expression.kind === 'chain' && !expression.root) {
      const [first] = expression.links;
      if (startsWithAggregate(expression)) inside = uses.aggregates = true;
      const key =
        first?.kind === 'property' && hidden.includes(first.name.text) ? undefined : useOf(expression, scope);
      if (key !== undefined && inside) uses.aggregated.add(key);
      else if (key !== undefined) uses.bare.set(key, expression);
    }
    const names =
      expression.kind === 'lambda' ? [...hidden, ...expression.parameters.map(({ text }) => text)] : hidden;
    // The `k` of `sorted(x).floorKey(k)` is outside the aggregate.
    const later =
      expression.kind === 'chain' ? childrenOf({ ...expression, links: expression.links.slice(1) }) : [];
    for (const child of childrenOf(expression))
      visit(child, child.kind !== 'lambda' && later.includes(child) ? inAggregate : inside, names);
  };
  for (const expression of expressions) visit(expression, false, []);
  return uses;
}

/** To Esper, a method of a property is not that property: `id.length()` is no function of the key `id`. */
function useOf(chain: ExpressionOf<'chain'>, scope: Scope): string | undefined {
  const path = pathOf(chain, scope);
  return path !== undefined && chain.links.some(({ kind }) => kind === 'call')
    ? printExpression(chain)
    : path;
}

/** The same text for `fill` and `b.fill`. Undefined for what is no property, such as a variable. */
export function pathOf({ links }: ExpressionOf<'chain'>, scope: Scope): string | undefined {
  const [first] = links;
  if (first?.kind !== 'property') return undefined;
  const name = first.name.text;
  const call = links.findIndex(({ kind }) => kind === 'call');
  const path = links.slice(0, call === -1 ? undefined : call).map(stepOf);
  const owners = scope.slots.flatMap(({ slot, type, implicit }) =>
    implicit && type.kind === 'event' ? [{ slot, type: type.event }] : [],
  );
  const stream = scope.slots.find(({ names }) => names.includes(name));
  const owner = owners.find(({ type }) => type.properties.has(name));
  if (stream && (!owner || path.length > 1)) return `${stream.slot}${path.slice(1).join('')}`;
  if (owner) return `${owner.slot}${path.join('')}`;
  if (name === 'context' || scope.environment.variable(name)) return undefined;
  const open = owners.find(({ type }) => type.open);
  return open || first.dynamic ? `${open?.slot ?? 0}${path.join('')}` : undefined;
}

function stepOf(link: Link): string {
  return link.kind === 'index' ? `[${printExpression(link.index)}]` : `.${link.name.text}`;
}
