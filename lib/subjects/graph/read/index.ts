import type { Source } from '../../../base/input/files';
import { InputError, type Place } from '../../../base/input/input-error';
import { parseJson, placeInJson, type JsonPath } from '../../../base/input/json';
import type { Model } from '../model';
import { draftOfDiagrams, type Diagram } from './diagrams';
import { toModel, type Draft } from './draft';
import { readEsgJson } from './esg-json';
import { jsonFormatOf, withoutHeader } from './format';
import { readGraphMl } from './graphml';
import { readGraphWalker } from './graphwalker';
import { readMxe } from './mxe';
import { readXml } from './xml';
import { readXState } from './xstate';

const READERS = { esg: readEsgJson, graphwalker: readGraphWalker, xstate: readXState };

/**
 * Reads a model in any of the formats, and checks that it is deterministic and useful. GraphWalker's may lie in
 * several files, which shared vertices join.
 */
export function readModel(source: Source, ...others: Source[]): { model: Model; warnings: string[] } {
  const warnings: string[] = [];
  const warn = (warning: string): void => void warnings.push(warning);
  const first = contentOf(source, warn);
  if (!Array.isArray(first) && others.length === 0) return { model: toModel(first, warn), warnings };
  const diagrams = [first, ...others.map((other) => contentOf(other, warn))].flatMap((content) => {
    if (Array.isArray(content)) return content;
    throw new InputError(
      "only GraphWalker's models can be joined; name this file by itself",
      content.initial.locate(),
    );
  });
  return { model: toModel(draftOfDiagrams(diagrams, warn), warn), warnings };
}

function contentOf(written: Source, warn: (warning: string) => void): Draft | Diagram[] {
  if (/^\s*</.test(written.text) || /\.(mxe|graphml)$/i.test(written.name)) {
    const { root, at } = readXml(written);
    if (root.name === 'mxGraphModel') return readMxe(root, at);
    if (root.name === 'graphml') return [readGraphMl(root, at, written.name)];
    throw new InputError(
      `a model in XML starts with <graphml> or <mxGraphModel>, not <${root.name}>`,
      at(root)(),
    );
  }
  const source = withoutHeader(written);
  const value = parseJson(source.text, source.name);
  const placeOf = (path: JsonPath): Place => placeInJson(source, path);
  const format = jsonFormatOf(value);
  if (format) return READERS[format](value, placeOf, warn);
  const forms = '"arcs" (an event sequence graph), "states" (XState) or "models" (GraphWalker)';
  throw new InputError(`this is not a model, which is an object with ${forms}`, placeOf([]));
}
