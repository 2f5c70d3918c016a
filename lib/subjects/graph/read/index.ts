import type { Source } from '../../../base/input/files';
import { InputError, type Place } from '../../../base/input/input-error';
import { parseJson, placeInJson, type JsonPath } from '../../../base/input/json';
import type { Model } from '../model';
import { toModel, type Draft } from './draft';
import { readEsgJson } from './esg-json';
import { jsonFormatOf } from './format';
import { readGraphWalker } from './graphwalker';
import { readMxe } from './mxe';
import { readXState } from './xstate';

const READERS = { esg: readEsgJson, graphwalker: readGraphWalker, xstate: readXState };

/** Reads a model in any of the four formats, and checks that it is deterministic and useful. */
export function readModel(source: Source): { model: Model; warnings: string[] } {
  const warnings: string[] = [];
  return { model: toModel(draftOf(source, (warning) => warnings.push(warning))), warnings };
}

function draftOf(source: Source, warn: (warning: string) => void): Draft {
  if (/^\s*</.test(source.text) || /\.mxe$/i.test(source.name)) return readMxe(source);
  const value = parseJson(source.text, source.name);
  const placeOf = (path: JsonPath): Place => placeInJson(source, path);
  const format = jsonFormatOf(value);
  if (format) return READERS[format](value, placeOf, warn);
  const forms = '"arcs" (an event sequence graph), "states" (XState) or "models" (GraphWalker)';
  throw new InputError(`this is not a model, which is an object with ${forms}`, placeOf([]));
}
