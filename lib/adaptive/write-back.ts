// Step 6 of Veritas: the learnt bounds go into the text of the tests. All else stays as typed, so that a diff is short.
import { isDeepStrictEqual } from 'node:util';
import { isMap, isNode, isScalar, type YAMLMap } from 'yaml';
import type { Source } from '../base/input/files';
import { spliced, type Splice } from '../base/text/splice';
import { testIn, type AdaptiveTest, type Bounds } from './adaptive-test';
import { LEVELS, outlineOf, readTests, TEST_FIELDS } from './read';
import type { Entry } from './read/entry';
import { truthIn } from './reading';
import type { Veritas } from './veritas';

export interface WrittenBack {
  text: string;
  /** The names of the tests whose bounds have moved. */
  changed: string[];
}

type Fields = Partial<Record<(typeof TEST_FIELDS)[number], Entry>>;
type Levels = Record<string, number | boolean>;

/** `source` is the text that the tests were read from. */
export function writeBack(source: Source, veritas: Veritas): WrittenBack {
  const { entries, document } = outlineOf(source);
  const wanted = veritas.set.tests.map((test) => boundsByContext(test, veritas));
  const changed: string[] = [];
  const splices = veritas.set.tests.flatMap((test, index) => {
    const [[, entry], bounds] = [entries[index] as [unknown, Entry], wanted[index] as Map<string, Bounds>];
    if (hasWritten(test, bounds)) return [];
    changed.push(test.name);
    const map = document.getIn(entry.path, true);
    const fields = entry.fields(TEST_FIELDS);
    return isMap(map) ? splicesFor(source.text, map, fields, valuesFor(test, fields, bounds)) : [];
  });
  const text = splices.sort((one, other) => other.start - one.start).reduce(spliced, source.text);
  const wrong = readTests({ ...source, text }).tests.findIndex(
    (test, index) => !hasWritten(test, wanted[index] as Map<string, Bounds>),
  );
  entries[wrong]?.[1].fail(
    'this test shares its numbers by a YAML anchor, so its bounds cannot be written; give it its own',
  );
  return { text, changed };
}

/** With the contexts that only the file knows. A test with no context has one, whose name is empty. */
function boundsByContext(test: AdaptiveTest, veritas: Veritas): Map<string, Bounds> {
  const all = new Map([...(test.inContexts ?? [])].map(([context, { written }]) => [context, written]));
  if (test.context.length === 0) all.set('', test.written);
  for (const { context, bounds } of veritas.boundsOf(test))
    if (!isSame(bounds, testIn(test, context).written)) all.set(context, bounds);
  return all;
}

const isSame = (one: Bounds, other: Bounds): boolean => LEVELS.every((level) => one[level] === other[level]);

const hasWritten = (test: AdaptiveTest, bounds: Map<string, Bounds>): boolean =>
  [...bounds].every(([context, own]) => isSame(own, testIn(test, context).written));

function levelsOf({ exact, open, written }: AdaptiveTest, fields: Fields, bounds: Bounds): Levels {
  const isTruth = truthIn(fields.expected?.value) !== undefined && [0, 1].includes(bounds.expected);
  // The bounds of an exact test say where its value may go, unless they are that value.
  const isGiven = (level: 'lower' | 'upper'): boolean =>
    exact
      ? fields.lower?.number() === written.lower && fields.upper?.number() === written.upper
      : level !== open;
  const levels = LEVELS.filter((level) => level === 'expected' || isGiven(level));
  return Object.fromEntries(
    levels.map((level) => [level, exact && isTruth ? bounds[level] === 1 : bounds[level]]),
  );
}

function valuesFor(
  test: AdaptiveTest,
  fields: Fields,
  bounds: Map<string, Bounds>,
): Record<string, Levels[string] | [string, Levels][]> {
  const levels = [...bounds].map(([context, own]): [string, Levels] => [
    context,
    levelsOf({ ...test, open: testIn(test, context).open }, fields, own),
  ]);
  // Its default follows the written width, so it would grow with each round.
  const isWidthFree = !test.exact && !test.open && !fields.maxWidth;
  return {
    ...(test.context.length > 0 ? { contexts: levels } : levels[0]?.[1]),
    ...(isWidthFree && { maxWidth: Number(test.maxWidth.toPrecision(12)) }),
  };
}

function splicesFor(
  text: string,
  map: YAMLMap,
  fields: Fields,
  values: ReturnType<typeof valuesFor>,
): Splice[] {
  const pairOf = (name: string): (typeof map.items)[number] | undefined => {
    const written = fields[name as keyof Fields]?.path.at(-1) ?? name;
    return map.items.find(({ key }) => isScalar(key) && key.value === written);
  };
  const startOf = (node: unknown): number => (isNode(node) ? (node.range?.[0] ?? 0) : 0);
  const endOf = (node: unknown): number => text.slice(0, isNode(node) ? node.range?.[1] : 0).trimEnd().length;
  const first = startOf(map.items[0]?.key);
  const isJson = text[first] === '"';
  const before = text.slice(text.lastIndexOf('\n', first) + 1, first);
  const lineBreak = (text.includes('\r\n') ? '\r\n' : '\n') + before.replace(/\S/g, ' ');
  const isOneLine = map.flow === true && before.trim() !== '';
  const keyOf = (name: string): string => (isJson ? `"${name}"` : name);

  function print(value: (typeof values)[string]): string {
    if (!Array.isArray(value)) return ` ${value}`;
    const lines = value.map(([context, levels]) => {
      const parts = Object.entries(levels).map(([name, level]) => `${keyOf(name)}: ${level}`);
      return `${lineBreak}  ${JSON.stringify(context)}: { ${parts.join(', ')} }`;
    });
    return map.flow ? ` {${lines.join(',')} }` : lines.join('');
  }

  const splices: Splice[] = [];
  let added = '';
  for (const [name, value] of Object.entries(values)) {
    const pair = pairOf(name);
    if (!pair) added += `${map.flow ? ',' : ''}${isOneLine ? ' ' : lineBreak}${keyOf(name)}:${print(value)}`;
    else if (!isDeepStrictEqual(fields[name as keyof Fields]?.value, value))
      splices.push({
        start: text.indexOf(':', endOf(pair.key)) + 1,
        end: endOf(pair.value),
        replacement: print(value),
      });
  }
  const last = endOf(map.items.at(-1)?.value);
  // After any comment on the test's last line.
  const end = map.flow ? last : last + text.slice(last).search(/\r?\n|$/);
  return added ? [...splices, { start: end, end, replacement: added }] : splices;
}
