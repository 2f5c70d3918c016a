import { isMap, isNode, isSeq, visit, type Document, type Node } from 'yaml';
import type { Source } from '../../input/files';
import { InputError } from '../../input/input-error';
import type { Json, JsonPath } from '../../input/json';
import { jsonAsWritten } from '../../input/long-integer';
import type { TestScenario } from '../event';
import { compileTest } from './compile';
import { parseDocument, testNodes, type TestDocument } from './document';
import type { Test } from './model';
import { resolveTest } from './spellings';
import { rowsOf } from './table';
import { TestError } from './test-error';
import { checkOutline, validateTest } from './validate';

const MOST_MEGABYTES = 4;

export interface ReadTest {
  test: Test;
  line: number;
  stepLines: number[];
  /** One, or one for each row of its table. */
  scenarios: TestScenario[];
}

export function readTests(source: Source): ReadTest[] {
  const file = source.name;
  if (source.text.length > MOST_MEGABYTES * 2 ** 20)
    throw new InputError(`a file of tests has at most ${MOST_MEGABYTES} MB; split it`, { file });
  const yaml = parseDocument(source);
  const { value, document } = yaml;
  const written = Array.isArray(value) ? value : value === null ? [] : [value];
  const nodes = testNodes(document);
  const lineOfName = new Map<string, number>();
  return written.map((one, index) => {
    const placeOf: TestDocument['placeOf'] = (path) =>
      yaml.placeOf(Array.isArray(value) ? [index, ...path] : path);
    const lineOf = (path: JsonPath): number => placeOf(path).line ?? 1;
    try {
      const test = withComments(resolveTest(one), nodes[index], index === 0 ? document : undefined);
      const line = lineOf(['name']);
      const scenarios = scenariosOf(test, file, lineOf);
      for (const name of new Set([test.name, ...scenarios.map((scenario) => scenario.name)])) {
        if (lineOfName.has(name))
          throw new TestError(`the test on line ${lineOfName.get(name)} has this name too`, ['name']);
        lineOfName.set(name, line);
      }
      return { test, line, stepLines: test.steps.map((_, step) => lineOf(['steps', step])), scenarios };
    } catch (error) {
      throw error instanceof TestError ? new InputError(error.message, placeOf(error.path)) : error;
    }
  });
}

function scenariosOf(test: Test, file: string, lineOf: (path: JsonPath) => number): TestScenario[] {
  checkOutline(test, []);
  const names = new Set<string>();
  return rowsOf(test).map(({ comment, ...row }, index) => {
    if (names.size === names.add(row.name).size)
      throw new TestError('this row is there twice', ['table', index]);
    try {
      // A cell may hold a number where a name is due, or a short form.
      const filled = test.table ? resolveTest(withoutComments(row)) : row;
      validateTest(filled);
      const compiled = compileTest({ ...filled, comment });
      return {
        name: row.name,
        file,
        text: compiled.map(({ line }) => `${jsonAsWritten(line)}\n`).join(''),
        test: { file, name: test.name, lines: compiled.map(({ path }) => lineOf(path)) },
      };
    } catch (error) {
      if (!(error instanceof TestError) || !test.table) throw error;
      throw new TestError(`${error.message} (in row ${index + 1} of the table)`, error.path);
    }
  });
}

const withoutComments = (test: Test): Json =>
  ({
    ...test,
    steps: test.steps.map((step) =>
      Object.fromEntries(Object.entries(step).filter(([key]) => key !== 'comment')),
    ),
  }) as unknown as Json;

const tidy = (comments: (string | null | undefined)[]): string | undefined =>
  comments
    .flatMap((comment) => comment?.split('\n') ?? [])
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('yaml-language-server:'))
    .join('\n') || undefined;

/** The comment above the first item of a list is the list's, to YAML. */
function withComments(test: Test, node: Node | undefined, document?: Document): Test {
  const before = (document?.contents?.commentBefore ?? node?.commentBefore ?? '').split(/\n\n/);
  // One that a blank line sets apart is about the file.
  const above = before.at(-1)?.endsWith('\n') ? undefined : tidy(before.slice(-1));
  const list: unknown = isMap(node) ? node.get('steps', true) : undefined;
  const steps = test.steps.map((step, index) => {
    const item: unknown = isSeq(list) ? list.items[index] : undefined;
    const found = [index === 0 && isSeq(list) ? list.commentBefore : ''];
    if (isNode(item)) visit(item, { Node: (_, part) => void found.push(part.commentBefore, part.comment) });
    const comment = tidy(found);
    return comment === undefined ? step : { ...step, comment };
  });
  return { ...test, ...(above !== undefined && { comment: above }), steps };
}
