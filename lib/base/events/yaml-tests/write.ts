// Writes tests, and changes one test of a file without touching the text around it.
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { Document, isCollection, isMap, isPair, isScalar, isSeq, visit, type Node, type YAMLMap } from 'yaml';
import { onFile, readSource, replaceFile, type Source } from '../../input/files';
import { InputError } from '../../input/input-error';
import { LongInteger, plainJson } from '../../input/long-integer';
import { parseDocument, testNodes } from './document';
import { partsOf, SCENE_VERBS, type Step, type Test } from './model';
import { readTests } from './read';

/** A value whose JSON is longer stands on several lines. */
const LONGEST_INLINE = 100;

export function formatTest({ name, comment, exact, allowErrors, given, steps, table }: Test): string {
  const isScene = (key: string): boolean => (SCENE_VERBS as readonly string[]).includes(key);
  const scene = Object.entries(given ?? {})
    .filter(([key, value]) => value !== undefined && !(isScene(key) && (value as unknown[]).length === 0))
    .map(([key, value]): [string, unknown] => [
      key,
      isScene(key) && Array.isArray(value) && value.length === 1 ? value[0] : value,
    ]);
  const written = {
    ...{ name, exact: exact || undefined, allowErrors: allowErrors || undefined },
    given: scene.length > 0 ? Object.fromEntries(scene) : undefined,
    steps: steps.map(shortForm),
    table,
  };
  const document = new Document(
    [written],
    (_, value: unknown) => (value instanceof LongInteger ? BigInt(value.$bigint) : value),
    { aliasDuplicateObjects: false },
  );
  const test = document.get(0) as YAMLMap<Node, Node>;
  for (const { key, value } of test.items) {
    if (String(key) === 'allowErrors') inline(value);
    else if (isCollection(value)) for (const item of value.items) inlineParts(item, String(key) === 'steps');
  }
  const items = (test.get('steps') as unknown as { items: Node[] }).items;
  steps.forEach((step, index) => annotate(items[index] as Node, step.comment));
  visit(document, {
    Scalar(_, scalar) {
      // Plainly written, these would be read as something else. A text of several lines must fit between braces.
      if (typeof scalar.value === 'string' && /^<<$|[\n\u00a0]/.test(scalar.value))
        scalar.type = 'QUOTE_DOUBLE';
    },
  });
  const heading = comment ? `${comment.replace(/\r\n?/g, '\n').replace(/^/gm, '# ')}\n` : '';
  return heading + document.toString({ lineWidth: 0, doubleQuotedMinMultiLineLength: Infinity });
}

function shortForm(step: Step): unknown {
  const { verb, body } = partsOf(step);
  if (verb === 'restart') return verb;
  return { [verb]: verb === 'silence' && body.silent !== false ? body.node : body };
}

function inlineParts(item: unknown, isStep: boolean): void {
  if (isStep && isMap(item)) for (const { value } of item.items) inline(value);
  else inline(isPair(item) ? item.value : item);
}

function inline(node: unknown): void {
  if (!isCollection(node)) return;
  const json = JSON.stringify(node.toJSON(), (_, part: unknown) =>
    typeof part === 'bigint' ? String(part) : part,
  );
  const isFlat = node.items.every((item) => isScalar(isPair(item) ? item.value : item));
  node.flow = json.length <= (isFlat ? 2 : 1) * LONGEST_INLINE || (isSeq(node) && isFlat);
  if (!node.flow) for (const item of node.items) inlineParts(item, false);
}

function annotate(step: Node, comment: string | undefined): void {
  if (!comment) return;
  const text = comment.replace(/\r\n?/g, '\n').replace(/^/gm, ' ');
  const body = isMap(step) ? (step.items[0]?.value as Node) : step;
  if (!text.includes('\n') && (!isCollection(body) || body.flow)) body.comment = text;
  else step.commentBefore = text;
}

export function withTests(source: Source, tests: Test[], replacing?: string): string {
  const before = readTests(source).map(({ test }) => test);
  const index = before.findIndex(({ name }) => name === replacing);
  const place = { file: source.name };
  if (replacing !== undefined && index === -1) throw new InputError(`there is no test "${replacing}"`, place);
  const taken = tests.find(({ name }) => name !== replacing && before.some((test) => test.name === name));
  if (taken) throw new InputError(`there is a test "${taken.name}" already`, place);
  const added = tests.map(formatTest).join('\n');
  // Alone, so that a fault of the new tests is not laid on a line of the file.
  readTests({ name: tests[0]?.name ?? '', text: added });

  const { document } = parseDocument(source);
  const { contents } = document;
  if (before.length > 0 && (!isSeq(contents) || contents.flow))
    throw new InputError('to change this file, start each of its tests with "- name:"', place);
  const { text } = source;
  const nodes = testNodes(document);
  const indent = /^ */.exec(text.slice(nodes[0] ? dashLine(text, nodes[0]) : text.length))?.[0] ?? '';
  const block = added.replace(/^(?=.)/gm, indent).replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
  const changed = index === -1 ? appended(text, block) : replaced(text, nodes[index] as Node, block);

  const others = before.filter((_, at) => at !== index);
  if (!holds({ ...source, text: changed }, others))
    throw new InputError(
      'this would change other tests of the file, which share a part of this one; edit the file',
      place,
    );
  return changed;
}

function holds(source: Source, tests: Test[]): boolean {
  try {
    const found = new Map(readTests(source).map(({ test }) => [test.name, test]));
    const bare = (test?: Test): unknown => test && JSON.parse(plainJson({ ...test, comment: undefined }));
    return tests.every((test) => isDeepStrictEqual(bare(found.get(test.name)), bare(test)));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function appended(text: string, block: string): string {
  const end = text.includes('\r\n') ? '\r\n' : '\n';
  const kept = text.replace(/^\[\]\s*$/m, '');
  return kept.trim() === '' ? block : `${kept}${kept.endsWith('\n') ? '' : end}${end}${block}`;
}

const dashLine = (text: string, { range }: Node): number =>
  text.lastIndexOf('\n', text.lastIndexOf('-', range?.[0])) + 1;

/** A test's text begins with the comment right above it, and ends before the blank lines and comments that follow. */
function replaced(text: string, node: Node, block: string): string {
  const head = text.slice(0, dashLine(text, node)).split(/(?<=\n)/);
  while (/^\s*#(?! *yaml-language-server:)/.test(head.at(-1) ?? '')) head.pop();
  const [first = '', ...lines] = text.slice(dashLine(text, node)).split(/(?<=\n)/);
  const depth = (line: string): number => line.search(/\S/);
  const isIdle = (line: string): boolean => /^\s*(#|$)/.test(line);
  const next = lines.findIndex((line) => !isIdle(line) && depth(line) <= depth(first));
  const length = lines.slice(0, next === -1 ? undefined : next).findLastIndex((line) => !isIdle(line)) + 1;
  const tail = lines.slice(length).join('');
  if (block !== '') return head.join('') + block + tail;
  return tail.trim() === ''
    ? head.join('').replace(/(\r?\n)\s*$/, '$1')
    : head.join('') + tail.replace(/^\s*\n/, '');
}

const sourceOf = (file: string): Source =>
  fs.existsSync(file) ? readSource(file) : { name: file, text: '' };

export function saveTests(file: string, tests: Test[], replacing?: string): void {
  const text = withTests(sourceOf(file), tests, replacing);
  onFile(file, () => {
    if (text.trim() === '') return fs.rmSync(file, { force: true });
    fs.mkdirSync(path.dirname(file), { recursive: true });
    replaceFile(file, text);
  });
}

export function addTests(file: string, tests: Test[]): string[] {
  const content = (test: Test): string =>
    formatTest({
      ...test,
      name: '',
      comment: undefined,
      steps: test.steps.map((step) => ({ ...step, comment: undefined })),
    });
  const known = new Map(readTests(sourceOf(file)).map(({ test }) => [test.name, test]));
  const added: Test[] = [];
  const names = tests.map((test) => {
    for (let count = 1; ; count++) {
      const name = count === 1 ? test.name : `${test.name} (${count})`;
      const namesake = known.get(name);
      if (namesake && content(namesake) !== content(test)) continue;
      if (!namesake) added.push({ ...test, name });
      known.set(name, test);
      return name;
    }
  });
  if (added.length > 0) saveTests(file, added);
  return names;
}
