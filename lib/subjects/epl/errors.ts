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

/** One step made more rows than there is memory for. The statement's later rows would be wrong, so it is stopped. */
export class TooManyRows extends Error {}

/** An expression failed on one event, as `1 % 0` does. It costs that statement that event, and nothing else. */
export class EvaluationError extends Error {
  constructor(
    message: string,
    readonly at?: Span,
  ) {
    super(message);
  }
}
