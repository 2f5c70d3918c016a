import { BASIC_ARITHMETIC } from '../../base/structures/operators';
import type { Json } from '../../base/input/json';
import { excerpt } from '../report';
import type { Arithmetic, Comparison, Data } from '../syntax/tree';
import { longResult } from '../values/long-arithmetic';
import { NoValue } from '../values/no-value';
import { asItem, asNumber, FUNCTIONS } from '../values/functions';
import { numberIn } from '../values/numbers';
import { equal, lookUp, type Bindings } from '../values/bindings';

const ARITHMETIC: Record<Arithmetic, (a: number, b: number) => number> = {
  ...BASIC_ARITHMETIC,
  '%': (a, b) => a % b,
  '^': (a, b) => a ** b,
};

/** Throws a NoValue that is placed at the innermost part with no value. Numbers within `tolerance` are equal. */
export function evaluate(data: Data, bindings: Bindings, tolerance = 0): Json {
  try {
    const value = compute(data, bindings, tolerance);
    if (typeof value === 'number' && !Number.isFinite(value)) {
      throw new NoValue('range', 'the result is not a finite number, as after a division by zero');
    }
    return value;
  } catch (thrown) {
    if (thrown instanceof NoValue) thrown.at ??= data.at;
    throw thrown;
  }
}

export function holds(condition: Data, bindings: Bindings, tolerance = 0): boolean {
  const value = evaluate(condition, bindings, tolerance);
  if (typeof value === 'boolean') return value;
  throw new NoValue('type', `${excerpt(value)} is neither true nor false`, condition.at);
}

function compute(data: Data, bindings: Bindings, tolerance: number): Json {
  switch (data.kind) {
    case 'literal':
      return data.value;
    case 'variable': {
      const value = lookUp(bindings, data.name);
      if (value === undefined) throw new NoValue('unbound', `${data.name} has no value yet`);
      return value;
    }
    case 'list':
      return data.operands.map((item) => asItem(evaluate(item, bindings, tolerance)));
    case 'call':
      return (
        FUNCTIONS.get(data.name)?.apply(
          data.operands.map((x) => evaluate(x, bindings, tolerance)),
          bindings,
        ) ?? null
      );
    case 'unary':
      if (data.operator === '!') return !holds(data.operands[0], bindings, tolerance);
      return negated(evaluate(data.operands[0], bindings, tolerance));
    case 'binary': {
      const { operator, operands } = data;
      if (operator === '&&') return operands.every((operand) => holds(operand, bindings, tolerance));
      if (operator === '||') return operands.some((operand) => holds(operand, bindings, tolerance));
      const left = evaluate(operands[0], bindings, tolerance);
      const right = evaluate(operands[1], bindings, tolerance);
      if (!isArithmetic(operator)) return compare(operator, left, right, tolerance);
      return longResult(operator, left, right) ?? ARITHMETIC[operator](asNumber(left), asNumber(right));
    }
  }
}

const negated = (value: Json): Json => longResult('-', 0, value) ?? -asNumber(value);

function isArithmetic(operator: string): operator is Arithmetic {
  return operator in ARITHMETIC;
}

function compare(operator: Comparison, left: Json, right: Json, tolerance: number): boolean {
  const gap = longResult('-', left, right);
  if (gap !== undefined) return compare(operator, asNumber(gap), 0, tolerance);
  if (operator === '==' || operator === '!=') return isSame(left, right, tolerance) === (operator === '==');
  const excess =
    typeof left === 'string' && typeof right === 'string' && areOrderedAsText(left, right)
      ? Number(left > right) - Number(left < right)
      : asNumber(left) - asNumber(right);
  if (operator === '<') return excess < -tolerance;
  if (operator === '>') return excess > tolerance;
  return operator === '<=' ? excess <= tolerance : excess >= -tolerance;
}

/** Two texts are the same only letter for letter, as they may be ids. */
function isSame(left: Json, right: Json, tolerance: number): boolean {
  if (typeof left !== 'number' && typeof right !== 'number') return equal(left, right);
  if (typeof left === 'object' || typeof right === 'object') return equal(left, right);
  const [one, other] = [numberIn(left) ?? NaN, numberIn(right) ?? NaN];
  if (typeof left !== typeof right && Math.abs(one) > Number.MAX_SAFE_INTEGER) return false;
  return Math.abs(one - other) <= tolerance;
}

/** Words are, and so are two ids too long for a number to tell apart. */
function areOrderedAsText(left: string, right: string): boolean {
  const number = numberIn(left);
  return number === numberIn(right) && (number === undefined || number > Number.MAX_SAFE_INTEGER);
}
