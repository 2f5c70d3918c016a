import { CompileError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Comparison } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { booleanFrom, misfit, numberFrom } from '../coercion';
import type { Scope, Typed } from '../scope';
import { arithmeticType, BOOLEAN, combined, derived, isFloating, isNumeric, typeText } from '../typing';
import { compareDoubles, isNumber, numberIfSpelled, sameValue } from '../values';

/** Compares two values that are not null. It gives null only for untyped values that have no order. */
export type Comparer = (a: Value, b: Value) => boolean | null;
type Ordering = Exclude<Comparison, '=' | '!='>;

// JavaScript's operators also order strings and bigints as Java does.
const ORDERINGS: Record<Ordering, Comparer> = {
  '<': (a, b) => (a as number) < (b as number),
  '<=': (a, b) => (a as number) <= (b as number),
  '>': (a, b) => (a as number) > (b as number),
  '>=': (a, b) => (a as number) >= (b as number),
};

function incomparable(left: EplType, right: EplType, at: Span): CompileError {
  const advice = left.kind === 'object' || right.kind === 'object' ? '; cast the object first' : '';
  return new CompileError(
    `${typeText(left)} cannot be compared with ${typeText(right)} in this way${advice}`,
    at,
  );
}

/** Text is read as a number or a boolean when it meets one. Two texts are equal only letter for letter. */
function looselyEqual(a: Value, b: Value): boolean {
  if (a === b) return true;
  if (isNumber(a) || isNumber(b)) {
    const [x, y] = [numberFrom(a), numberFrom(b)];
    return x !== undefined && y !== undefined && x >= y && x <= y;
  }
  if (typeof a === 'boolean' || typeof b === 'boolean') return booleanFrom(a) === booleanFrom(b);
  return sameValue(a, b);
}

const identical = (a: Value, b: Value): boolean => a === b;

function equalityOf(left: EplType, right: EplType, at: Span): (a: Value, b: Value) => boolean {
  if (left.kind === 'untyped' || right.kind === 'untyped') return looselyEqual;
  if (isNumeric(left) && isNumeric(right)) {
    // Esper compares boxed doubles, so NaN equals itself and -0.0 is not 0.0.
    return isFloating(arithmeticType(left, right)) ? (a, b) => Object.is(Number(a), Number(b)) : identical;
  }
  if (left.kind === right.kind && (left.kind === 'string' || left.kind === 'boolean')) return identical;
  if (left.kind === 'array' && right.kind === 'array') equalityOf(left.element, right.element, at);
  if (left.kind === right.kind || left.kind === 'object' || left.kind === 'null' || right.kind === 'null') {
    return sameValue;
  }
  throw incomparable(left, right, at);
}

function untypedOrdering(holds: Comparer, hasText: boolean, at: Span, scope: Scope): Comparer {
  const reject = misfit('a number', at, scope);
  return (a, b) => {
    if (isNumber(a) && isNumber(b)) return holds(a, b);
    const bothText = typeof a === 'string' && typeof b === 'string';
    if (bothText && hasText) return holds(a, b);
    const [x, y] = [numberIfSpelled(a), numberIfSpelled(b)];
    if (isNumber(x) && isNumber(y)) return holds(x, y);
    return bothText ? holds(a, b) : reject(isNumber(x) ? b : a);
  };
}

/** Throws if values of these types cannot be compared so. */
export function comparer(
  operator: Comparison,
  left: EplType,
  right: EplType,
  at: Span,
  scope: Scope,
): Comparer {
  if (operator === '=') return equalityOf(left, right, at);
  if (operator === '!=') {
    const equal = equalityOf(left, right, at);
    return (a, b) => !equal(a, b);
  }
  const holds = ORDERINGS[operator];
  const kinds = [left.kind, right.kind];
  if (left.kind === 'string' && right.kind === 'string') return holds;
  if (isNumeric(left) && isNumeric(right)) {
    const rounds = kinds.includes('long') && isFloating(arithmeticType(left, right));
    return rounds ? (a, b) => holds(Number(a), Number(b)) : holds;
  }
  const ordered = [left, right].every(
    (type) => isNumeric(type) || type.kind === 'string' || type.kind === 'untyped',
  );
  if (!ordered || !kinds.includes('untyped')) throw incomparable(left, right, at);
  return untypedOrdering(holds, kinds.includes('string'), at, scope);
}

/** `temp > 30` is most of what filters do, so it costs one call. */
function againstNumber(operator: Ordering, { evaluate }: Typed, bound: number): Typed['evaluate'] {
  switch (operator) {
    case '<':
      return (frame) => {
        const value = evaluate(frame) as number | null;
        return value === null ? null : value < bound;
      };
    case '<=':
      return (frame) => {
        const value = evaluate(frame) as number | null;
        return value === null ? null : value <= bound;
      };
    case '>':
      return (frame) => {
        const value = evaluate(frame) as number | null;
        return value === null ? null : value > bound;
      };
    case '>=':
      return (frame) => {
        const value = evaluate(frame) as number | null;
        return value === null ? null : value >= bound;
      };
  }
}

export function compileComparison(
  operator: Comparison,
  left: Typed,
  right: Typed,
  at: Span,
  scope: Scope,
): Typed {
  const compare = comparer(operator, left.type, right.type, at, scope);
  if (operator !== '=' && operator !== '!=' && compare === ORDERINGS[operator] && right.constant) {
    const bound = right.evaluate([]);
    if (typeof bound === 'number') return derived(BOOLEAN, [left], againstNumber(operator, left, bound));
  }
  return combined(BOOLEAN, left, right, compare);
}

export function isOrdering(operator: string): operator is Ordering {
  return Object.hasOwn(ORDERINGS, operator);
}

/** Doubles as an index of Esper's orders them: NaN is above all, and -0.0 is below 0.0. */
export function compileTotalOrdering(
  operator: Ordering,
  left: Typed,
  right: Typed,
  at: Span,
  scope: Scope,
): Typed {
  if (!isNumeric(left.type) || !isNumeric(right.type))
    return compileComparison(operator, left, right, at, scope);
  const [below, level, above] = [operator.startsWith('<'), operator.endsWith('='), operator.startsWith('>')];
  const holds = (a: number, b: number): boolean => {
    if (a < b) return below;
    if (a > b) return above;
    const order = compareDoubles(a, b);
    return order === 0 ? level : order < 0 ? below : above;
  };
  const bound = right.constant ? right.evaluate([]) : null;
  if (typeof bound !== 'number') return combined(BOOLEAN, left, right, (a, b) => holds(Number(a), Number(b)));
  const { evaluate } = left;
  return derived(BOOLEAN, [left], (frame) => {
    const value = evaluate(frame) as number | null;
    return value === null ? null : holds(value, bound);
  });
}

/** `is` and `is not`, for which null is a value like any other. */
export function compileIs(negated: boolean, left: Typed, right: Typed, at: Span): Typed {
  const equal = equalityOf(left.type, right.type, at);
  const [first, second] = [left.evaluate, right.evaluate];
  return derived(BOOLEAN, [left, right], (frame) => {
    const a = first(frame);
    const b = second(frame);
    return (a === null || b === null ? a === b : equal(a, b)) !== negated;
  });
}
