// What JavaScript, JSONata and settings have in common.

/** The text that stands in for another. It is chosen to read well in a description. */
export const OTHER_TEXT = 'something else';

/** Each ordering moves its boundary, and is negated. */
export const ORDERINGS: [string, string[]][] = [
  ['<', ['<=', '>=']],
  ['<=', ['<', '>']],
  ['>', ['>=', '<=']],
  ['>=', ['>', '<']],
];

export const ARITHMETIC: [string, string[]][] = [
  ['+', ['-']],
  ['-', ['+']],
  ['*', ['/']],
  ['/', ['*']],
  ['%', ['*']],
];

/** Table entries by which each of a pair becomes the other. */
export function opposites(...pairs: [string, string][]): [string, string[]][] {
  return pairs.flatMap(([one, other]): [string, string[]][] => [
    [one, [other]],
    [other, [one]],
  ]);
}
