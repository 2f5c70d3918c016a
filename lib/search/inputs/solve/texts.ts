// Values that a run cut out of a part's text, or made by putting the part into a longer text.
import type { Json } from '../../../base/input/json';
import { numberIn, unfolded } from '../fields';
import { byteViews, HEX } from './bytes';
import { asText, LIKENESS, type Relation, type Writer } from './relation';

const SEPARATORS = [',', ';', '/', ' ', '\n', ':', '|', '\t', '_', '-', '=', '.', '#', '&'];
const MOST_PLACES = 3;

/** The ways of cutting a text into pieces. */
export function splits(text: string): [separator: string, pieces: string[]][] {
  return SEPARATORS.filter((each) => text.includes(each)).map((each) => [each, text.split(each)]);
}

/** Writers for the first few places at which `held` has `sought`. */
function replacing(held: string, sought: string, spelled: (value: Json) => string): Writer[] {
  const [lower, writers] = [held.toLowerCase(), [] as Writer[]];
  for (let from = 0; sought !== '' && writers.length < MOST_PLACES;) {
    const at = lower.indexOf(sought, from);
    if (at < 0) break;
    writers.push((value) => held.slice(0, at) + spelled(value) + held.slice(at + sought.length));
    from = at + sought.length;
  }
  return writers;
}

export function textRelations(held: string, actual: string | number): Relation[] {
  const sought = String(actual).toLowerCase();
  // The pattern that found a number may insist on its point.
  const spelled = (value: Json): string =>
    /^-?\d+\.\d+$/.test(sought) && Number.isInteger(numberIn(value)) ? `${asText(value)}.0` : asText(value);
  const isIt = (piece: string): boolean =>
    piece.trim().toLowerCase() === sought ||
    (typeof actual === 'number' && numberIn(piece.trim()) === actual);
  for (const [separator, pieces] of splits(held)) {
    const at = pieces.findIndex(isIt);
    if (at >= 0) return [[LIKENESS.piece, (value) => pieces.with(at, spelled(value)).join(separator)]];
  }
  const likeness = sought.length > 1 ? LIKENESS.inside : LIKENESS.counted;
  const digits =
    typeof actual === 'number' && actual > 9 && Number.isInteger(actual) ? actual.toString(16) : '';
  const inHex = (value: Json): string => Math.round(Number(value)).toString(16).padStart(digits.length, '0');
  return [...replacing(held, sought, spelled), ...replacing(held, digits, inHex)].map((write) => [
    likeness,
    write,
  ]);
}

/** The run has written the part's bytes as text, or as hex digits, and may have cut that. */
export function spelledRelations(held: Json, actual: string): Relation[] {
  return byteViews(held).flatMap(({ bytes, holding }) =>
    (['utf8', 'hex'] as const).flatMap((spelling) => {
      const text = bytes.toString(spelling);
      if (text === held || (text !== actual && actual.length < 2)) return [];
      const found: Relation[] =
        text === actual ? [[LIKENESS.respelled, asText]] : textRelations(text, actual);
      return found.map(([likeness, write]): Relation => [
        likeness,
        (value) => holding(Buffer.from(write(value) as string, spelling)),
      ]);
    }),
  );
}

/** The part is a word of the run's text. The other words may be parts too, so it takes only its own share. */
export function wordRelations(held: Json, actual: string): Relation[] {
  const word = typeof held === 'string' || typeof held === 'number' ? String(held) : '';
  return splits(actual).flatMap(([separator, words]): Relation[] => {
    const at = word === '' ? -1 : words.indexOf(word);
    return at < 0 ? [] : [[LIKENESS.piece, (value) => asText(value).split(separator)[at]]];
  });
}

const LETTERS = [...'123456789abcdefghijklmnopqrstuvwxyz'];
/** Its pairs of digits are all different, and none is a 0. It is valid base64 too. */
const HEX_DIGITS = LETTERS.slice(0, 4)
  .flatMap((high) => LETTERS.slice(4, 15).map((low) => high + low))
  .join('');

/** Longer texts that begin like the part where they can. Whatever a run cuts out of one shows where it was cut. */
export function lengthened(held: Json): string[] {
  if (typeof held !== 'string' || unfolded(held) !== held || held.length >= LETTERS.length) return [];
  const unused = LETTERS.filter((letter) => !held.toLowerCase().includes(letter));
  const start = HEX.test(held) ? held : '';
  return [held + unused.join(''), start + HEX_DIGITS.slice(start.length)];
}

/** For a text such as `mode=auto&level=3`: the same with one more name and value. */
export function withPair(held: Json, name: string, value: Json): string | undefined {
  const [, sign, separator] = (typeof held === 'string' && /^\w+([=:])[^&;,\s]*([&;,\s])/.exec(held)) || [];
  return sign && separator && `${asText(held)}${separator}${name}${sign}${asText(value)}`;
}
