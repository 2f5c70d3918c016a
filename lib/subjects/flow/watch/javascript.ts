// JavaScript's operations on a flow's live values, refused wherever they could run the flow's own code.
import { types } from 'node:util';
import { contextObjects } from '../runtime/sandbox';
import { primitive, unknown } from './term';

type Operation = (left: unknown, right: unknown) => unknown;

/** The operands are typed as numbers only for the checker; the operators convert them as they always do. */
const converting =
  (operate: (left: number, right: number) => unknown): Operation =>
  (left, right) =>
    operate(primitive(left) as number, primitive(right) as number);

export function looselyEqual(left: unknown, right: unknown): boolean {
  const isNullish = (value: unknown): boolean => value === null || value === undefined;
  if (isNullish(left) || isNullish(right)) return isNullish(left) && isNullish(right);
  // eslint-disable-next-line eqeqeq -- this is the flow's own operator
  return primitive(left) == primitive(right);
}

export const BINARY = new Map<string, Operation>([
  ['===', (left, right) => left === right],
  ['!==', (left, right) => left !== right],
  ['==', looselyEqual],
  ['!=', (left, right) => !looselyEqual(left, right)],
  ['<', converting((left, right) => left < right)],
  ['<=', converting((left, right) => left <= right)],
  ['>', converting((left, right) => left > right)],
  ['>=', converting((left, right) => left >= right)],
  ['+', converting((left, right) => left + right)],
  ['-', converting((left, right) => left - right)],
  ['*', converting((left, right) => left * right)],
  ['/', converting((left, right) => left / right)],
  ['%', converting((left, right) => left % right)],
  ['&', converting((left, right) => left & right)],
  ['|', converting((left, right) => left | right)],
  ['^', converting((left, right) => left ^ right)],
  ['<<', converting((left, right) => left << right)],
  ['>>', converting((left, right) => left >> right)],
  ['>>>', converting((left, right) => left >>> right)],
]);

export const UNARY = new Map<string, (operand: unknown) => unknown>([
  ['!', (operand) => !operand],
  ['typeof', (operand) => typeof operand],
  ['-', (operand) => -(primitive(operand) as number)],
  ['+', (operand) => +(primitive(operand) as number)],
  ['~', (operand) => ~(primitive(operand) as number)],
]);

export function ownProperty(owner: unknown, key: unknown): PropertyDescriptor | undefined {
  if (owner === null || owner === undefined || types.isProxy(owner)) return unknown();
  return Object.getOwnPropertyDescriptor(owner, String(primitive(key)));
}

export function readProperty(owner: unknown, key: unknown): unknown {
  if (key === 'length' && types.isTypedArray(owner)) return owner.length;
  for (let holder = owner; ;) {
    const property = ownProperty(holder, key);
    if (property) return 'value' in property ? property.value : unknown();
    holder = Object.getPrototypeOf(holder);
    if (holder === null) return undefined;
  }
}

/** Built-ins that, given primitives, give a primitive and do nothing else. */
const PURE_BUILT_INS = new Set([
  ...['Number', 'String', 'Boolean', 'parseInt', 'parseFloat', 'isNaN', 'isFinite', 'isInteger', 'isArray'],
  ...['abs', 'min', 'max', 'floor', 'ceil', 'round', 'trunc', 'sign', 'sqrt', 'pow', 'toFixed'],
  ...['includes', 'indexOf', 'startsWith', 'endsWith', 'toLowerCase', 'toUpperCase', 'charAt', 'substring'],
  ...['trim', 'trimStart', 'trimEnd', 'hasOwnProperty', 'test'],
]);
const READS_ITS_RECEIVER = /^(includes|indexOf|test|toFixed|charAt|substring|trim.*|.*With|to.*Case)$/;
const builtInNames = new WeakMap<object, string | undefined>();

/** Whether a call by this name may turn out to be pure. `call` has the last word. */
export const mayBePure = (name: string): boolean =>
  PURE_BUILT_INS.has(name) || name === 'get' || name === 'now';

function builtInName(callee: object): string | undefined {
  if (!builtInNames.has(callee)) {
    const source = Function.prototype.toString.call(callee);
    builtInNames.set(callee, /^function (\w+)\(\) \{ \[native code\] \}$/.exec(source)?.[1]);
  }
  return builtInNames.get(callee);
}

export function call(callee: unknown, receiver: unknown, values: unknown[]): unknown {
  if (typeof callee !== 'function') return unknown();
  const apply = (): unknown => Reflect.apply(callee, receiver, values);
  const name = builtInName(callee) ?? '';
  if (name === 'isArray') return apply();
  values.forEach(primitive);
  if (callee === Date.now) return apply();
  if (contextObjects.has(receiver as object))
    return callee.name === 'get' && values.length > 0 ? apply() : unknown();
  if (!PURE_BUILT_INS.has(name) || types.isProxy(receiver)) return unknown();
  if (name === 'test') {
    // A pattern with either flag remembers where it last matched.
    if (!types.isRegExp(receiver) || receiver.global || receiver.sticky) return unknown();
  } else if (READS_ITS_RECEIVER.test(name) && !(Array.isArray(receiver) && name.startsWith('in'))) {
    primitive(receiver);
  }
  return apply();
}
