import { CompileError } from '../../errors';
import type { Expression } from '../../syntax/expression-tree';
import type { EplType, Value } from '../../types';
import { compileExpression } from '../compile';
import type { Scope, Typed } from '../scope';

/** The body reads its parameters from `values`, which the caller fills before each evaluation. */
export interface Lambda {
  body: Typed;
  values: Value[];
}

export function compileLambda(lambda: Expression, types: readonly EplType[], scope: Scope): Lambda {
  if (lambda.kind !== 'lambda') throw new CompileError('expected a lambda, such as x => x > 0', lambda);
  const names = lambda.parameters.map(({ text }) => text);
  if (names.length > types.length)
    throw new CompileError(`this lambda has at most ${types.length} parameters`, lambda);
  const values: Value[] = types.map(() => null);
  const special: Scope['special'] = (expression, inner) => {
    const [first] = expression.kind === 'chain' && !expression.root ? expression.links : [];
    const index = first?.kind === 'property' ? names.indexOf(first.name.text) : -1;
    const type = types[index];
    if (!type || expression.kind !== 'chain') return scope.special?.(expression, inner);
    return expression.links.length === 1 ? { type, evaluate: () => values[index] ?? null } : undefined;
  };
  return { body: compileExpression(lambda.body, { ...scope, special }), values };
}
