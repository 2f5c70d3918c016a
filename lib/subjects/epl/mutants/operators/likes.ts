import { variants, type Operator } from './operator';

const WILDCARDS = ['%', '_'];
const isWildcard = (piece = ''): boolean => WILDCARDS.includes(piece);

/** `change` gets a pattern as its characters, where an escaped one is a single piece, and gives other patterns. */
function changing(change: (pieces: string[]) => string[][]): Operator {
  return function* ({ terms }, text) {
    for (const { node } of terms) {
      if (node.kind !== 'like') continue;
      const { pattern, escape } = node;
      if (pattern.kind !== 'literal' || pattern.type !== 'string') continue;
      const escapeCharacter = escape?.kind === 'literal' ? escape.value : '\\';
      const pieces: string[] = [];
      for (const character of pattern.value)
        pieces.push(pieces.at(-1) === escapeCharacter ? pieces.pop() + character : character);
      const quote = text.of(pattern).charAt(0);
      const quoted = (changed: string[]): string =>
        quote + changed.join('').replaceAll('\\', '\\\\').replaceAll(quote, `\\${quote}`) + quote;
      yield* variants(pattern, pattern, change(pieces).map(quoted));
    }
  };
}

export const RLM = changing((pieces) =>
  pieces.flatMap((piece, index) =>
    isWildcard(piece) ? [pieces.with(index, piece === '%' ? '_' : '%')] : [],
  ),
);

export const RLA = changing((pieces) => {
  const beside = (piece: string | undefined): string[] => (piece === '%' ? ['_'] : WILDCARDS);
  return [
    ...beside(pieces[0]).map((wildcard) => [wildcard, ...pieces]),
    ...(pieces.length === 0 ? [] : beside(pieces.at(-1)).map((wildcard) => [...pieces, wildcard])),
  ];
});

export const RAW = changing((pieces) => (isWildcard(pieces[0]) ? [pieces.slice(1)] : []));
export const RBW = changing((pieces) => (isWildcard(pieces.at(-1)) ? [pieces.slice(0, -1)] : []));
