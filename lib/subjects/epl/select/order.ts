import { CompileError } from '../errors';
import { compileExpression, keyOf, keyOfValue } from '../expressions';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import type { Select } from '../syntax/statement-tree';
import type { EplEvent, EventType, Value } from '../types';
import { keyCode } from '../expressions/analysis';
import { codeOf } from '../expressions/inline';
import { listOf } from '../expressions/properties';
import { listComparison } from '../expressions/values';
import { type Code, generate, js } from '../values/code';
import { propertyCode } from '../values/records';

type Step = (rows: EplEvent[]) => EplEvent[];
type Keyed = { row: EplEvent; keys: Value[] };

export interface Order {
  /** Sort keys are worked out with the row, while its aggregates stand as they did, and travel with it. */
  keyed(row: Code): Code;
  finish: Step | undefined;
}

/** So few rows are picked out, with no need to sort the others. */
const MOST_PICKED = 32;

export function compileOrder(
  select: Select,
  type: EventType,
  scope: Scope,
  plainScope: Scope,
  limits: boolean,
): Order {
  const keys = select.orderBy.map(({ expression }) => compileExpression(expression, scope));
  const given = select.limit && compileLimit(select.limit, plainScope);
  const limit = limits ? given : undefined;
  const steps: Step[] = [];
  if (keys.length > 0) steps.push(sorter(select, limit));
  if (limit) steps.push((rows) => rows.slice(...limit()));
  if (select.distinctAt) steps.push(distinct(select, type));
  return {
    keyed: (row) => (keys.length === 0 ? row : js`{ row: ${row}, keys: ${codeOf(listOf(keys))} }`),
    finish: steps.length === 0 ? undefined : (rows) => steps.reduce((result, step) => step(result), rows),
  };
}

/** A whole number that is written out or is a variable. It is undefined while the variable is null. */
export function compileCount(expression: Expression, scope: Scope, what: string): () => number | undefined {
  const { type, evaluate } = compileExpression(expression, scope);
  if (type.kind !== 'int' && type.kind !== 'long')
    throw new CompileError(`${what} must be a whole number`, expression);
  return () => {
    const value = evaluate([]);
    return value === null ? undefined : Number(value);
  };
}

/** The first row that is wanted, and the one after the last. */
type Limit = () => [start: number, end: number];

function compileLimit(limit: NonNullable<Select['limit']>, scope: Scope): Limit {
  const count = compileCount(limit.count, scope, 'limit');
  const offset = limit.offset && compileCount(limit.offset, scope, 'an offset');
  return () => {
    const skipped = Math.max(offset?.() ?? 0, 0);
    const most = count() ?? -1;
    return [skipped, most < 0 ? Infinity : skipped + most];
  };
}

function sorter({ orderBy }: Select, limit: Limit | undefined): Step {
  const compareKeys = listComparison(orderBy.map(({ descending }) => ({ sign: descending ? -1 : 1 })));
  const compare = generate<(one: Keyed, other: Keyed) => number>(
    js`a, b`,
    js`return ${compareKeys}(a.keys, b.keys);`,
  );
  return (rows) => {
    const wanted = limit?.()[1] ?? Infinity;
    const keyed = rows as Keyed[];
    const sorted =
      keyed.length < 2 ? keyed : wanted <= MOST_PICKED ? least(keyed, wanted, compare) : keyed.sort(compare);
    return sorted.map(({ row }) => row);
  };
}

/** The first `count` of the items as they would be sorted. */
function least<Item>(items: Item[], count: number, compare: (one: Item, other: Item) => number): Item[] {
  const kept: Item[] = [];
  for (const item of items) {
    let place = kept.length;
    while (place > 0 && compare(kept[place - 1] as Item, item) > 0) place--;
    if (place >= count) continue;
    for (let to = Math.min(kept.length, count - 1); to > place; to--) kept[to] = kept[to - 1] as Item;
    kept[place] = item;
  }
  return kept;
}

function distinct({ columns }: Select, type: EventType): Step {
  // An event that `*` selects may be of a subtype, or have no schema.
  const varies = type.open || columns.some(({ expression }) => expression.kind === 'wildcard');
  const keys = [...type.properties.keys()].map(
    (name) => js`${keyOfValue}(${propertyCode(js`row`, name)} ?? null)`,
  );
  const keyOfRow = varies
    ? (row: EplEvent): unknown => keyOf([...Object.values(row), ...Object.keys(row)])
    : generate<(row: EplEvent) => unknown>(js`row`, js`return ${keyCode(keys)};`);
  return (rows) => {
    if (rows.length < 2) return rows;
    const seen = new Set<unknown>();
    return rows.filter((row) => seen.size < seen.add(keyOfRow(row)).size);
  };
}
