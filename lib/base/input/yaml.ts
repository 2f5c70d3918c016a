import { isMap, isNode, isScalar, LineCounter, parseDocument, visit, type Document } from 'yaml';
import type { Source } from './files';
import { InputError, messageOf, type Place } from './input-error';
import type { JsonPath } from './json';
import { exactNumber, holdsLargeNumber } from './long-integer';

export interface YamlFile {
  value: unknown;
  document: Document;
  /** Where the entry at `path`, or else its nearest ancestor, stands. */
  placeOf: (path: JsonPath) => Place;
}

export interface YamlOptions {
  /** An integer past 2^53 keeps its digits, as a `LongInteger`. */
  exact?: boolean;
  maxAliasCount?: number;
  /** May check and change the document before its value is taken. */
  revise?: (document: Document, placeAt: (offset: number) => Place) => void;
}

/** Reads YAML, and so JSON too. */
export function parseYaml(
  { name, text }: Source,
  { exact, maxAliasCount, revise }: YamlOptions = {},
): YamlFile {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true });
  const placeAt = (offset: number): Place => {
    const { line, col } = lineCounter.linePos(offset);
    return { file: name, line, column: col };
  };
  const hardSpace = hardSpaceIn(document, text);
  if (hardSpace !== undefined)
    throw new InputError(
      'this is a non-breaking space, as pasted text may have; type a plain one',
      placeAt(hardSpace),
    );
  const [first] = document.errors;
  if (first) throw new InputError(`not valid YAML: ${first.message}`, placeAt(first.pos[0]));

  const placeOf = (path: JsonPath): Place => {
    if (path.length === 0) return placeAt(0);
    const parent = document.getIn(path.slice(0, -1), true);
    const entry = isMap(parent)
      ? parent.items.find(({ key }) => isScalar(key) && String(key.value) === String(path.at(-1)))?.key
      : document.getIn(path, true);
    return isNode(entry) && entry.range ? placeAt(entry.range[0]) : placeOf(path.slice(0, -1));
  };
  visit(document, {
    Scalar(role, scalar) {
      if (!holdsLargeNumber(scalar.value) || scalar.source === undefined) return;
      const number = exactNumber(scalar.source);
      if (typeof number === 'number') return;
      if (role === 'key') scalar.value = scalar.source;
      else if (exact) scalar.value = number;
    },
  });
  revise?.(document, placeAt);
  try {
    return { value: document.toJS({ maxAliasCount }), document, placeOf };
  } catch (error) {
    throw new InputError(`not valid YAML: ${messageOf(error)}`, { file: name });
  }
}

/** YAML takes one for a letter, so as an indent or after a key it changes the meaning unseen. Within a value it is text. */
function hardSpaceIn(document: Document, text: string): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Scalar(role, { type, range }) {
      if (type !== 'PLAIN' || !range) return undefined;
      const written = text.slice(range[0], range[1]);
      const misread = role === 'key' || role === null ? /^ *-?\u00a0|:\u00a0/m : /^ *-?\u00a0|^\S+:\u00a0/m;
      const match = misread.exec(written);
      if (!match) return undefined;
      offset = range[0] + match.index + match[0].length - 1;
      return visit.BREAK;
    },
  });
  return offset;
}
