// The build compiles grammar.peggy to this module.

export interface Expectation {
  type: string;
  text?: string;
  description?: string;
}

export class SyntaxError extends Error {
  /** Null where the grammar words the message itself. */
  expected: Expectation[] | null;
  location: { start: { offset: number } };
}

export function parse(text: string, options: { rule: 'model' | 'expression' | 'command' }): unknown;
