import type { Random } from '../../base/random/seeded';
import type { Json } from '../../base/input/json';
import type { Comparison } from '../../kernel/subject/hints';
import { Drawing, type Shape } from '../shape';
import { meets, order } from './compare';

const SAMPLES = 8;
/** How far into a text a piece is tried. */
const MAX_OFFSET = 64;

/** Values of the shape that are worth trying against these comparisons. */
export function candidatesFor(shape: Shape, terms: Comparison[], random: Random): Json[] {
  const drawing = new Drawing(random, SAMPLES);
  const samples = Array.from({ length: SAMPLES }, () => drawing.next(shape));
  let guesses = terms.flatMap(({ value }) => [value, ...neighbours(value)]);
  let bases = samples.filter((sample) => typeof sample === 'string');
  for (const term of terms.filter(({ value }) => typeof value === 'string')) {
    const spliced = bases.flatMap((base) => splices(base, term)).filter((text) => shape.allows(text));
    guesses = guesses.concat(spliced);
    // The next piece goes into texts that have this one, so that one text can meet both.
    if (spliced.length > 0) bases = spliced.slice(0, SAMPLES);
  }
  const all = [
    ...terms.flatMap(({ value }) => shape.near?.(value) ?? []),
    ...guesses.filter((guess) => shape.allows(guess)),
    ...samples,
  ];
  return [...new Map(all.map((value) => [JSON.stringify(value), value])).values()];
}

function neighbours(value: Json): Json[] {
  if (typeof value === 'number')
    return [-1, -0.1, -0.01, 0, 0.01, 0.1, 1].flatMap((step) => [value + step, String(value + step)]);
  if (typeof value !== 'string' || value === '') return [];
  const last = value.charCodeAt(value.length - 1);
  return [-1, 1].map((step) => value.slice(0, -1) + String.fromCharCode(last + step));
}

function splices(base: string, { operator, value }: Comparison): string[] {
  const piece = String(value);
  const offsets = Array.from({ length: Math.min(base.length, MAX_OFFSET) + 1 }, (_, offset) => offset);
  if (operator === 'starts') return offsets.map((offset) => piece + base.slice(offset));
  if (operator === 'ends') return offsets.map((offset) => base.slice(0, base.length - offset) + piece);
  if (operator !== 'contains') return [];
  return offsets.map((offset) => base.slice(0, offset) + piece + base.slice(offset + piece.length));
}

/** The comparison's own value and the nearest on each side, or else a value for each way that it can go. */
export function boundariesOf(candidates: Json[], term: Comparison): Json[] {
  const nearest = (side: number): Json | undefined =>
    candidates
      .filter((value) => order(value, term.value) === side)
      .reduce<Json | undefined>(
        (best, value) => (best === undefined || order(best, value) === side ? value : best),
        undefined,
      );
  const isOrdered = !['contains', 'starts', 'ends'].includes(term.operator);
  const found = (isOrdered ? [0, -1, 1] : [0]).map(nearest).filter((value) => value !== undefined);
  for (const outcome of [true, false]) {
    const gives = (value: Json): boolean => meets(value, term) === outcome;
    if (!found.some(gives)) found.push(...candidates.filter(gives).slice(0, 1));
  }
  return found;
}
