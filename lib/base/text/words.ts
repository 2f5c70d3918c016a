/** The noun in the form that suits the count. */
export const nounFor = (count: number, one: string, many = `${one}s`): string => (count === 1 ? one : many);

/** `1 mutant`, `1200 mutants`. */
export const plural = (count: number, one: string, many?: string): string =>
  `${count} ${nounFor(count, one, many)}`;

/** `1,200`, whatever the machine's language. */
export const withCommas = (count: number): string => count.toLocaleString('en');

/** `1 row`, `1,200 rows`. */
export const counted = (count: number, one: string, many?: string): string =>
  `${withCommas(count)} ${nounFor(count, one, many)}`;

/** `a, b or c`. */
export const eitherOf = (words: string[]): string =>
  [words.slice(0, -1).join(', '), words.at(-1)].filter(Boolean).join(' or ');

/** `a, b and 3 more`. */
export const someOf = (words: string[], most: number): string =>
  words.slice(0, most).join(', ') + (words.length > most ? ` and ${words.length - most} more` : '');

/** The runs of letters in a text. */
export const wordsIn = (text: string): string[] => text.match(/\p{L}+/gu) ?? [];
