// Rows and arrays that `new` makes.
import { CompileError, EvaluationError } from '../../errors';
import type { Expression, ExpressionOf, TypeName } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { asKind, converter } from '../coercion';
import { compileExpression } from '../compile';
import { MAX_ITEMS } from '../methods/collections';
import { recordOf } from '../properties';
import type { Scope, Typed } from '../scope';
import { resolveTypeName } from '../type-names';
import { arrayOf, NEW_ROW } from '../typing';

export function compileNew({ fields }: ExpressionOf<'new'>, scope: Scope): Typed {
  const columns = new Map<string, Typed>();
  for (const { name, value } of fields) {
    if (columns.has(name.text)) throw new CompileError(`new {…} has '${name.text}' twice`, name);
    columns.set(name.text, compileExpression(value, scope));
  }
  const properties = new Map([...columns].map(([name, { type }]) => [name, type]));
  const event = { name: NEW_ROW, properties, supertypes: [], open: false };
  return { type: { kind: 'event', event }, evaluate: recordOf(columns) };
}

function elementOf(type: TypeName, { environment }: Scope): EplType {
  return resolveTypeName({ ...type, dimensions: 0 }, (name) => environment.typeNamed(name));
}

export function compileTypedArray(items: Expression[], type: TypeName, scope: Scope): Typed {
  const element = elementOf(type, scope);
  const parts = items.map((item) => {
    const { type: given, evaluate } = compileExpression(item, scope);
    return { evaluate, convert: converter(given, element, item) };
  });
  return {
    type: arrayOf(element),
    evaluate: (frame) => parts.map(({ evaluate, convert }) => convert(evaluate(frame))),
  };
}

/** What an array of one of Java's primitive types starts with. */
function blankOf({ name }: TypeName): Value {
  if (name === 'boolean') return false;
  return /^(int|long|float|double|short|byte)$/.test(name) ? 0 : null;
}

export function compileBlankArray({ type, length }: ExpressionOf<'blank-array'>, scope: Scope): Typed {
  const count = asKind(compileExpression(length, scope), 'int', length, scope);
  const blank = blankOf(type);
  return {
    type: arrayOf(elementOf(type, scope)),
    evaluate(frame) {
      const size = count.evaluate(frame);
      if (typeof size === 'number' && size >= 0 && size <= MAX_ITEMS) return Array<Value>(size).fill(blank);
      throw new EvaluationError(`the length of an array must be from 0 to ${MAX_ITEMS}`, length);
    },
  };
}
