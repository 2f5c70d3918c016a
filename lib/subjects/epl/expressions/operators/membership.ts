// Ranges, `in`, `any` and `all`.
import { CompileError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Comparison, Expression, ExpressionOf } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { mismatch } from '../coercion';
import { comparer, type Comparer } from './comparison';
import { compileExpression } from '../compile';
import type { Scope, Typed } from '../scope';
import { BOOLEAN, commonType, constantOf, derived, mapped } from '../typing';

/** In a filter that Esper has `indexed`, both ends always count, and NaN is neither inside nor outside. */
export function compileRange(range: ExpressionOf<'range'>, scope: Scope, indexed = false): Typed {
  const { negated, operatorAt: at } = range;
  const operand = compileExpression(range.operand, scope);
  const [low, high] = [compileExpression(range.low, scope), compileExpression(range.high, scope)];
  if (operand.type.kind === 'null') throw mismatch('a number or a string', operand.type, range.operand);
  if (low.type.kind === 'null' || high.type.kind === 'null') return constantOf(BOOLEAN, false);
  const bounds = commonType([low.type, high.type], at);
  const reversed = comparer('>', bounds, bounds, at, scope);
  const above = comparer(range.lowClosed ? '>=' : '>', operand.type, bounds, at, scope);
  const below = comparer(range.highClosed ? '<=' : '<', operand.type, bounds, at, scope);
  const strict = indexed || operand.type.kind === 'string';
  const atLow = comparer('<=', operand.type, bounds, at, scope);
  // For numbers the lower end decides, so that 7 is in [7:7).
  const within = (value: Value, from: Value, to: Value): boolean | null =>
    above(value, from) && (below(value, to) || (!strict && atLow(value, from)));
  // Esper's logic here has two values: a null operand is in no range and outside none.
  return derived(BOOLEAN, [operand, low, high], (frame) => {
    const value = operand.evaluate(frame);
    if (value === null) return false;
    const from = low.evaluate(frame);
    const to = high.evaluate(frame);
    if (from === null || to === null) return negated;
    if (indexed && Number.isNaN(value)) return false;
    const inside = reversed(from, to) ? within(value, to, from) : within(value, from, to);
    return inside !== null && inside !== negated;
  });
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
