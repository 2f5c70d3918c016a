/** Offsets in a text, from the first character to just past the last. */
export interface Span {
  start: number;
  end: number;
}

/** The characters from `start` up to `end` become `replacement`. */
export type Splice = { start: number; end: number; replacement: string };

export function spliced(text: string, { start, end, replacement }: Splice): string {
  return text.slice(0, start) + replacement + text.slice(end);
}

const LONGEST_SNIPPET = 60;
const CONTEXT = 36;

/** Users' text on one line, with its middle left out if it is long. */
export function shorten(text: string, longest = LONGEST_SNIPPET): string {
  const ends = text.length > 8 * longest ? text.slice(0, 4 * longest) + text.slice(-4 * longest) : text;
  const characters = [...ends.replace(/\s+/g, ' ').trim()];
  if (characters.length <= longest) return characters.join('');
  const tail = Math.floor(longest / 4);
  return `${characters.slice(0, longest - tail - 1).join('')}…${characters.slice(-tail).join('')}`;
}

/** Backticks mark code in a description, so none may stand inside. */
const asCode = (text: string): string => `\`${text.replace(/\s+/g, ' ').trim().replaceAll('`', "'")}\``;

export const quote = (text: string): string => asCode(shorten(text));

/** "`before` became `after`", showing the edit with what surrounds it between `from` and `to`. */
export function describeSplice(text: string, edit: Splice, from = 0, to = text.length): string {
  const { start, end, replacement } = edit;
  const lead = start - from > CONTEXT ? `…${text.slice(start - CONTEXT, start)}` : text.slice(from, start);
  const trail = to - end > CONTEXT ? `${text.slice(end, end + CONTEXT)}…` : text.slice(end, to);
  const show = (middle: string): string =>
    asCode(
      (lead + (middle.length > LONGEST_SNIPPET ? shorten(middle) : middle) + trail).replace(/\p{Cs}/gu, ''),
    );
  return `${show(text.slice(start, end))} became ${show(replacement)}`;
}
