// What a subquery's rows amount to: a value, a list, or the answer to `exists`, `in`, `any` or `all`.
import { CompileError } from '../errors';
import { compileExpression } from '../expressions';
import type { Scope, Typed } from '../expressions/scope';
import type { Compiler } from '../runtime/contracts';
import { compileColumns } from '../select/columns';
import type { Call, Expression, ExpressionOf } from '../syntax/expression-tree';
import type { Select } from '../syntax/statement-tree';
import type { EplType } from '../types';
import { unwrapped } from '../syntax/walk';
import { compileRows, type Rows } from './rows';
import { codeOf, firstSlots, inline } from '../expressions/inline';
import { comparison } from '../expressions/operators/comparison';
import { type Code, commas, declareFrame, generate, js, literal, Local, NOTHING } from '../values/code';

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

/** `body` is statements that return the value. Its frame `f` is that of the outer row, and one slot more. */
function searching(type: EplType, { own: { slot } }: Rows, body: Code, argument = js`null`): Typed {
  const outer = Array.from({ length: slot }, (_, index) => js`outer${literal(index)}`);
  const search = generate(commas([js`left`, ...outer]), js`${declareFrame([...outer, js`null`])} ${body}`);
  return { type, evaluate: inline(js`${search}(${commas([argument, ...firstSlots(slot)])})`) };
}

/** Null unless there is exactly one row. */
function singleValue(rows: Rows, { type, evaluate }: Typed): Typed {
  const each = rows.each(js`if (value !== undefined) return null; value = ${codeOf(evaluate)};`);
  return searching(type, rows, js`let value; ${each} return value ?? null;`);
}

/** As in Esper, it is null and not empty if there was no event even to test. */
function allValues(rows: Rows, { type, evaluate }: Typed): Typed {
  return searching(
    { kind: 'array', element: type },
    rows,
    js`const values = [];
    ${rows.each(js`values.push(${codeOf(evaluate)});`)}
    if (values.length > 0) return values;
    ${rows.ifCandidates(js`return values;`)}
    return null;`,
  );
}

function asList(rows: Rows, result: Typed): Typed {
  return result.type.kind === 'array' ? singleValue(rows, result) : allValues(rows, result);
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
  const operator = node.kind === 'quantified' ? node.operator : node.negated ? '!=' : '=';
  const all = node.kind === 'quantified' ? node.quantifier === 'all' : node.negated;
  const seeks = operator === (all ? '!=' : '=');
  const rows = compileRows(select, scope, compiler, {
    lenient: true,
    sought: seeks ? operand.type : undefined,
  });
  const result = compileResult(select, rows);
  const compare = comparison(operator, operand.type, result.type, node, scope);
  // Esper lets one null row make the answer unknown, but for `> any` and its like only if every row is null.
  const forgiving = !all && operator !== '=' && operator !== '!=';
  const [left, right] = [new Local(), new Local()];
  const [decided, undecided] = all ? [js`false`, js`true`] : [js`true`, js`false`];
  const each = rows.each(js`if ((${left} = left) === null) return null;
    const holds = (${right} = ${codeOf(result.evaluate)}) === null ? null : ${compare(left, right)};
    if (holds === ${decided}) return ${decided};
    if (holds === null) unknown = true;
    else known = true;`);
  const body = js`${rows.isEmpty ? js`if (left === null) return ${rows.isEmpty} ? ${undecided} : null;` : NOTHING}
    let known = false, unknown = false;
    ${each}
    if (!known && (unknown || ${rows.summary})) return null;
    return unknown && !${forgiving} ? null : ${undecided};`;
  return searching(BOOLEAN, rows, body, codeOf(operand.evaluate));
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
  const rows = compileRows(node.select, scope, compiler, { lenient: node.kind === 'subquery' });
  if (node.kind === 'subquery') {
    const result = compileResult(node.select, rows);
    return node.select.givesAll ? asList(rows, result) : singleValue(rows, result);
  }
  // What `*` selects is not read here.
  if (node.select.columns.some(({ expression }) => expression.kind !== 'wildcard' || expression.stream))
    compileResult(node.select, rows);
  return searching(BOOLEAN, rows, js`${rows.each(js`return true;`)} return false;`);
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
  const list = asList(rows, compileResult(root.select, rows));
  const standIn: Expression = { kind: 'array', items: [], start: root.start, end: root.end };
  const special: Scope['special'] = (expression) => (expression === standIn ? list : undefined);
  return compileExpression(
    { ...chain, root: standIn },
    { slots: [], outer: scope, special, environment: scope.environment },
  );
}
