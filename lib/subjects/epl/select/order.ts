import { CompileError } from '../errors';
import { compareValues, compileExpression, keyOf } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import type { Select } from '../syntax/statement-tree';
import type { EplEvent, Value } from '../types';

type RowMaker = (frame: Frame) => EplEvent;
type Step = (rows: EplEvent[]) => EplEvent[];
type Keyed = { row: EplEvent; keys: Value[] };

export interface Order {
  /** Sort keys are worked out with the row, while its aggregates stand as they did, and travel with it. */
  keyed(row: RowMaker): RowMaker;
  finish: Step | undefined;
}

export function compileOrder(select: Select, scope: Scope, plainScope: Scope, limits: boolean): Order {
  const keys = select.orderBy.map(({ expression }) => compileExpression(expression, scope).evaluate);
  const steps: Step[] = [];
  if (keys.length > 0) steps.push(sorter(select.orderBy.map(({ descending }) => (descending ? -1 : 1))));
  const limit = select.limit && limiter(select.limit, plainScope);
  if (limit && limits) steps.push(limit);
  if (select.distinctAt) steps.push(distinct);
  return {
    keyed: (row) =>
      keys.length === 0 ? row : (frame) => ({ row: row(frame), keys: keys.map((key) => key(frame)) }),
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

function sorter(signs: number[]): Step {
  const compare = (one: Keyed, other: Keyed): number => {
    for (let index = 0; index < signs.length; index++) {
      const left = one.keys[index] ?? null;
      const right = other.keys[index] ?? null;
      const order =
        left === null || right === null
          ? Number(left !== null) - Number(right !== null)
          : compareValues(left, right);
      if (order !== 0) return order * (signs[index] as number);
    }
    return 0;
  };
  return (rows) => (rows as Keyed[]).sort(compare).map(({ row }) => row);
}

function limiter(limit: NonNullable<Select['limit']>, scope: Scope): Step {
  const count = compileCount(limit.count, scope, 'limit');
  const offset = limit.offset && compileCount(limit.offset, scope, 'an offset');
  return (rows) => {
    const skipped = Math.max(offset?.() ?? 0, 0);
    const most = count() ?? -1;
    return rows.slice(skipped, most < 0 ? undefined : skipped + most);
  };
}

function distinct(rows: EplEvent[]): EplEvent[] {
  if (rows.length < 2) return rows;
  const seen = new Set<unknown>();
  return rows.filter((row) => {
    const key = keyOf([...Object.values(row), ...Object.keys(row)]);
    return !seen.has(key) && seen.add(key);
  });
}
