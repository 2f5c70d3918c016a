// Java's methods, as tables of their parameters and results.
import { CompileError } from '../../errors';
import type { Span } from '../../../../base/text/splice';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { EplType, NumericKind, Value } from '../../types';
import { asBoolean, asKind, asString } from '../coercion';
import { compileExpression } from '../compile';
import type { Scope, Typed } from '../scope';
import { calling, isNumeric, strict, typeText } from '../typing';

type Parameter = NumericKind | 'string' | 'boolean' | 'any';

export interface Signature {
  parameters: Parameter[];
  result: EplType;
  /** Gets the owner, if there is one, and the arguments. None is null. */
  apply(...values: never[]): Value;
}

export function signature(parameters: Parameter[], result: EplType, apply: Signature['apply']): Signature {
  return { parameters, result, apply };
}

export function checkArity(call: Call, least: number, most: number): void {
  const { length } = call.args;
  if (length >= least && length <= most) return;
  const count = least === most ? `${least}` : most === Infinity ? `at least ${least}` : `${least} to ${most}`;
  throw new CompileError(
    `${call.name.text} takes ${count} argument${most === 1 ? '' : 's'}, not ${length}`,
    call,
  );
}

const WIDENING = ['int', 'long', 'float', 'double'];

function accepts(parameter: Parameter, type: EplType, untypedAsDouble: boolean): boolean {
  if (parameter === 'any' || parameter === type.kind) return true;
  if (type.kind === 'untyped') return !untypedAsDouble || !WIDENING.slice(0, 3).includes(parameter);
  return isNumeric(type) && WIDENING.indexOf(type.kind) < WIDENING.indexOf(parameter);
}

function passed(arg: Typed, parameter: Parameter, at: Span, scope: Scope): Typed {
  if (parameter === 'any') return arg;
  if (parameter === 'string') return asString(arg, at, scope);
  return parameter === 'boolean' ? asBoolean(arg, at, scope) : asKind(arg, parameter, at, scope);
}

/** Calls the first of `overloads` that takes the arguments. A null among them gives null. */
export function compileOverloads(
  overloads: readonly Signature[],
  owner: Typed | undefined,
  call: Call,
  scope: Scope,
  given = call.args.map((arg) => compileExpression(arg, scope)),
): Typed {
  const find = (untypedAsDouble: boolean): Signature | undefined =>
    overloads.find(
      ({ parameters }) =>
        parameters.length === given.length &&
        given.every(({ type }, index) => accepts(parameters[index] as Parameter, type, untypedAsDouble)),
    );
  const chosen = find(true) ?? find(false);
  if (!chosen) {
    const forms = overloads.map(({ parameters }) => `(${parameters.join(', ')})`).join(' or ');
    const found = given.map(({ type }) => typeText(type)).join(', ');
    throw new CompileError(`${call.name.text} takes ${forms}, not (${found})`, call);
  }
  const args = chosen.parameters.map((parameter, index) =>
    passed(given[index] as Typed, parameter, call.args[index] as Expression, scope),
  );
  const operands = owner ? [owner, ...args] : args;
  return strict(chosen.result, operands, calling(chosen.apply));
}
