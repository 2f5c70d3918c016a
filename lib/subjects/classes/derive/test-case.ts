// A test case, and its text as a script.

export type CaseKind =
  | 'scenario'
  | 'positive'
  | 'range'
  | 'constraint'
  | 'uniqueness'
  | 'multiplicity'
  | 'effects'
  | 'type'
  | 'condition';

export interface TestCase {
  /** Becomes the name of its file. */
  title: string;
  kind: CaseKind;
  /** Whose word the expected outcome is. */
  source: 'requirements' | 'model';
  /** Whether it expects something to be refused. */
  isNegative: boolean;
  /** What it is for, a line each. */
  purpose: string[];
  /** Commands that only set up the state. */
  fixture: string[];
  /** Lines of the script. */
  test: string[];
}

export const statement = (command: string): string => `!${command}`;
export const expectation = (condition: string): string => `-- @expect ${condition}`;
export const violation = (names: string[] = []): string => `-- @violates ${names.join(', ')}`.trimEnd();

/** Users' text stays a comment, and never starts a directive. */
export const comment = (text: string): string =>
  `-- ${text.replace(/[\s\p{Cc}]+/gu, ' ').replace(/^[ @]+/, '')}`;

export function scriptOf({ purpose, fixture, test }: TestCase): string {
  return [...purpose.map(comment), '', ...fixture.map(statement), '-- @test', ...test, ''].join('\n');
}
