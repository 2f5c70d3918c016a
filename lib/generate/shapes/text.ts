import { isDeepStrictEqual } from 'node:util';
import { below } from '../../base/random/draws';
import type { Json } from '../../base/input/json';
import { type Shape } from '../shape';
import { inCycle } from './numbers';

export const LETTERS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ';
export const DIGITS = '0123456789';

export function fixed(value: Json): Shape {
  return {
    size: JSON.stringify(value).length,
    draw: () => value,
    allows: (other) => isDeepStrictEqual(value, other),
    near: () => [value],
  };
}

export const isWrittenIn = (alphabet: string, text: string): boolean =>
  [...text].every((character) => alphabet.includes(character));

export function words(alphabet: string, shortest: number, longest = shortest): Shape {
  return {
    size: longest,
    draw({ random }) {
      const length = shortest === longest ? shortest : shortest + below(random, longest - shortest + 1);
      let text = '';
      while (text.length < length) text += alphabet.charAt(below(random, alphabet.length));
      return text;
    },
    allows: (value) =>
      typeof value === 'string' &&
      value.length >= shortest &&
      value.length <= longest &&
      isWrittenIn(alphabet, value),
  };
}

/** A word's number when words are counted as spreadsheet columns are: A, B, … Z, AA, AB. */
export function wordNumber(alphabet: string, word: string): bigint {
  const base = BigInt(alphabet.length);
  return [...word].reduce((sum, character) => sum * base + BigInt(alphabet.indexOf(character) + 1), 0n);
}

export function wordSequence(alphabet: string, begin: string, end: string, step: bigint): Shape {
  const base = BigInt(alphabet.length);
  const first = wordNumber(alphabet, begin);
  const length = (wordNumber(alphabet, end) - first) / step + 1n;
  const size = Math.max(begin.length, end.length);
  const shape: Shape = {
    size,
    draw(drawing) {
      let word = '';
      for (
        let left = first + inCycle(drawing.turn(shape), length) * step;
        left > 0n;
        left = (left - 1n) / base
      )
        word = alphabet.charAt(Number((left - 1n) % base)) + word;
      return word;
    },
    allows(value) {
      if (typeof value !== 'string' || value.length > size || !isWrittenIn(alphabet, value)) return false;
      const distance = wordNumber(alphabet, value) - first;
      return distance % step === 0n && distance / step >= 0n && distance / step < length;
    },
  };
  return shape;
}

/** The texts of several shapes, one after the other. */
export function joined(pieces: Shape[]): Shape {
  return {
    size: pieces.reduce((sum, piece) => sum + piece.size, 0),
    draw: (drawing) => pieces.reduce((text, piece) => text + String(drawing.take(piece)), ''),
    allows(value) {
      if (typeof value !== 'string') return false;
      let starts = new Set([0]);
      for (const piece of pieces) {
        const ends = new Set<number>();
        for (const start of starts) {
          for (let end = start; end <= Math.min(value.length, start + piece.size); end += 1)
            if (!ends.has(end) && piece.allows(value.slice(start, end))) ends.add(end);
        }
        starts = ends;
      }
      return starts.has(value.length);
    },
  };
}

/** Text as a number, wherever JSON could read it as one. */
export function unquoted(text: Shape): Shape {
  return {
    size: text.size,
    draw(drawing) {
      const drawn = String(drawing.take(text));
      return /^-?(0|[1-9]\d{0,14})(\.\d+)?$/.test(drawn) ? Number(drawn) + 0 : drawn;
    },
    allows(value) {
      if (typeof value !== 'number') return text.allows(value);
      // The text may have ended in zeros.
      const padded = Array.from({ length: Math.min(text.size, 21) }, (_, places) => value.toFixed(places));
      return padded.some((written) => Number(written) === value && text.allows(written));
    },
  };
}
