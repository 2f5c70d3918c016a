// Finds the method that `value.name(…)` calls, by the value's type.
import { CompileError, unsupported } from '../../errors';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { NumericKind, Value } from '../../types';
import { asNumber, asString } from '../coercion';
import { comparer } from '../operators/comparison';
import { compileExpression } from '../compile';
import { numberCast, type Numeric } from '../../values/numbers';
import { dynamicProperty, hasProperty } from '../properties';
import type { Scope, Typed } from '../scope';
import {
  BOOLEAN,
  derived,
  DOUBLE,
  INT,
  isFloating,
  isNumeric,
  OBJECT,
  STRING,
  typeText,
  UNTYPED,
} from '../typing';
import { compareValues, isEvent, sameValue, textOf } from '../values';
import { compileCollectionMethod } from './collections';
import { compileTimeMethod, isIntervalMethod } from './intervals';
import { compileKeptMethod } from './kept-events';
import { checkArity, compileOverloads, signature, type Signature } from './signatures';
import { compileStringMethod } from './strings';

/** Unlike other methods, these answer false to a null argument. */
function compileEquals(owner: Typed, call: Call, scope: Scope): Typed {
  checkArity(call, 1, 1);
  const other = compileExpression(call.args[0] as Expression, scope);
  const kinds = [owner.type.kind, other.type.kind];
  let equal = (a: Value, b: Value): boolean | null =>
    (kinds[0] === kinds[1] || kinds.includes('object')) && sameValue(a, b);
  if (call.name.text === 'equalsIgnoreCase')
    equal = (a, b) => String(a).toLowerCase() === String(b).toLowerCase();
  else if (kinds.includes('untyped')) equal = comparer('=', owner.type, other.type, call, scope);
  return derived(BOOLEAN, [owner, other], (frame) => {
    const [a, b] = [owner.evaluate(frame), other.evaluate(frame)];
    return a === null ? null : b !== null && equal(a, b);
  });
}

function numberMethod(name: string, from: NumericKind): Signature | undefined {
  const kind = /^(int|long|float|double)Value$/.exec(name)?.[1] as NumericKind | undefined;
  if (kind) return signature([], { kind }, numberCast(from, kind));
  if (name === 'compareTo') return signature([from], INT, compareValues);
  if (!isFloating({ kind: from })) return undefined;
  if (name === 'isNaN') return signature([], BOOLEAN, Number.isNaN);
  return name === 'isInfinite'
    ? signature([], BOOLEAN, (x: Numeric) => Math.abs(Number(x)) === Infinity)
    : undefined;
}

/** What an untyped value is shows only when it comes, and text, arrays and objects share these names. */
function sharedMethod(owner: Typed, call: Call, scope: Scope): Typed | undefined {
  const sizeOf = (value: Value): number | null =>
    typeof value === 'string' || Array.isArray(value)
      ? value.length
      : isEvent(value)
        ? Object.keys(value).length
        : null;
  const equal = comparer('=', UNTYPED, UNTYPED, call, scope);
  const contains = (value: Value, part: Value): boolean =>
    Array.isArray(value)
      ? value.some((item) => item !== null && equal(item, part))
      : textOf(value, UNTYPED).includes(textOf(part, UNTYPED));
  const get = (value: Value, key: Value): Value =>
    Array.isArray(value)
      ? (value[Number(key)] ?? null)
      : isEvent(value)
        ? dynamicProperty(value, String(key))
        : null;
  const overloads = new Map([
    ['size', signature([], INT, sizeOf)],
    ['isEmpty', signature([], BOOLEAN, (value: Value) => sizeOf(value) === 0)],
    ['contains', signature(['any'], BOOLEAN, contains)],
    ['get', signature(['any'], UNTYPED, get)],
  ]).get(call.name.text);
  return overloads && compileOverloads([overloads], owner, call, scope);
}

function eventMethod(name: string): Signature | undefined {
  if (name === 'get') return signature(['string'], OBJECT, dynamicProperty);
  const has = (value: Value, key: string): boolean => isEvent(value) && hasProperty(value, key);
  return name === 'containsKey' ? signature(['string'], BOOLEAN, has) : undefined;
}

function find(owner: Typed, call: Call, scope: Scope): Typed | undefined {
  const { type } = owner;
  const name = call.name.text;
  const only = (found: Signature | undefined, value = (): Typed => owner): Typed | undefined =>
    found && compileOverloads([found], value(), call, scope);
  if (name === 'toString') return only(signature([], STRING, (value: Value) => textOf(value, type)));
  if (name === 'equals') return compileEquals(owner, call, scope);
  const text = (): Typed => asString(owner, call, scope);
  if (name === 'equalsIgnoreCase') return compileEquals(text(), call, scope);
  if (type.kind === 'string') return compileStringMethod(text, call, scope);
  if (type.kind === 'array')
    return compileKeptMethod(owner, call, scope) ?? compileCollectionMethod(owner, call, scope);
  if (type.kind === 'event') {
    return (type.event.times ? compileTimeMethod(owner, call, scope) : undefined) ?? only(eventMethod(name));
  }
  if (isNumeric(type)) {
    return (
      only(numberMethod(name, type.kind)) ??
      (type.kind === 'long' ? compileTimeMethod(owner, call, scope) : undefined)
    );
  }
  if (type.kind !== 'untyped') return undefined;
  return (
    sharedMethod(owner, call, scope) ??
    compileStringMethod(text, call, scope) ??
    compileCollectionMethod(owner, call, scope) ??
    compileTimeMethod(owner, call, scope) ??
    only(numberMethod(name, DOUBLE.kind), () => asNumber(owner, call, scope)) ??
    only(eventMethod(name))
  );
}

export function compileMethod(owner: Typed, call: Call, scope: Scope): Typed {
  const compiled = find(owner, call, scope);
  if (compiled) return compiled;
  if (owner.type.kind === 'event' && isIntervalMethod(call))
    throw new CompileError(`${call.name.text} needs an event whose schema has a starttimestamp`, call.name);
  throw unsupported(`the method '${call.name.text}' on a value of type ${typeText(owner.type)}`, call.name);
}
