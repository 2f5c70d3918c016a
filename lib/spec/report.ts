import { clip } from '../base/text/clip';
import { InputError, placed } from '../base/input/input-error';
import type { Position } from '../base/text/position';
import { plainJson } from '../base/input/long-integer';

/** Places the errors and gathers the warnings of one specification. */
export class Report {
  private readonly noted = new Map<string, Position>();

  constructor(private readonly file: string) {}

  error(reason: string, { line, column }: Position): InputError {
    return new InputError(reason, { file: this.file, line, column });
  }

  warn(text: string, at: Position): void {
    this.noted.set(warningAt(this.file, at, text), at);
  }

  /** In the order of the text. */
  warnings(): string[] {
    return [...this.noted]
      .sort(([, a], [, b]) => a.line - b.line || a.column - b.column)
      .map(([text]) => text);
  }
}

export function warningAt(file: string, { line, column }: Position, text: string): string {
  return placed(`warning: ${text}`, { file, line, column });
}

const EXCERPT_LENGTH = 120;

/** A value as one short line, for a message. */
export function excerpt(value: unknown): string {
  const text = plainJson(value);
  return clip(text, EXCERPT_LENGTH);
}
