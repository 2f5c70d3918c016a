// What the form of a test and its routes tell each other. Both sides import it.
import type { Test } from '../../../lib/base/events/yaml-tests/model';
import { parseExactJson } from '../../../lib/base/input/json';
import { jsonAsWritten } from '../../../lib/base/input/long-integer';
import type { EventLine, StepFailure } from '../tab/state';

/** A test travels as text, in which a long integer keeps its digits and stays a number. */
export const packTest = (test: Test): string => jsonAsWritten(test);
export const unpackTest = (text: string): Test => parseExactJson(text, 'the test') as unknown as Test;

/** A node that a step can name. */
export interface Part {
  id: string;
  channel: string;
  role?: 'source' | 'output' | 'debug';
  /** It asks for something, and a test can give the answer. */
  asks?: true;
}

export interface Draft {
  test: string;
  /** The name of the scenario whose test it is to replace. */
  replacing?: string;
  /** The index of a step that was just added. */
  added?: number;
}

/** Something that came out of a test's run. */
export interface Output extends EventLine {
  /** How many of the test's inputs came before it. */
  inputs: number;
  /** The body of a step that expects it, as text. */
  expect: string;
  /** One of the test's steps expects it. */
  isExpected: boolean;
}

/** One of a replay's outputs. */
export interface OutputChoice {
  time: number;
  /** The id of its node. */
  element: string;
  /** The start of its data, as the replay shows it. */
  text: string;
  /** How many just like it came before it at that time. */
  earlier: number;
}

/** What came of a test that is not saved. */
export interface Trial {
  passed: boolean;
  failures: StepFailure[];
  warnings: string[];
  /** Absent for a test with a table, whose rows each have their own. */
  outputs?: Output[];
  hasMoreOutputs?: boolean;
}
