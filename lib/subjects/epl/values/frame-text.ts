// A frame in generated code. If a function only ever names its slots, each is a variable, and no array is made.

/** JSON text escapes it, so no name of a user's can hold it. */
const MARK = '\u0001';

const either = (asVariables: string, asArray: string): string => ['', asVariables, asArray, ''].join(MARK);

export const slotText = (slot: number): string => either(`f${slot}`, `f[${slot}]`);

/** What goes around and between the first values of so many slots. */
export function declarationParts(length: number): string[] {
  const between = Array.from({ length }, (_, slot) =>
    slot === 0 ? either('let f0 = ', 'const f = [') : either(`, f${slot} = `, ', '),
  );
  return length === 0 ? [either('', 'const f = [];')] : [...between, either(';', '];')];
}

export function withFrameSettled(parameters: string, statements: string): string {
  const pieces = statements.split(MARK);
  if (pieces.length === 1) return statements;
  const without = (dropped: 1 | 2): string => pieces.filter((_, index) => index % 3 !== dropped).join('');
  const asVariables = without(2);
  if (/\bf\b/.test(`${parameters} ${asVariables}`)) return without(1);
  // A slot past the end of a frame reads as undefined, as in an array.
  const slots = new Set(pieces.filter((piece, index) => index % 3 === 1 && piece.startsWith('f')));
  return slots.size === 0 ? asVariables : `let ${[...slots].join()}; { ${asVariables} }`;
}
