// What a subquery's rows amount to: a value, a list, or the answer to `exists`, `in`, `any` or `all`.
import { CompileError } from '../errors';
import { comparer, compileExpression } from '../expressions';
import type { Frame, Scope, Typed } from '../expressions/scope';
import type { Compiler } from '../runtime/contracts';
import { compileColumns } from '../select/columns';
import type { Call, Expression, ExpressionOf } from '../syntax/expression-tree';
import type { Select } from '../syntax/statement-tree';
import type { EplType, Value } from '../types';
import { unwrapped } from '../syntax/walk';
import { compileRows, type Rows } from './rows';

const BOOLEAN: EplType = { kind: 'boolean' };
const LIST_METHODS =
  /^(average|min|max|take|takeLast|reverse|orderBy|orderByDesc|except|union|intersect|mostFrequent|leastFrequent|sequenceEqual|(count|sum|first|last|distinct|array)Of)$/;

function compileResult({ columns }: Select, { scope, own }: Rows): Typed {
  const [only] = columns;
  if (only && columns.length === 1 && only.expression.kind !== 'wildcard') {
    return compileExpression(only.expression, scope);
  }
  const { type, row } = compileColumns(columns, scope, [own]);
  return { type: { kind: 'event', event: type }, evaluate: row };
}

/** Null unless there is exactly one row. */
function singleValue({ search }: Rows, result: Typed): Typed {
  const evaluate = (frame: Frame): Value => {
    let value: Value | undefined;
    const several = search(frame, (row) => {
      if (value !== undefined) return true;
      value = result.evaluate(row);
      return false;
    });
    return several ? null : (value ?? null);
  };
  return { type: result.type, evaluate };
}

/** As in Esper, it is null and not empty if there was no event even to test. */
function allValues({ search, hasCandidates }: Rows, result: Typed): Typed {
  const evaluate = (frame: Frame): Value => {
    const values: Value[] = [];
    search(frame, (row) => values.push(result.evaluate(row)) < 0);
    return values.length === 0 && !hasCandidates(frame) ? null : values;
  };
  return { type: { kind: 'array', element: result.type }, evaluate };
}

function compileQuantified(
  node: ExpressionOf<'in' | 'quantified'>,
  select: Select,
  scope: Scope,
  compiler: Compiler,
): Typed {
  if (select.columns[1])
    throw new CompileError('this subquery can select only one column', select.columns[1]);
  const operand = compileExpression(node.operand, scope);
  const rows = compileRows(select, scope, compiler, true);
  const result = compileResult(select, rows);
  const operator = node.kind === 'quantified' ? node.operator : node.negated ? '!=' : '=';
  const all = node.kind === 'quantified' ? node.quantifier === 'all' : node.negated;
  const compare = comparer(operator, operand.type, result.type, node, scope);
  // Esper lets one null row make the answer unknown, but for `> any` and its like only if every row is null.
  const forgiving = !all && operator !== '=' && operator !== '!=';
  const evaluate = (frame: Frame): Value => {
    const left = operand.evaluate(frame);
    let known = 0;
    let unknown = 0;
    const decided = rows.search(frame, (row) => {
      const right = left === null ? null : result.evaluate(row);
      const holds = right === null ? null : compare(left, right);
      if (holds === null) unknown++;
      else known++;
      return left === null || holds === !all;
    });
    if (decided) return left === null ? null : !all;
    if (known === 0 && (unknown > 0 || rows.summary)) return null;
    return unknown > 0 && !forgiving ? null : all;
  };
  return { type: BOOLEAN, evaluate };
}

function isListMethod({ name, args }: Call): boolean {
  return LIST_METHODS.test(name.text) || args.some((arg) => arg.kind === 'lambda');
}

/** Gives undefined for an expression that is no subquery. */
export function compileSubquery(node: Expression, scope: Scope, compiler: Compiler): Typed | undefined {
  if (node.kind === 'in' || node.kind === 'quantified') {
    return Array.isArray(node.among) ? undefined : compileQuantified(node, node.among, scope, compiler);
  }
  if (node.kind === 'chain') return compileListMethod(node, scope, compiler);
  if (node.kind !== 'exists' && node.kind !== 'subquery') return undefined;
  const rows = compileRows(node.select, scope, compiler, node.kind === 'subquery');
  const result = compileResult(node.select, rows);
  if (node.kind === 'subquery') return singleValue(rows, result);
  return { type: BOOLEAN, evaluate: (frame) => rows.search(frame, () => true) };
}

/** In `(select * from W).countOf()`, the subquery stands for all its rows. */
function compileListMethod(
  chain: ExpressionOf<'chain'>,
  scope: Scope,
  compiler: Compiler,
): Typed | undefined {
  const { links } = chain;
  const root = chain.root && unwrapped(chain.root);
  const [call] = links;
  if (root?.kind !== 'subquery' || call?.kind !== 'call' || !isListMethod(call)) return undefined;
  const rows = compileRows(root.select, scope, compiler);
  const result = compileResult(root.select, rows);
  const list = result.type.kind === 'array' ? singleValue(rows, result) : allValues(rows, result);
  const standIn: Expression = { kind: 'array', items: [], start: root.start, end: root.end };
  const special: Scope['special'] = (expression) => (expression === standIn ? list : undefined);
  return compileExpression(
    { ...chain, root: standIn },
    { slots: [], outer: scope, special, environment: scope.environment },
  );
}
