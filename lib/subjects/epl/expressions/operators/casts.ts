// `cast`, `instanceof` and `typeof`.
import { CompileError, EvaluationError } from '../../errors';
import { subtypeNameOf } from '../../values/records';
import { resolveTypeName } from '../type-names';
import type { Span } from '../../../../base/text/splice';
import type { ExpressionOf } from '../../syntax/expression-tree';
import type { EplType, NumericKind, Value } from '../../types';
import { booleanFrom, misfit, numberFrom } from '../coercion';
import { compileExpression } from '../compile';
import { fitsLong, isWhole, narrowed, numberCast, parseNumber, type Numeric } from '../../values/numbers';
import type { Scope, Typed } from '../scope';
import { BOOLEAN, constantOf, derived, isNumeric, mapped, sameType, STRING, typeText } from '../typing';
import { booleanSpelled, isEvent, isNumber, shown, textOf } from '../values';

/** As Java's `parseInt` and its kin, which take no fraction for an integer. */
export function parseAs(kind: NumericKind, text: string): Numeric | undefined {
  if (kind === 'double' || kind === 'float') {
    const trimmed = text.trim();
    const digits = trimmed.replace(/[dfDF]$/, '');
    if (!/^[+-]?(NaN|Infinity)$/.test(trimmed) && parseNumber(digits) === undefined) return undefined;
    return numberCast('double', kind)(Number(digits));
  }
  if (!/^[+-]?\d{1,40}$/.test(text) || !fitsLong(BigInt(text))) return undefined;
  const value = narrowed(BigInt(text));
  return kind === 'long' || value === (Number(value) | 0) ? value : undefined;
}

/** The type that a value with no declared one would have had in Java. */
function kindOf(value: Value): EplType['kind'] {
  if (isNumber(value)) return !isWhole(value) ? 'double' : value === (Number(value) | 0) ? 'int' : 'long';
  if (typeof value === 'string') return 'string';
  if (typeof value === 'boolean') return 'boolean';
  return Array.isArray(value) ? 'array' : 'event';
}

function isLoose({ kind }: EplType): boolean {
  return kind === 'object' || kind === 'untyped';
}

function castToNumber(operand: Typed, kind: NumericKind, at: Span, scope: Scope): Typed {
  const from = operand.type;
  if (isNumeric(from)) return mapped({ kind }, operand, numberCast(from.kind, kind));
  if (from.kind === 'boolean') throw new CompileError(`a boolean cannot be cast to ${kind}; use case`, at);
  if (from.kind === 'string') {
    return mapped<string>({ kind }, operand, (text) => {
      const value = parseAs(kind, kind === 'long' ? text.trim().replace(/[lL]$/, '') : text.trim());
      if (value === undefined) throw new EvaluationError(`${shown(text)} cannot be cast to ${kind}`, at);
      return value;
    });
  }
  const [whole, fraction] = [numberCast('long', kind), numberCast('double', kind)];
  const cast = (value: Numeric): Numeric => (isWhole(value) ? whole(value) : fraction(value));
  if (from.kind !== 'untyped')
    return mapped({ kind }, operand, (value) => (isNumber(value) ? cast(value) : null));
  const reject = misfit('a number', at, scope);
  return mapped({ kind }, operand, (value) => {
    const number = typeof value === 'boolean' ? Number(value) : numberFrom(value);
    return number === undefined ? reject(value) : cast(number);
  });
}

function castToBoolean(operand: Typed, at: Span, scope: Scope): Typed {
  const reject = misfit('true or false', at, scope);
  return mapped(BOOLEAN, operand, (value) => {
    if (operand.type.kind === 'untyped') return booleanFrom(value) ?? reject(value);
    if (operand.type.kind !== 'string') return typeof value === 'boolean' ? value : null;
    const result = booleanSpelled(value as string);
    if (result === undefined) throw new EvaluationError(`${shown(value)} cannot be cast to boolean`, at);
    return result;
  });
}

/** Whether a value of no declared type can be taken for one of this type. */
function conforms(value: Value, type: EplType): boolean {
  if (value === null || isLoose(type)) return true;
  if (type.kind === 'array')
    return Array.isArray(value) && value.every((item) => conforms(item, type.element));
  if (type.kind === 'event') {
    const { properties } = type.event;
    return (
      isEvent(value) &&
      Object.entries(value).every(([name, item]) =>
        conforms(item, properties.get(name) ?? { kind: 'object' }),
      )
    );
  }
  const kind = kindOf(value);
  return (
    kind === type.kind ||
    (typeof value === 'number' && (type.kind === 'double' || (type.kind === 'long' && kind === 'int')))
  );
}

const NARROW_INTS = new Map([
  ['short', 16],
  ['byte', 24],
]);

export function compileCast(node: ExpressionOf<'cast'>, scope: Scope): Typed {
  const operand = compileExpression(node.operand, scope);
  const cast = castOf(operand, node, scope);
  try {
    // A constant that cannot be cast is a mistake in the text.
    if (operand.constant) cast.evaluate([]);
  } catch (thrown) {
    throw thrown instanceof EvaluationError ? new CompileError(thrown.message, node) : thrown;
  }
  return cast;
}

function castOf(operand: Typed, node: ExpressionOf<'cast'>, scope: Scope): Typed {
  const type = resolveTypeName(node.type, (name) => scope.environment.typeNamed(name));
  const shift =
    type.kind === 'int' && NARROW_INTS.get(node.type.name.toLowerCase().replace('java.lang.', ''));
  if (shift)
    return mapped<number>(type, castToNumber(operand, 'int', node, scope), (n) => (n << shift) >> shift);
  if (sameType(operand.type, type) || isLoose(type)) return { ...operand, type };
  if (isNumeric(type)) return castToNumber(operand, type.kind, node, scope);
  if (type.kind === 'string') return mapped(type, operand, (value) => textOf(value, operand.type));
  if (type.kind === 'boolean') return castToBoolean(operand, node, scope);
  if (operand.type.kind === 'string')
    throw new CompileError(`a string cannot be cast to ${typeText(type)}`, node);
  return mapped(type, operand, (value) => (conforms(value, type) ? value : null));
}

export function compileInstanceOf(node: ExpressionOf<'instanceof'>, scope: Scope): Typed {
  const operand = compileExpression(node.operand, scope);
  const kinds = node.types.flatMap((name): string[] => {
    if (/^(java\.lang\.)?Number$/.test(name.name)) return ['int', 'long', 'float', 'double'];
    if (/^(java\.lang\.)?(short|byte)$/i.test(name.name)) return [];
    const { kind } = resolveTypeName(name, (text) => scope.environment.typeNamed(text));
    return [kind === 'untyped' ? 'event' : kind];
  });
  const [anything, loose] = [kinds.includes('object'), isLoose(operand.type)];
  return derived(BOOLEAN, [operand], (frame) => {
    const value = operand.evaluate(frame);
    return value !== null && (anything || kinds.includes(loose ? kindOf(value) : operand.type.kind));
  });
}

function javaName(type: EplType): string {
  if (type.kind === 'array') return `${javaName(type.element)}[]`;
  if (type.kind === 'event') return type.event.name;
  if (type.kind === 'untyped') return 'Object';
  return type.kind === 'int' ? 'Integer' : type.kind.charAt(0).toUpperCase() + type.kind.slice(1);
}

export function typeNameOf(operand: Typed): Typed {
  const { type } = operand;
  if (type.kind === 'null') return constantOf(STRING, null);
  return mapped(STRING, operand, (value) => {
    if (!isLoose(type)) return (isEvent(value) && subtypeNameOf(value)) || javaName(type);
    const kind = kindOf(value);
    return kind === 'array' ? 'Object[]' : kind === 'event' ? 'Map' : javaName({ kind });
  });
}
