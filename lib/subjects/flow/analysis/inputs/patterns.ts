// Texts for a regular expression. They are guesses, which a run then tries.
import RandExp from 'randexp';
import { attempt } from '../terms/term';
import { constant, either, type Value } from './values';

const MAX_REPEATS = 1000;
/** In a set as wide as `.` or `\w`, this many before the last character is a letter. The first may be a space. */
const WIDE_SET = { size: 60, letter: 25 };

/** A short text, with the first of each choice. Empty if there is none to be had. */
export function textMatching(pattern: string): string {
  const repeats = [...pattern.matchAll(/(\d+),?\}/g)].reduce(
    (all, [, count]) => all * (Number(count) || 1),
    1,
  );
  if (repeats > MAX_REPEATS) return '';
  return attempt(() => {
    const writer = new RandExp(pattern);
    writer.max = 0;
    writer.randInt = (least, most) => (most - least > WIDE_SET.size ? most - WIDE_SET.letter : least);
    return writer.gen();
  }, '');
}

/** A text that may match, and the words of the pattern, each of which may be enough. */
export function wordsOf(pattern: string): Value {
  const words =
    pattern
      .replace(/\\\//g, '/')
      .replace(/\\.|\[.*?\]|\{.*?\}/g, '|')
      .match(/[\p{L}\d_ /-]+/gu) ?? [];
  return either(...[textMatching(pattern), ...words].filter(Boolean).map(constant));
}
