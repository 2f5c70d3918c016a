// Finds the part of a script that a value of a run came from, and how to write that part to get another value.
import type { Json } from '../../../base/input/json';
import { CUT } from '../../../kernel/subject/clues';
import { numberIn, spelledLike, unfolded } from '../fields';
import { byteRelations, bytesIn, decodedRelations } from './bytes';
import { countRelations, keyRelations, lastIndexRelations } from './collections';
import { asText, LIKENESS, type Relation, type Writer } from './relation';
import { spelledRelations, textRelations, wordRelations } from './texts';
import { sharedEnding, type Part, type Scene } from './scene';

export interface Origin {
  part: Part;
  weight: number;
  write: Writer;
}

const WEIGHT_OF_A_NAME = 1.5;

/** Whether the run's copy of a value, which may be cut short, could be of this one. */
export function resembles(copy: Json | undefined, value: Json | undefined): boolean {
  if (copy === CUT) return typeof value === 'object' || (typeof value === 'string' && value.length > 100);
  if (typeof copy !== 'object' || typeof value !== 'object' || !copy || !value) return copy === value;
  const entries = Object.entries(copy);
  return (
    Array.isArray(copy) === Array.isArray(value) &&
    entries.length === Object.keys(value).length &&
    entries.every(([key, child]) => resembles(child, Reflect.get(value, key) as Json | undefined))
  );
}

/** The run's number may be the part's, scaled or shifted. */
function numberRelations(held: Json, given: number, actual: number): Relation[] {
  const by = (likeness: number, inverse: (wanted: number) => number): Relation => [
    likeness,
    (value) => {
      const exact = inverse(numberIn(value) ?? NaN);
      // A reader of the test should not meet a number that only a division could give.
      const isWhole = Number.isInteger(given) && Math.round(exact) !== given && likeness < LIKENESS.piece;
      return Number.isFinite(exact) ? spelledLike(held, Number(exact.toFixed(isWhole ? 0 : 3))) : undefined;
    },
  ];
  const ratio = given / actual;
  const isRound = /^-?(0\.0*)?[1-9]0*$/.test(String(Number(ratio.toPrecision(3))));
  if (Math.abs(given - actual) < 1 && actual !== 0) return [by(LIKENESS.piece, (wanted) => wanted)];
  return [
    ...(ratio ? [by(isRound ? LIKENESS.inside : LIKENESS.computed, (wanted) => wanted * ratio)] : []),
    by(LIKENESS.computed + 0.1, (wanted) => given + wanted - actual),
    by(LIKENESS.computed - 0.2, (wanted) => given + (wanted - actual) / 10),
    by(LIKENESS.computed - 0.3, (wanted) => given - wanted + actual),
  ];
}

function isRepunctuated(one: string, other: string): boolean {
  const [bare, otherBare] = [one, other].map((text) => text.replace(/[^\p{L}\d]/gu, ''));
  return bare === otherBare && bare !== '';
}

/** `name`: the last by which the run got the value. */
function relations(held: Json, actual: Json, name: string | undefined, scene: Scene): Relation[] {
  if (name === 'length' && typeof actual === 'number')
    return countRelations(held, actual, LIKENESS.same, scene);
  if (resembles(actual, held)) return [[LIKENESS.same, (value) => value]];
  const own = valueRelations(held, actual, scene);
  if (typeof actual === 'string')
    return [
      ...own,
      ...keyRelations(held, actual),
      ...wordRelations(held, actual),
      ...spelledRelations(held, actual),
    ];
  if (typeof actual === 'number')
    return [
      ...own,
      ...byteRelations(held, actual, name),
      ...(name === 'index' ? lastIndexRelations(held, actual, scene) : []),
    ];
  const decoded = bytesIn(actual);
  return decoded ? [...own, ...decodedRelations(held, decoded)] : own;
}

function valueRelations(held: Json, actual: Json, scene: Scene): Relation[] {
  if (typeof actual === 'object') {
    if (typeof held === 'string' && resembles(actual, unfolded(held))) return [[LIKENESS.same, asText]];
    const isConverted = typeof held !== 'object' && bytesIn(actual)?.toString() === String(held);
    return isConverted ? [[LIKENESS.respelled, (value) => value]] : [];
  }
  if (typeof held === 'object') {
    if (typeof actual === 'string')
      return actual === JSON.stringify(held) ? [[LIKENESS.respelled, (value) => value]] : [];
    return typeof actual === 'number' ? countRelations(held, actual, LIKENESS.counted, scene) : [];
  }
  const [given, number] = [numberIn(held), numberIn(actual)];
  if (
    String(held).trim().toLowerCase() === String(actual).toLowerCase() ||
    (given !== undefined && given === number)
  ) {
    const isUpper = typeof held === 'string' && typeof actual === 'string' && held !== held.toLowerCase();
    const write: Writer = (value) => {
      if (typeof held !== 'string') return numberIn(value) ?? value;
      return isUpper ? asText(value).toUpperCase() : asText(value);
    };
    return [[LIKENESS.respelled, write]];
  }
  if (typeof held === 'string' && typeof actual === 'string' && isRepunctuated(held, actual))
    return [[LIKENESS.piece, (value) => value]];
  if (given !== undefined && number !== undefined) return numberRelations(held, given, number);
  return typeof held === 'string' && typeof actual !== 'boolean' && unfolded(held) === held
    ? textRelations(held, actual)
    : [];
}

/** The likeliest first. `path`: the last names by which the run got the value. */
export function originsOf(scene: Scene, actual: Json | undefined, path: string[] = []): Origin[] {
  const isCount = path.at(-1) === 'length';
  const names = isCount ? path.slice(0, -1) : path;
  const origins: Origin[] = [];
  for (const part of scene.parts) {
    const shared = Math.min(sharedEnding(part.path, names), 3);
    const found = actual === undefined ? [] : relations(part.value, actual, path.at(-1), scene);
    if (found.length === 0 && shared > 0 && !isCount) found.push([LIKENESS.none, (value) => value]);
    if (found.length === 0) continue;
    // The run may have seen the value under other last names, as an entity's id is followed by `state`.
    const others = names
      .slice(0, names.length - shared)
      .filter((name) => name !== 'payload' && part.path.includes(name));
    const weight = (shared + Math.min(others.length, 1)) * WEIGHT_OF_A_NAME + scene.recency(part.index);
    for (const [likeness, write] of found) origins.push({ part, write, weight: likeness + weight });
  }
  return origins.sort((one, other) => other.weight - one.weight);
}
