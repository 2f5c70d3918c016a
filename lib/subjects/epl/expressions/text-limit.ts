// A text that a statement feeds back into itself can double on every event.
import { EvaluationError } from '../errors';
import type { Span } from '../../../base/text/splice';
import { intake } from '../values/intake';

const MAX_TEXT_LENGTH = 16 * 2 ** 20;

export function checkTextLength(length: number, at: Span): void {
  intake.bytes += length;
  if (length > MAX_TEXT_LENGTH) {
    throw new EvaluationError(`the text would be longer than ${MAX_TEXT_LENGTH} characters`, at);
  }
}

export function concatenate(a: string, b: string, at: Span): string {
  checkTextLength(a.length + b.length, at);
  return a + b;
}
