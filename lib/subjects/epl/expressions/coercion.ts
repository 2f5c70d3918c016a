// Where a value has to be of a kind. A declared type is checked now, and an untyped value when it comes.
import { CompileError, EvaluationError } from '../errors';
import type { Span } from '../../../base/text/splice';
import type { EplType, EventType, NumericKind, Value } from '../types';
import { isWhole, numberCast, parseNumber, type Numeric } from '../values/numbers';
import { js } from '../values/code';
import type { Scope, Typed } from './scope';
import {
  arrayOf,
  BOOLEAN,
  isNumeric,
  mapped,
  NEW_ROW,
  sameType,
  strict,
  STRING,
  TABLE_ROW,
  type Template,
  typeText,
  UNTYPED,
} from './typing';
import { booleanSpelled, isEvent, isNumber, numberIfSpelled, shown, textOf } from './values';

export function numberFrom(value: Value): Numeric | undefined {
  return isNumber(value) ? value : typeof value === 'string' ? parseNumber(value) : undefined;
}

export function booleanFrom(value: Value): boolean | undefined {
  return typeof value === 'boolean' ? value : typeof value === 'string' ? booleanSpelled(value) : undefined;
}

function stringFrom(value: Value): string | undefined {
  return typeof value === 'object' ? undefined : String(value);
}

/** Gives the null that an untyped value counts as where it does not fit, with a warning the first time. */
export function misfit(wanted: string, at: Span, scope: Scope): (value: Value) => null {
  let warned = false;
  return (value) => {
    if (!warned) scope.environment.warn(`${shown(value)} is not ${wanted}, so it counts as null`, at);
    warned = true;
    return null;
  };
}

export function mismatch(wanted: string, found: EplType, at: Span): CompileError {
  const advice = found.kind === 'object' ? '; cast it first' : '';
  return new CompileError(`expected ${wanted}, but this is of type ${typeText(found)}${advice}`, at);
}

function fitted(
  operand: Typed,
  type: EplType,
  read: (value: Value) => Value | undefined,
  wanted: string,
  at: Span,
  scope: Scope,
  fitsAlready: Template = () => js`false`,
): Typed {
  if (operand.type.kind !== 'untyped') throw mismatch(wanted, operand.type, at);
  const reject = misfit(wanted, at, scope);
  return strict(
    type,
    [operand],
    (value) => js`${fitsAlready(value)} ? ${value} : (${read}(${value}) ?? ${reject}(${value}))`,
  );
}

/** An untyped operand stays untyped, but gives only numbers. One NaN, as from a failed sensor, would spoil a sum for good. */
export function asNumber(operand: Typed, at: Span, scope: Scope): Typed {
  if (isNumeric(operand.type)) return operand;
  const read = (value: Value): Numeric | undefined => (Number.isNaN(value) ? undefined : numberFrom(value));
  const fits: Template = (value) => js`typeof ${value} === 'number' && ${value} === ${value}`;
  return fitted(operand, UNTYPED, read, 'a number', at, scope, fits);
}

export function asBoolean(operand: Typed, at: Span, scope: Scope): Typed {
  if (operand.type.kind === 'boolean') return operand;
  return fitted(operand, BOOLEAN, booleanFrom, 'true or false', at, scope);
}

export function asString(operand: Typed, at: Span, scope: Scope): Typed {
  return operand.type.kind === 'string'
    ? operand
    : fitted(operand, STRING, stringFrom, 'a string', at, scope, (value) => js`typeof ${value} === 'string'`);
}

export function asArray(operand: Typed, at: Span, scope: Scope): Typed {
  if (operand.type.kind === 'array') return operand;
  const read = (value: Value): Value | undefined => (Array.isArray(value) ? value : undefined);
  return fitted(operand, arrayOf(UNTYPED), read, 'an array', at, scope);
}

/** A number that Java would widen to `kind`, or an untyped one that fits it. */
export function asKind(operand: Typed, kind: NumericKind, at: Span, scope: Scope): Typed {
  if (isNumeric(operand.type) && widens(operand.type.kind, kind)) return widened(operand, { kind });
  const wanted = kind === 'int' ? 'an int' : kind === 'long' ? 'a whole number' : 'a number';
  const fits: Template = (value) => (kind === 'double' ? js`typeof ${value} === 'number'` : js`false`);
  return fitted(operand, { kind }, (value) => exactly(kind, value), wanted, at, scope, fits);
}

/** For sorting: untyped text that spells a number takes that number's place. */
export function asSortable(operand: Typed): Typed {
  return operand.type.kind === 'untyped' ? mapped(UNTYPED, operand, numberIfSpelled) : operand;
}

const WIDTHS = { int: 0, long: 1, float: 2, double: 3 };

function widens(from: NumericKind, to: NumericKind): boolean {
  return WIDTHS[from] <= WIDTHS[to];
}

/** The operand as a value of a type that it shares with others. */
export function widened(operand: Typed, type: EplType): Typed {
  const from = operand.type;
  if (from === type) return operand;
  const changes =
    from.kind === 'long' ? type.kind === 'double' || type.kind === 'float' : type.kind === 'float';
  if (changes && isNumeric(from) && isNumeric(type))
    return mapped(type, operand, numberCast(from.kind, type.kind));
  return { ...operand, type };
}

/** The value as a number of this kind, unless that would lose a fraction or high bits. */
export function exactly(kind: NumericKind, value: Value): Numeric | undefined {
  const number = numberFrom(value);
  if (number === undefined) return undefined;
  if (kind === 'double') return Number(number);
  if (kind === 'float') return Math.fround(Number(number));
  if (typeof number === 'bigint') return kind === 'long' ? number : undefined;
  if (kind === 'int') return number === (number | 0) ? number | 0 : undefined;
  if (isWhole(number)) return number + 0;
  return Number.isInteger(number) && Math.abs(number) < 2 ** 63 ? BigInt(number) : undefined;
}

const unchanged = (value: Value): Value => value;

/** For assignments. Numbers widen and never narrow; an untyped value that does not fit fails when it comes. */
export function converter(from: EplType, to: EplType, at: Span): (value: Value) => Value {
  if (sameType(from, to) || from.kind === 'null' || to.kind === 'object' || to.kind === 'untyped')
    return unchanged;
  if (from.kind === 'untyped') return untypedConverter(to, at);
  if (isNumeric(from) && isNumeric(to) && widens(from.kind, to.kind)) {
    const cast = numberCast(from.kind, to.kind);
    return (value) => (value === null ? null : cast(value as Numeric));
  }
  if (from.kind === 'event' && to.kind === 'event') {
    if (to.event.open || from.event.supertypes.includes(to.event)) return unchanged;
    if (from.event.model) return converter({ kind: 'event', event: from.event.model }, to, at);
    if ([NEW_ROW, TABLE_ROW].includes(from.event.name)) return fieldConverter(from.event, to.event, at);
  }
  if (from.kind === 'event' && to.kind === 'array' && to.element.kind === 'event') {
    const convert = converter(from, to.element, at);
    return (value) => (value === null ? null : [convert(value)]);
  }
  if (from.kind === 'array' && to.kind === 'array' && !(isNumeric(from.element) && isNumeric(to.element))) {
    const convert = converter(from.element, to.element, at);
    return convert === unchanged ? unchanged : (value) => (Array.isArray(value) ? value.map(convert) : null);
  }
  throw new CompileError(`a value of type ${typeText(from)} cannot be stored as ${typeText(to)}`, at);
}

function fieldConverter(from: EventType, to: EventType, at: Span): (value: Value) => Value {
  const fields = [...to.properties].map(([name, type]) => {
    const given = from.properties.get(name);
    return { name, convert: given && converter(given, type, at) };
  });
  return (value) =>
    isEvent(value)
      ? Object.fromEntries(fields.map(({ name, convert }) => [name, convert?.(value[name] ?? null) ?? null]))
      : null;
}

function untypedConverter(to: EplType, at: Span): (value: Value) => Value {
  const convert = (value: Value, type: EplType): Value => {
    if (value === null || type.kind === 'object' || type.kind === 'untyped') return value;
    let result: Value | undefined;
    if (isNumeric(type)) result = exactly(type.kind, value);
    else if (type.kind === 'boolean') result = booleanFrom(value);
    else if (type.kind === 'string') result = typeof value === 'object' ? undefined : textOf(value, UNTYPED);
    else if (type.kind === 'array' && Array.isArray(value))
      result = value.map((item) => convert(item, type.element));
    else if (type.kind === 'event' && isEvent(value)) {
      const own = new Map(Object.entries(value));
      const declared = [...type.event.properties].map(
        ([name, as]) => [name, convert(own.get(name) ?? null, as)] as const,
      );
      result = { ...value, ...Object.fromEntries(declared) };
    }
    if (result === undefined)
      throw new EvaluationError(`${shown(value)} cannot be stored as ${typeText(type)}`, at);
    return result;
  };
  return (value) => convert(value, to);
}
