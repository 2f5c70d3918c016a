// A draft is query text in which `⟦whole¦simpler¦simpler⟧` records how a part may be shrunk.

export const shrinkable = (whole: string, ...simpler: string[]): string =>
  `⟦${[whole, ...simpler].join('¦')}⟧`;
export const optional = (text: string): string => shrinkable(text, '');

/** Any item but the last may go. */
export const list = (items: string[], separator = ', '): string =>
  items.map((item, index) => (index < items.length - 1 ? optional(item + separator) : item)).join('');

export function render(draft: string): string {
  const shorter = draft.replace(/⟦([^⟦⟧¦]*)[^⟦⟧]*⟧/g, '$1');
  return shorter === draft ? draft : render(shorter);
}

/** The drafts that each choice for the first part gives, the whole one first. Empty if no part is left to choose. */
export function choicesAtFirstPart(draft: string): string[] {
  const start = draft.indexOf('⟦');
  if (start < 0) return [];
  const choices: string[] = [];
  for (let [at, from, depth] = [start + 1, start + 1, 0]; ; at++) {
    const mark = draft[at];
    if (depth === 0 && (mark === '¦' || mark === '⟧')) {
      choices.push(draft.slice(from, at));
      from = at + 1;
      if (mark === '⟧') return choices.map((choice) => draft.slice(0, start) + choice + draft.slice(from));
    }
    if (mark === '⟦') depth++;
    if (mark === '⟧') depth--;
  }
}
