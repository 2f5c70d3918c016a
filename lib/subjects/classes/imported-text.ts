// A model with imports is one text: its own, and then a part for each imported file, with the lines where they were.
import type { Source } from '../../base/input/files';
import type { Place } from '../../base/input/input-error';
import { positionAt } from '../../base/text/position';

const HEADING = '\n-- Imported by Shakedown from ';

export const partFor = ({ name, text }: Source): string => `${HEADING}${name.replaceAll('\n', ' ')}\n${text}`;

/** Where the model's own text ends. */
export const ownLength = (text: string): number =>
  text.includes(HEADING) ? text.indexOf(HEADING) : text.length;

/** In the file that the offset came from. */
export function placeAt({ name, text }: Source, offset: number): Place & { line: number } {
  const heading = text.lastIndexOf(HEADING, offset - 1);
  if (heading === -1) return { file: name, ...positionAt(text, offset) };
  const start = text.indexOf('\n', heading + 1) + 1;
  return {
    file: text.slice(heading + HEADING.length, start - 1),
    ...positionAt(text.slice(start), offset - start),
  };
}
