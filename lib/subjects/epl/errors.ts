import type { Span } from '../../base/text/splice';

/** The module cannot be compiled. The engine's entry points turn it into an InputError with a line and a column. */
export class CompileError extends Error {
  constructor(
    message: string,
    readonly at: Span,
  ) {
    super(message);
  }
}

export function unsupported(construct: string, at: Span): CompileError {
  return new CompileError(`${construct} is not supported`, at);
}

/** An expression failed on one event, as `1 % 0` does. It costs that statement that event, and nothing else. */
export class EvaluationError extends Error {
  constructor(
    message: string,
    readonly at?: Span,
  ) {
    super(message);
  }
}
