// Finds the step that a message is about, as the sidebar shows steps and no lines of a file.
import { asksForReview } from '../../../lib/kernel/suite';
import type { TestScenario } from '../../../lib/base/events/event';
import {
  formatTest,
  readTests,
  sentenceOf,
  type ReadTest,
  type Test,
} from '../../../lib/base/events/yaml-tests';
import { rowsOf } from '../../../lib/base/events/yaml-tests/table';
import { parseDocument } from '../../../lib/base/events/yaml-tests/document';
import { InputError } from '../../../lib/base/input/input-error';
import { testsIn } from '../tab/file-cache';
import type { StepFailure } from '../tab/state';

/** A test as its file has it, and as one of its scenarios runs it: with a row of its table filled in. */
export interface FoundTest extends ReadTest {
  row: Test;
}

export function withRow(read: ReadTest, { text }: TestScenario): FoundTest {
  return {
    ...read,
    row: rowsOf(read.test)[read.scenarios.findIndex((each) => each.text === text)] ?? read.test,
  };
}

export function testOf(scenario: TestScenario): FoundTest {
  const { file, name } = scenario.test;
  const read = testsIn(file).find(({ test }) => test.name === name);
  if (read) return withRow(read, scenario);
  throw new InputError(`there is no test "${name}"`, { file });
}

/** Checks a test from the form as if it stood alone in a file. */
export function readDraft(test: Test, file: string): ReadTest {
  if (test.name.trim() === '') throw new InputError('give the test a name');
  const source = { name: file, text: formatTest(test) };
  try {
    return readTests(source)[0] as ReadTest;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { placeOf } = parseDocument(source);
    const isBefore = (...path: (string | number)[]): boolean =>
      (placeOf([0, ...path]).line ?? 0) <= (error.place?.line ?? 0);
    const step =
      test.table && isBefore('table') ? -1 : test.steps.findLastIndex((_, at) => isBefore('steps', at));
    throw new InputError(step === -1 ? error.reason : `step ${step + 1}: ${error.reason}`);
  }
}

/** The runner starts a failure with the step's place and its sentence, which the sidebar shows already. */
export function failureOf(message: string, { row, stepLines, scenarios }: FoundTest): StepFailure {
  const prefix = `${scenarios[0]?.file}:`;
  const [, line, text] =
    (message.startsWith(prefix) && /^(\d+)(?::\d+)?: (.*)/s.exec(message.slice(prefix.length))) || [];
  if (text === undefined) return { reason: message };
  const step = stepLines.indexOf(Number(line));
  const [first, ...details] = text.split('\n').map((part) => part.replace(/^ {2}/, ''));
  const written = row.steps[step];
  const isTold = written !== undefined && details.length > 0 && first === sentenceOf(written);
  return { ...(written && { step }), reason: (isTold ? details : [first, ...details]).join('\n') };
}

/** The sidebar has a sign of its own for a test that waits for a review. */
export const isNews = (warning: string): boolean => !asksForReview(warning);
