import { CompileError } from '../../errors';
import type { Expression } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { compileExpression } from '../compile';
import { findStart } from '../names';
import { compileProperty } from '../properties';
import type { Scope, Typed } from '../scope';
import { OBJECT } from '../typing';
import { inline } from '../inline';
import { js, literal } from '../../values/code';

/** The body reads its parameters from `values`, which the caller fills before each evaluation. */
export interface Lambda {
  body: Typed;
  values: Value[];
}

export function parameter(values: Value[], index: number): Typed['evaluate'] {
  return inline(js`${values}[${literal(index)}] ?? null`);
}

export function compileLambda(lambda: Expression, types: readonly EplType[], scope: Scope): Lambda {
  if (lambda.kind !== 'lambda') throw new CompileError('expected a lambda, such as x => x > 0', lambda);
  const names = lambda.parameters.map(({ text }) => text);
  if (names.length > types.length)
    throw new CompileError(`this lambda has at most ${types.length} parameters`, lambda);
  const values: Value[] = types.map(() => null);
  const element = { type: types[0] ?? OBJECT, evaluate: parameter(values, 0) };
  // A property of the element can be named alone, if no stream has it.
  const ofElement = (expression: Expression): Typed | undefined => {
    const [link, more] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    if (link?.kind !== 'property' || more || element.type.kind !== 'event') return undefined;
    const isOwn = element.type.event.properties.has(link.name.text) && !findStart([link], scope);
    return isOwn ? compileProperty(element, link, scope) : undefined;
  };
  const special: Scope['special'] = (expression, inner) => {
    const [first] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    const index = first?.kind === 'property' ? names.indexOf(first.name.text) : -1;
    const type = types[index];
    if (!type || expression.kind !== 'chain')
      return scope.special?.(expression, inner) ?? ofElement(expression);
    return expression.links.length === 1 ? { type, evaluate: parameter(values, index) } : undefined;
  };
  return { body: compileExpression(lambda.body, { ...scope, special }), values };
}
