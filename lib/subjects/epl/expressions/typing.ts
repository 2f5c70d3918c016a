import { CompileError, EvaluationError } from '../errors';
import type { Span } from '../../../base/text/splice';
import type { EplType, EventType, NumericKind, Value } from '../types';
import { type Code, commas, generate, js, Local, RARE_NULL } from '../values/code';
import { codeOf, inline } from './inline';
import type { Frame, Typed } from './scope';

export const INT = { kind: 'int' } as const;
export const LONG = { kind: 'long' } as const;
export const FLOAT = { kind: 'float' } as const;
export const DOUBLE = { kind: 'double' } as const;
export const STRING = { kind: 'string' } as const;
export const BOOLEAN = { kind: 'boolean' } as const;
const NULL = { kind: 'null' } as const;
export const OBJECT = { kind: 'object' } as const;
export const UNTYPED = { kind: 'untyped' } as const;

export function arrayOf(element: EplType): EplType {
  return { kind: 'array', element };
}

export function isNumeric(type: EplType): type is { kind: NumericKind } {
  return type.kind === 'int' || type.kind === 'long' || type.kind === 'double' || type.kind === 'float';
}

export function isFloating(type: EplType): boolean {
  return type.kind === 'double' || type.kind === 'float';
}

export function typeText(type: EplType): string {
  if (type.kind === 'array') return `${typeText(type.element)}[]`;
  return type.kind === 'event' ? type.event.name : type.kind;
}

export function sameType(a: EplType, b: EplType): boolean {
  if (a.kind === 'array' && b.kind === 'array') return sameType(a.element, b.element);
  if (a.kind === 'event' && b.kind === 'event') return a.event === b.event || sameFields(a.event, b.event);
  return a.kind === b.kind;
}

/** The name of each type that `new {…}` makes. No schema can have it. */
export const NEW_ROW = 'new {…}';

/** Likewise, for `Peaks[id]`. */
export const TABLE_ROW = 'table row';

function sameFields(a: EventType, b: EventType): boolean {
  if (a.name !== NEW_ROW || b.name !== NEW_ROW || a.properties.size !== b.properties.size) return false;
  return [...a.properties].every(([name, type]) => {
    const other = b.properties.get(name);
    return other !== undefined && sameType(type, other);
  });
}

/** What two numbers are computed in. Unlike in Java, a `float` with an integer gives a `double`. */
export function arithmeticType(a: EplType, b: EplType): EplType {
  if (a.kind === b.kind) return a;
  if (a.kind === 'untyped' || b.kind === 'untyped') return UNTYPED;
  return isFloating(a) || isFloating(b) ? DOUBLE : LONG;
}

/** A field that is `null` in one takes its type from the other. */
function commonRow(a: EventType, b: EventType, at: Span): EplType {
  const fields = [...a.properties].map(([name, type]): [string, EplType] => {
    const other = a.properties.size === b.properties.size ? b.properties.get(name) : undefined;
    const isLoose = [type.kind, other?.kind].some((kind) => kind === 'null' || kind === 'untyped');
    if (other && (isLoose || sameType(type, other))) return [name, commonType([type, other], at)];
    throw new CompileError('each new {…} here must have the same names and types', at);
  });
  return { kind: 'event', event: { ...a, properties: new Map(fields) } };
}

/** The type that holds values of all of these, as the branches of a `case` need. */
export function commonType(types: readonly EplType[], at: Span): EplType {
  const [first = NULL, ...others] = types.filter(({ kind }) => kind !== 'null');
  return others.reduce((a, b) => {
    if (sameType(a, b)) return a;
    if (a.kind === 'untyped' || b.kind === 'untyped') return UNTYPED;
    if (isNumeric(a) && isNumeric(b)) return arithmeticType(a, b);
    if (a.kind === 'array' && b.kind === 'array') return arrayOf(OBJECT);
    if (a.kind === 'event' && b.kind === 'event' && a.event.name === NEW_ROW && b.event.name === NEW_ROW)
      return commonRow(a.event, b.event, at);
    if ((a.kind === 'event' || isNumeric(a)) && (b.kind === 'object' || a.kind === b.kind)) return OBJECT;
    throw new CompileError(`${typeText(a)} and ${typeText(b)} cannot be mixed here; cast one of them`, at);
  }, first);
}

export function constantOf(type: EplType, value: Value): Typed {
  return { type, evaluate: Object.assign(() => value, { code: js`${value}` }), constant: true };
}

/**
 * An expression that depends on its operands alone. If those are constant, it is computed now. `evaluate` is an
 * ordinary function, or one that `inline` made.
 */
export function derived(type: EplType, operands: readonly Typed[], evaluate: (frame: Frame) => Value): Typed {
  if (operands.every(({ constant }) => constant)) {
    try {
      return constantOf(type, evaluate([]));
    } catch (thrown) {
      // `1 % 0` fails when it is reached, and not before.
      if (!(thrown instanceof EvaluationError)) throw thrown;
    }
  }
  return { type, evaluate };
}

/** Code for what comes of some values. They are in variables, and so may be named more than once. */
export type Template = (...values: Local[]) => Code;

/** Null if an operand is, and then those after it are not evaluated. Otherwise what `template` makes of them. */
export function strict(type: EplType, operands: readonly Typed[], template: Template): Typed {
  const values = operands.map(() => new Local());
  const code = operands.reduceRight(
    (rest, { evaluate }, index) =>
      js`(${values[index]} = ${codeOf(evaluate)}) === null ? ${RARE_NULL} : ${rest}`,
    js`(${template(...values)})`,
  );
  return derived(type, operands, inline(code));
}

/** The template of an operator that is an ordinary function of its values. */
export function calling(operate: (...values: never[]) => unknown): Template {
  return (...values) => js`${operate}(${commas(values)})`;
}

/** A template of two values as an ordinary function. */
export function asFunction<Made>(template: Template): Made {
  const [a, b] = [new Local(), new Local()];
  return generate(js`a, b`, js`${a} = a; ${b} = b; return (${template(a, b)});`);
}

/** Applies `change` to the operand's value, unless that is null. */
export function mapped<Input extends Value>(
  type: EplType,
  operand: Typed,
  change: (value: Input) => Value,
): Typed {
  return strict(type, [operand], calling(change));
}

/** Applies `combine` to two values, unless one is null. */
export function combined<Input extends Value>(
  type: EplType,
  left: Typed,
  right: Typed,
  combine: (a: Input, b: Input) => Value,
): Typed {
  return strict(type, [left, right], calling(combine));
}
