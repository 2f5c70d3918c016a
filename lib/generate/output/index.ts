import { chunked } from '../../base/text/chunks';
import { plainJson } from '../../base/input/long-integer';
import type { Generation } from '../generation';
import { csvText } from './csv';
import type { Format } from './formats';
import { jsonText } from './json';
import { scenarioLines, type Timing } from './scenario';
import { xmlText } from './xml';

const WRITERS: Record<Format, (generation: Generation, timing: Timing) => Iterable<string>> = {
  json: jsonText,
  csv: csvText,
  xml: xmlText,
  *scenario(generation, timing) {
    for (const line of scenarioLines(generation, timing)) yield `${plainJson(line)}\n`;
  },
};

/** The events as text, in pieces of a size that suits a stream. */
export function generatedText(
  generation: Generation,
  format: Format,
  timing: Timing = {},
): Generator<string> {
  return chunked(WRITERS[format](generation, timing));
}
