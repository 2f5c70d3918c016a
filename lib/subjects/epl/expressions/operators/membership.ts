// Ranges, `in`, `any` and `all`.
import { CompileError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Comparison, Expression, ExpressionOf } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { mismatch } from '../coercion';
import { comparer, type Comparer, comparison } from './comparison';
import { compileExpression } from '../compile';
import type { Scope, Typed } from '../scope';
import { BOOLEAN, commonType, constantOf, derived, mapped } from '../typing';
import { type Code, js, Local } from '../../values/code';
import { codeOf, inline } from '../inline';

/** In a filter that Esper has `indexed`, both ends always count, and NaN is neither inside nor outside. */
export function compileRange(range: ExpressionOf<'range'>, scope: Scope, indexed = false): Typed {
  const { negated, operatorAt: at } = range;
  const operand = compileExpression(range.operand, scope);
  const [low, high] = [compileExpression(range.low, scope), compileExpression(range.high, scope)];
  if (operand.type.kind === 'null') throw mismatch('a number or a string', operand.type, range.operand);
  if (low.type.kind === 'null' || high.type.kind === 'null') return constantOf(BOOLEAN, false);
  const bounds = commonType([low.type, high.type], at);
  const [value, from, to, inside] = [new Local(), new Local(), new Local(), new Local()];
  const compare = (operator: Comparison, bound: Local): Code =>
    js`(${comparison(operator, operand.type, bounds, at, scope)(value, bound)})`;
  // For numbers the lower end decides, so that 7 is in [7:7).
  const within = (lower: Local, upper: Local): Code => js`${compare(range.lowClosed ? '>=' : '>', lower)} &&
    (${compare(range.highClosed ? '<=' : '<', upper)} || ${indexed || operand.type.kind === 'string' ? js`false` : compare('<=', lower)})`;
  const reversed = comparison('>', bounds, bounds, at, scope)(from, to);
  const outside = negated ? js`true` : js`false`;
  // Esper's logic here has two values: a null operand is in no range and outside none.
  const code = js`(${value} = ${codeOf(operand.evaluate)}) === null ? false
    : (${from} = ${codeOf(low.evaluate)}, ${to} = ${codeOf(high.evaluate)}, ${from} === null || ${to} === null) ? ${outside}
    : ${indexed ? js`${value} !== ${value}` : js`false`} ? false
    : (${inside} = (${reversed}) ? ${within(to, from)} : ${within(from, to)}) !== null && ${inside} !== ${outside}`;
  return derived(BOOLEAN, [operand, low, high], inline(code));
}

interface Candidates {
  items: Typed[];
  /** What the operand and the candidates are compared as. */
  type: EplType;
  /** The candidates' values, with arrays spread. */
  valuesIn(frame: Value[]): readonly Value[];
}

function candidatesOf(operand: Typed, among: Expression[], at: Span, scope: Scope): Candidates {
  if (operand.type.kind === 'array' || operand.type.kind === 'null') {
    throw new CompileError(`the left side must be a single value, and not ${operand.type.kind}`, at);
  }
  const items = among.map((item) => compileExpression(item, scope));
  const types = items.map(({ type }) => (type.kind === 'array' ? type.element : type));
  const mixed = items.some(({ type }) => type.kind === 'array' && type.element.kind === 'object');
  const type = mixed ? { kind: 'untyped' as const } : commonType([operand.type, ...types], at);
  const spreads = items.some(({ type }) => type.kind === 'array' || type.kind === 'untyped');
  const valuesIn = (frame: Value[]): Value[] =>
    spreads ? items.flatMap((item) => item.evaluate(frame)) : items.map((item) => item.evaluate(frame));
  const fixed = items.every(({ constant }) => constant) ? valuesIn([]) : undefined;
  return { items, type, valuesIn: fixed ? () => fixed : valuesIn };
}

/** The operand's type stays apart for untyped values, which compare with text as text. */
function comparerOf(
  operator: Comparison,
  operand: Typed,
  { items, type }: Candidates,
  at: Span,
  scope: Scope,
): Comparer {
  const allText = items.every((item) => item.type.kind === 'string');
  const left = type.kind === 'double' && operand.type.kind === 'long' ? operand.type : type;
  return comparer(operator, left, allText ? { kind: 'string' } : type, at, scope);
}

/** In a filter that Esper has `indexed`, a null among the candidates is passed over. */
export function compileIn(
  node: ExpressionOf<'in'>,
  among: Expression[],
  scope: Scope,
  indexed = false,
): Typed {
  const { negated, operatorAt: at } = node;
  const operand = compileExpression(node.operand, scope);
  const candidates = candidatesOf(operand, among, at, scope);
  const { items, type, valuesIn } = candidates;
  if (items.every(({ constant }) => constant) && ['string', 'int', 'long'].includes(type.kind)) {
    const set = new Set(valuesIn([]));
    const otherwise = set.has(null) && !indexed ? null : negated;
    return mapped(BOOLEAN, operand, (value) => (set.has(value) ? !negated : otherwise));
  }
  const equal = comparerOf('=', operand, candidates, at, scope);
  if (
    items.every((item) => item.constant && item.type.kind !== 'array') &&
    items.length > 0 &&
    !valuesIn([]).includes(null)
  ) {
    const listed = valuesIn([]);
    const isListed = (value: Value): boolean =>
      listed.some((candidate) => equal(value, candidate)) !== negated;
    return mapped(BOOLEAN, operand, isListed);
  }
  const isCollection = items.map((item) => item.type.kind === 'array');
  return derived(BOOLEAN, [operand, ...items], (frame) => {
    const value = operand.evaluate(frame);
    let unknown = false;
    for (const [index, item] of items.entries()) {
      const found = item.evaluate(frame);
      // A missing array has no members, where a missing value might have been the one.
      if (found === null && isCollection[index]) continue;
      for (const candidate of Array.isArray(found) ? found : [found]) {
        if (value === null) return null;
        if (candidate === null) unknown = true;
        else if (equal(value, candidate)) return !negated;
      }
    }
    return unknown && !indexed ? null : negated;
  });
}

export function compileQuantified(
  node: ExpressionOf<'quantified'>,
  among: Expression[],
  scope: Scope,
): Typed {
  const { operator, operatorAt: at } = node;
  const operand = compileExpression(node.operand, scope);
  const candidates = candidatesOf(operand, among, at, scope);
  const holds = comparerOf(operator, operand, candidates, at, scope);
  const all = node.quantifier === 'all';
  const isEquality = operator === '=' || operator === '!=';
  // Esper treats nulls among the candidates in one way for equality, and in another for order.
  if (all && !isEquality && among.some((item) => item.kind === 'literal' && item.type === 'null'))
    return constantOf(BOOLEAN, null);
  return derived(BOOLEAN, [operand, ...candidates.items], (frame) => {
    const value = operand.evaluate(frame);
    const values = candidates.valuesIn(frame);
    if (value === null || values.length === 0) return null;
    let nulls = 0;
    for (const candidate of values) {
      const result = candidate === null ? null : holds(value, candidate);
      if (result === !all) return result;
      if (result === null && all && !isEquality) return null;
      if (result === null) nulls += 1;
    }
    return (isEquality ? nulls > 0 : nulls === values.length) ? null : all;
  });
}
