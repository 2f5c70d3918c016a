// Finds the part of a script that a value of a run came from, and how to write that part to get another value.
import { isJsonObject, type Json } from '../../../base/input/json';
import { CUT } from '../../../kernel/subject/clues';
import { numberIn, spelledLike, unfolded } from '../fields';
import { sharedEnding, type Part, type Scene } from './scene';

/** What the part must be for the run to get `value`. Undefined if it cannot give that. */
type Writer = (value: Json) => Json | undefined;

export interface Origin {
  part: Part;
  weight: number;
  write: Writer;
}

/** The weight of each way in which a value can follow from a part. */
export const LIKENESS = {
  same: 6,
  respelled: 5,
  piece: 4,
  inside: 2.5,
  counted: 1.5,
  computed: 0.5,
  none: -1,
};
const WEIGHT_OF_A_NAME = 1.5;
const LONGEST_LIST = 300;
const SEPARATORS = [',', ';', '/', ' ', '\n', ':', '|', '\t', '_', '-', '=', '.', '#', '&'];

type Relation = [likeness: number, write: Writer];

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

const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

export const bytesIn = (value: Json | undefined): Buffer | undefined =>
  isJsonObject(value) && typeof value.$buffer === 'string' ? Buffer.from(value.$buffer, 'base64') : undefined;
const asBytes = (bytes: Buffer): Json => ({ $buffer: bytes.toString('base64') });

/** The ways of cutting a text into pieces. */
export function splits(text: string): [separator: string, pieces: string[]][] {
  return SEPARATORS.filter((each) => text.includes(each)).map((each) => [each, text.split(each)]);
}

/** A list of the length, whose new items are like its last. */
export function resized<Item>(
  items: Item[],
  length: number,
  another: (like: Item | undefined) => Item,
): Item[] {
  return Array.from({ length }, (_, at) => (at < items.length ? (items[at] as Item) : another(items.at(-1))));
}

/** The same shape with numbers that tell it from the original. */
export function renewed(value: Json | undefined, scene: Scene): Json {
  if (value === undefined || typeof value === 'number') return scene.freshNumber();
  if (Array.isArray(value)) return value.map((item) => renewed(item, scene));
  if (!isJsonObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, renewed(child, scene)]));
}

function countRelations(held: Json, count: number, likeness: number, scene: Scene): Relation[] {
  const sized = (resize: (length: number) => Json): Relation => [
    likeness,
    (length) =>
      typeof length === 'number' && length >= 0 && length <= LONGEST_LIST
        ? resize(Math.ceil(length))
        : undefined,
  ];
  const [value, bytes] = [unfolded(held), bytesIn(held)];
  if (bytes)
    return bytes.length === count
      ? [sized((length) => asBytes(Buffer.from(resized([...bytes], length, () => scene.freshNumber()))))]
      : [];
  if (Array.isArray(value)) {
    const spelled = (list: Json): Json => (value === held ? list : JSON.stringify(list));
    return value.length === count
      ? [sized((length) => spelled(resized(value, length, (like) => renewed(like, scene))))]
      : [];
  }
  if (typeof held !== 'string') return [];
  return [['', [...held]] as [string, string[]], ...splits(held)]
    .filter(([, pieces]) => pieces.length === count)
    .map(([separator, pieces]) =>
      sized((length) =>
        resized(pieces, length, () => (separator ? String(scene.freshNumber()) : 'x')).join(separator),
      ),
    );
}

const BYTE_FORMS = [
  'UInt8',
  'Int8',
  'UInt16BE',
  'UInt16LE',
  'Int16BE',
  'Int16LE',
  'Int32BE',
  'Int32LE',
  'UInt32BE',
  'UInt32LE',
  'FloatBE',
  'FloatLE',
] as const;

function byteRelations(bytes: Buffer, actual: number): Relation[] {
  const relations: Relation[] = [];
  for (const form of BYTE_FORMS) {
    const size = Number(/\d+/.exec(form)?.[0] ?? 32) / 8;
    for (let at = 0; at + size <= Math.min(bytes.length, LONGEST_LIST) && relations.length < 3; at += 1) {
      if (bytes[`read${form}`](at) !== actual) continue;
      const write: Writer = (value) => {
        const copy = Buffer.from(bytes);
        try {
          copy[`write${form}`](Number(value), at);
        } catch {
          return undefined;
        }
        return asBytes(copy);
      };
      relations.push([LIKENESS.piece, write]);
    }
  }
  return relations;
}

function textRelations(held: string, actual: string | number): Relation[] {
  const sought = String(actual).toLowerCase();
  const isIt = (piece: string): boolean =>
    piece.trim().toLowerCase() === sought ||
    (typeof actual === 'number' && numberIn(piece.trim()) === actual);
  for (const [separator, pieces] of splits(held)) {
    const at = pieces.findIndex(isIt);
    if (at >= 0) return [[LIKENESS.piece, (value) => pieces.with(at, asText(value)).join(separator)]];
  }
  const at = sought === '' ? -1 : held.toLowerCase().indexOf(sought);
  const likeness = sought.length > 1 ? LIKENESS.inside : LIKENESS.counted;
  return at < 0
    ? []
    : [[likeness, (value) => held.slice(0, at) + asText(value) + held.slice(at + sought.length)]];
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

function relations(held: Json, actual: Json, isCount: boolean, scene: Scene): Relation[] {
  if (isCount && typeof actual === 'number') return countRelations(held, actual, LIKENESS.same, scene);
  if (resembles(actual, held)) return [[LIKENESS.same, (value) => value]];
  const bytes = bytesIn(held);
  if (typeof actual === 'object') {
    if (typeof held === 'string' && resembles(actual, unfolded(held))) return [[LIKENESS.same, asText]];
    const isConverted = typeof held !== 'object' && bytesIn(actual)?.toString() === String(held);
    return isConverted ? [[LIKENESS.respelled, (value) => value]] : [];
  }
  if (bytes && typeof actual === 'string') {
    const encoding = (['utf8', 'hex'] as const).find((each) => bytes.toString(each) === actual);
    return encoding ? [[LIKENESS.respelled, (value) => asBytes(Buffer.from(asText(value), encoding))]] : [];
  }
  if (typeof held === 'object') {
    if (typeof actual === 'string')
      return actual === JSON.stringify(held) ? [[LIKENESS.respelled, (value) => value]] : [];
    if (typeof actual !== 'number') return [];
    return [
      ...(bytes ? byteRelations(bytes, actual) : []),
      ...countRelations(held, actual, LIKENESS.counted, scene),
    ];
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
    const found = actual === undefined ? [] : relations(part.value, actual, isCount, scene);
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
