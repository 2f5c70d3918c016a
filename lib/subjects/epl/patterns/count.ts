import { CompileError, EvaluationError } from '../errors';
import { compileExpression } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';

export interface Count {
  evaluate(frame: Frame): number | null;
  /** Its value, if that is known when it is compiled. */
  fixed: number | undefined;
}

/** An expression that has to be a whole number. `what` names it in errors. */
export function compileCount(expression: Expression, scope: Scope, what: string): Count {
  const typed = compileExpression(expression, scope);
  const complaint = `${what} must be a whole number`;
  if (!['int', 'long', 'untyped'].includes(typed.type.kind)) throw new CompileError(complaint, expression);
  const evaluate = (frame: Frame): number | null => {
    const value = typed.evaluate(frame);
    if (value === null) return null;
    const count = Number(value);
    if (!Number.isInteger(count)) throw new EvaluationError(complaint, expression);
    return count;
  };
  return { evaluate, fixed: typed.constant ? (evaluate([]) ?? undefined) : undefined };
}
