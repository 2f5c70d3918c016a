import { CompileError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Comparison } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { js, Local } from '../../values/code';
import { codeOf, inline } from '../inline';
import { booleanFrom, misfit, numberFrom } from '../coercion';
import type { Scope, Typed } from '../scope';
import {
  arithmeticType,
  asFunction,
  BOOLEAN,
  calling,
  derived,
  isFloating,
  isNumeric,
  strict,
  type Template,
  typeText,
} from '../typing';
import { compareDoubles, isNumber, numberIfSpelled, sameValue } from '../values';

/** Compares two values that are not null. It gives null only for untyped values that have no order. */
export type Comparer = (a: Value, b: Value) => boolean | null;
type Ordering = Exclude<Comparison, '=' | '!='>;

// JavaScript's operators also order strings and bigints as Java does.
const ORDERINGS: Record<Ordering, Template> = {
  '<': (a, b) => js`${a} < ${b}`,
  '<=': (a, b) => js`${a} <= ${b}`,
  '>': (a, b) => js`${a} > ${b}`,
  '>=': (a, b) => js`${a} >= ${b}`,
};

/** For a `long` beside a `double`, which Java rounds first. */
function rounding(template: Template): Template {
  return (a, b) => {
    const [x, y] = [new Local(), new Local()];
    return js`(${x} = Number(${a}), ${y} = Number(${b}), ${template(x, y)})`;
  };
}

function incomparable(left: EplType, right: EplType, at: Span): CompileError {
  const advice = left.kind === 'object' || right.kind === 'object' ? '; cast the object first' : '';
  return new CompileError(
    `${typeText(left)} cannot be compared with ${typeText(right)} in this way${advice}`,
    at,
  );
}

/** Text is read as a number or a boolean when it meets one. Two texts are equal only letter for letter. */
function looselyEqual(a: Value, b: Value): boolean {
  if (isNumber(a) || isNumber(b)) {
    const [x, y] = [numberFrom(a), numberFrom(b)];
    return x !== undefined && y !== undefined && x >= y && x <= y;
  }
  if (typeof a === 'boolean' || typeof b === 'boolean') return booleanFrom(a) === booleanFrom(b);
  return sameValue(a, b);
}

const identical: Template = (a, b) => js`${a} === ${b}`;
/** Esper compares boxed doubles, so NaN equals itself and -0.0 is not 0.0. */
const sameDouble: Template = (a, b) => js`Object.is(${a}, ${b})`;

function equalityOf(left: EplType, right: EplType, at: Span): Template {
  if (left.kind === 'untyped' || right.kind === 'untyped') {
    return (a, b) =>
      js`(${a} === ${b} || ((typeof ${a} !== 'string' || typeof ${b} !== 'string') && ${looselyEqual}(${a}, ${b})))`;
  }
  if (isNumeric(left) && isNumeric(right)) {
    if (!isFloating(arithmeticType(left, right))) return identical;
    return left.kind === 'long' || right.kind === 'long' ? rounding(sameDouble) : sameDouble;
  }
  if (left.kind === right.kind && (left.kind === 'string' || left.kind === 'boolean')) return identical;
  if (left.kind === 'array' && right.kind === 'array') equalityOf(left.element, right.element, at);
  if (left.kind === right.kind || left.kind === 'object' || left.kind === 'null' || right.kind === 'null') {
    return calling(sameValue);
  }
  throw incomparable(left, right, at);
}

function untypedOrdering(template: Template, hasText: boolean, at: Span, scope: Scope): Template {
  const reject = misfit('a number', at, scope);
  const holds = asFunction<Comparer>(template);
  const mixed: Comparer = (a, b) => {
    if (isNumber(a) && isNumber(b)) return holds(a, b);
    const bothText = typeof a === 'string' && typeof b === 'string';
    if (bothText && hasText) return holds(a, b);
    const [x, y] = [numberIfSpelled(a), numberIfSpelled(b)];
    if (isNumber(x) && isNumber(y)) return holds(x, y);
    return bothText ? holds(a, b) : reject(isNumber(x) ? b : a);
  };
  return (a, b) =>
    js`(typeof ${a} === 'number' && typeof ${b} === 'number' ? ${template(a, b)} : ${mixed}(${a}, ${b}))`;
}

/** As `comparison`, as an ordinary function. */
export function comparer(...given: Parameters<typeof comparison>): Comparer {
  return asFunction(comparison(...given));
}

/** For two values that are not null. Throws if values of these types cannot be compared so. */
export function comparison(
  operator: Comparison,
  left: EplType,
  right: EplType,
  at: Span,
  scope: Scope,
): Template {
  if (operator === '=') return equalityOf(left, right, at);
  if (operator === '!=') {
    const equal = equalityOf(left, right, at);
    return (a, b) => js`!(${equal(a, b)})`;
  }
  const holds = ORDERINGS[operator];
  const kinds = [left.kind, right.kind];
  if (left.kind === 'string' && right.kind === 'string') return holds;
  if (isNumeric(left) && isNumeric(right)) {
    const rounds = kinds.includes('long') && isFloating(arithmeticType(left, right));
    return rounds ? rounding(holds) : holds;
  }
  const ordered = [left, right].every(
    (type) => isNumeric(type) || type.kind === 'string' || type.kind === 'untyped',
  );
  if (!ordered || !kinds.includes('untyped')) throw incomparable(left, right, at);
  return untypedOrdering(holds, kinds.includes('string'), at, scope);
}

export function compileComparison(
  operator: Comparison,
  left: Typed,
  right: Typed,
  at: Span,
  scope: Scope,
): Typed {
  return strict(BOOLEAN, [left, right], comparison(operator, left.type, right.type, at, scope));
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
  const [order, zero] = [new Local(), new Local()];
  const holds: Template = (a, b) =>
    js`(${order} = ${a} < ${b} ? -1 : ${a} > ${b} ? 1 : ${compareDoubles}(${a}, ${b}), ${zero} = 0, ${ORDERINGS[operator](order, zero)})`;
  const hasLong = left.type.kind === 'long' || right.type.kind === 'long';
  return strict(BOOLEAN, [left, right], hasLong ? rounding(holds) : holds);
}

/** `is` and `is not`, for which null is a value like any other. */
export function compileIs(negated: boolean, left: Typed, right: Typed, at: Span): Typed {
  const equal = equalityOf(left.type, right.type, at);
  const [a, b] = [new Local(), new Local()];
  const same = js`${a} = ${codeOf(left.evaluate)}, ${b} = ${codeOf(right.evaluate)},
    ${a} === null || ${b} === null ? ${a} === ${b} : ${equal(a, b)}`;
  return derived(BOOLEAN, [left, right], inline(negated ? js`!(${same})` : same));
}
