// Reads a file's YAML as its author meant it, where YAML alone would silently read something else.
import { isPair, isScalar, isSeq, visit, type Document, type Node, type Pair, type Scalar } from 'yaml';
import type { Source } from '../../input/files';
import { InputError, type Place } from '../../input/input-error';
import { MAX_NESTING, type Json } from '../../input/json';
import { LongInteger } from '../../input/long-integer';
import { parseYaml, type YamlFile } from '../../input/yaml';
import { toTagged } from '../tagged';

/** Many tests may share one `given`. */
const MOST_ALIASES = 10_000;

/** By the keys that lead there: names, and what travels as text. There `1.10` and `3e5` keep their spelling. */
const TEXT_PLACE = new RegExp(
  [
    '^name$',
    '^(given|steps)/(press|silence|expect|never|focus|debug)$',
    '^(given|steps)/\\w+/(name|node|channel|to|topic|of|tab|instance)$',
    '^steps/publish/(payload|each)$',
    '^(given|steps)/(env|states?|set)/[^/]+(/state)?$',
  ].join('|'),
);

export interface TestDocument extends YamlFile {
  value: Json;
}

export function parseDocument(source: Source): TestDocument {
  const yaml = parseYaml(source, {
    exact: true,
    maxAliasCount: MOST_ALIASES,
    revise: (document, placeAt) => revise(document, source.text, placeAt),
  });
  const toJson = (value: unknown, depth: number): Json => {
    if (depth > MAX_NESTING - 10)
      throw new InputError('a value nests too deeply, or an alias holds itself', { file: source.name });
    if (value instanceof LongInteger) return value as unknown as Json;
    if (Array.isArray(value)) return value.map((item) => toJson(item, depth + 1));
    if (!value || Object.getPrototypeOf(value) !== Object.prototype) return toTagged(value);
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, toJson(child, depth + 1)]));
  };
  return { ...yaml, value: toJson(yaml.value, 0) };
}

function revise(document: Document, text: string, placeAt: (offset: number) => Place): void {
  visit(document, {
    Pair(_, pair) {
      const slip = slipIn(pair, text);
      if (slip) throw new InputError(slip, placeAt((pair.key as Node).range?.[0] ?? 0));
    },
    Scalar(role, scalar, ancestors) {
      const { value, source } = scalar;
      if (role === 'key' || !source || scalar.tag || String(value) === source) return;
      if (typeof value !== 'number' && typeof value !== 'boolean') return;
      const isCode = typeof value === 'number' ? /^0\d+$/.test(source) : !/^(true|false)$/i.test(source);
      const keys = ancestors.filter(isPair).map(({ key }) => String(key));
      if (isCode || TEXT_PLACE.test(keys.join('/'))) scalar.value = source;
    },
  });
}

function slipIn({ key, value }: Pair, text: string): string | undefined {
  if (!isScalar(key))
    return 'a value that starts with { or [ needs quotes here; a column of a table is written <column>';
  const written = key.source ?? '';
  if (value === null) {
    return written.includes(':')
      ? `"${written}" needs a space after its colon`
      : `"${written}" has no value. A comma ends a value here, so put quotes around a text that has one, and write 21.5 for 21,5`;
  }
  const isEmpty = isScalar(value) && value.value === null && !value.source;
  return isEmpty && /^\s*: +#\S/.test(text.slice(key.range?.[1], (value as Scalar).range?.[2]))
    ? `the value of "${written}" starts with #, which makes it a comment; put quotes around it`
    : undefined;
}

/** The nodes of the tests. A file may also hold one test with no dash before it. */
export function testNodes({ contents }: Document): Node[] {
  if (isSeq(contents)) return contents.items as Node[];
  return contents && !isScalar(contents) ? [contents] : [];
}
