import { CompileError, EvaluationError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Arithmetic } from '../../syntax/expression-tree';
import { js, Local } from '../../values/code';
import { asKind, asNumber, mismatch, widened } from '../coercion';
import {
  addLongs,
  fitsLong,
  isWhole,
  multiplyLongs,
  narrowed,
  remainderOfLongs,
  subtractLongs,
  wrapLong,
  type Numeric,
} from '../../values/numbers';
import type { Scope, Typed } from '../scope';
import {
  arithmeticType,
  asFunction,
  BOOLEAN,
  calling,
  combined,
  DOUBLE,
  LONG,
  strict,
  type Template,
  typeText,
} from '../typing';

type Operation<Operand> = (a: Operand, b: Operand) => Operand;
type Operator = '+' | '-' | '*' | '%';

/** An expression with the place that a complaint about it points to. */
export interface Operand {
  value: Typed;
  at: Span;
}

const ON_DOUBLES: Record<Operator, Template> = {
  '+': (a, b) => js`${a} + ${b}`,
  '-': (a, b) => js`${a} - ${b}`,
  '*': (a, b) => js`${a} * ${b}`,
  '%': (a, b) => js`${a} % ${b}`,
};
const ON_LONGS = { '+': addLongs, '-': subtractLongs, '*': multiplyLongs, '%': remainderOfLongs };
const ON_BIGINTS: Record<Operator | '&' | '|' | '^', Operation<bigint>> = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '%': (a, b) => a % b,
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};
const ON_BITS: Record<'&' | '|' | '^', Operation<number>> = {
  '&': (a, b) => a & b,
  '|': (a, b) => a | b,
  '^': (a, b) => a ^ b,
};

/** Untyped numbers never wrap: whole ones are exact as far as a `long` goes, and doubles beyond. */
function onUntyped(operator: Operator): Template {
  const exactly = ON_BIGINTS[operator];
  const refined = (a: Numeric, b: Numeric, result: number): Numeric => {
    if (Number.isNaN(result) || !isWhole(a) || !isWhole(b)) return result;
    const exact = exactly(BigInt(a), BigInt(b));
    return fitsLong(exact) ? narrowed(exact) : result;
  };
  return (a, b) => {
    const [x, y, result] = [new Local(), new Local(), new Local()];
    return js`(${x} = Number(${a}), ${y} = Number(${b}), ${result} = ${ON_DOUBLES[operator](x, y)} + 0,
      ${x} === ${a} && ${y} === ${b} && Math.abs(${result}) <= Number.MAX_SAFE_INTEGER ? ${result} : ${refined}(${a}, ${b}, ${result}))`;
  };
}

/** The operation on two numbers of one kind. */
export function templateOf(operator: Operator, kind: string): Template {
  const onDoubles = ON_DOUBLES[operator];
  if (kind === 'untyped') return onUntyped(operator);
  if (kind === 'long') return calling(ON_LONGS[operator]);
  if (kind === 'float') return (a, b) => js`Math.fround(${onDoubles(a, b)})`;
  if (kind !== 'int') return onDoubles;
  return (a, b) => (operator === '*' ? js`Math.imul(${a}, ${b})` : js`(${onDoubles(a, b)}) | 0`);
}

const operations = new Map<string, Operation<Numeric>>();

/** As `templateOf`, as an ordinary function. */
export function operationOf(operator: Operator, kind: string): Operation<Numeric> {
  const name = operator + kind;
  const operation = operations.get(name) ?? asFunction<Operation<Numeric>>(templateOf(operator, kind));
  operations.set(name, operation);
  return operation;
}

export function compileArithmetic(
  operator: Arithmetic,
  a: Operand,
  b: Operand,
  at: Span,
  scope: Scope,
): Typed {
  if (operator === '&' || operator === '|' || operator === '^')
    return compileBitwise(operator, a, b, at, scope);
  const [left, right] = [asNumber(a.value, a.at, scope), asNumber(b.value, b.at, scope)];
  if (operator === '/') return strict(DOUBLE, [left, right], (x, y) => js`Number(${x}) / Number(${y})`);
  const type = arithmeticType(left.type, right.type);
  const operate = templateOf(operator, type.kind);
  const fail = (): never => {
    throw new EvaluationError('the remainder of a division by zero is undefined', at);
  };
  const checked: Template = (x, y) => js`${y} === 0 ? ${fail}() : ${operate(x, y)}`;
  const mayFail = operator === '%' && (type.kind === 'int' || type.kind === 'long');
  return strict(type, [widened(left, type), widened(right, type)], mayFail ? checked : operate);
}

function compileBitwise(operator: '&' | '|' | '^', a: Operand, b: Operand, at: Span, scope: Scope): Typed {
  const onBits = ON_BITS[operator];
  const onLongs: Operation<Numeric> = (x, y) => wrapLong(ON_BIGINTS[operator](BigInt(x), BigInt(y)));
  const [left, right] = [a.value, b.value];
  if (left.type.kind === 'untyped' || right.type.kind === 'untyped') {
    return combined(LONG, asKind(left, 'long', a.at, scope), asKind(right, 'long', b.at, scope), onLongs);
  }
  const { type } = left;
  if (!['int', 'long', 'boolean'].includes(type.kind))
    throw mismatch('a whole number or a boolean', type, a.at);
  if (type.kind !== right.type.kind) {
    const found = `${typeText(type)} and ${typeText(right.type)}`;
    throw new CompileError(`both sides of ${operator} must be of one type, but they are ${found}`, at);
  }
  if (type.kind === 'int') return combined(type, left, right, onBits);
  if (type.kind === 'long') return combined(type, left, right, onLongs);
  return combined<boolean>(BOOLEAN, left, right, (x, y) => onBits(Number(x), Number(y)) === 1);
}
