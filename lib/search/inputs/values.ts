// New values for an event's fields: of the type that each has, and near what the subject looks for.
import { pick, roulette } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Json, JsonPath } from '../../base/input/json';
import type { Comparison } from '../../kernel/subject/hints';
import type { Slot } from '../../kernel/subject/world';
import { endsWith, type Field, fieldsOf, numberIn, spelledLike, withField } from './fields';
import { type Input, inputOf } from './script';
import type { KindCondition, Vocabulary } from './vocabulary';

/** What one variation draws on. */
export interface Chooser {
  random: Random;
  vocabulary: Vocabulary;
  /** How far the mutant that is aimed at was from giving another value. */
  distance?: number;
  /** The words that describe that mutant. A field of such a name is likely to matter. */
  words?: ReadonlySet<string>;
  /** The numbers among them. */
  numbers?: readonly number[];
}

export const allows = ({ kind }: Input, path: JsonPath, value: Json): boolean =>
  kind?.allows(path, value) ?? false;

const seenAt = ({ kind }: Input, path: JsonPath): readonly Json[] => kind?.seenAt(path) ?? [];

/** More often than not, only those whose field the mutant names, if there are any. */
export function favoured<Item>(
  { random, words }: Chooser,
  items: Item[],
  pathsOf: (item: Item) => JsonPath[],
): Item[] {
  const named = items.filter((item) => pathsOf(item).some((path) => words?.has(String(path.at(-1)))));
  return named.length > 0 && random() < 0.6 ? named : items;
}

/** An option that has nothing to offer gives undefined, and another is drawn. */
export function anyOf<Value>(random: Random, options: (() => Value | undefined)[]): Value | undefined {
  for (let attempt = 0; attempt < 8; attempt++) {
    const value = pick(random, options)();
    if (value !== undefined) return value;
  }
  return undefined;
}

/** The same, with a weight for each. None is drawn twice. */
export function byWeight<Value>(
  random: Random,
  options: [weight: number, make: () => Value | undefined][],
): Value | undefined {
  for (const left = [...options]; left.length > 0;) {
    const [option] = left.splice(
      roulette(
        random,
        left.map(([weight]) => weight),
      ),
      1,
    );
    const value = option?.[1]();
    if (value !== undefined) return value;
  }
  return undefined;
}

/** Of any size, and with no round digits, so that each step of a calculation shows in its result. */
export function unroundNumber(random: Random): number {
  const number = 10 ** (random() < 0.6 ? 3 * random() : 10 * random());
  return number < 1000 && random() < 0.6 ? Number(number.toFixed(3)) : Math.round(number);
}

export const sign = (random: Random): number => (random() < 0.5 ? -1 : 1);

const NUDGES = [0, 0, 0, 0, 0, 1, 1, 1, 1, 2, 0.5, 0.1, 0.01];
/** A field often reaches its comparison scaled, or as one of several in a mean. */
const SCALES = [1, 1, 1, 1, 1, 1, 1, 1, 2, 3, 5, 10, 100, 1000, 0.5, 0.1];

/** A move that would close the distance, which is a gap and one more for each condition that is not met. */
export function stride({ random, vocabulary, distance }: Chooser): number | undefined {
  if (distance === undefined || !Number.isFinite(distance)) return undefined;
  const scale = pick(random, random() < 0.2 && vocabulary.counts.length > 0 ? vocabulary.counts : SCALES);
  return sign(random) * (distance - pick(random, [0, 1, 1])) * scale || undefined;
}

function numberFor(chooser: Chooser, input: Input, { path }: Field, current: number): number | undefined {
  const { random, vocabulary } = chooser;
  const constant = (): number | undefined => pick(random, vocabulary.numbers.all);
  const plus = (one?: number, other?: number): number | undefined =>
    one === undefined || other === undefined ? undefined : one + other;
  const near = (value: Json | undefined): number | undefined =>
    plus(numberIn(value), sign(random) * pick(random, NUDGES));
  const aimed = (): number | undefined => near(pick(random, vocabulary.comparisonsOf(path))?.value);
  const closer = (): number | undefined => plus(current, stride(chooser));
  const signed = (value?: number): number | undefined => value && value * sign(random);
  return anyOf(random, [
    aimed,
    aimed,
    aimed,
    closer,
    closer,
    closer,
    () => near(constant()),
    () => near(constant()),
    () => near(pick(random, chooser.numbers ?? [])),
    () => near(pick(random, vocabulary.compared)),
    () => numberIn(pick(random, seenAt(input, path))),
    () => near(plus(current, signed(constant()))),
    () => near(plus(constant(), signed(constant()))),
    () => pick(random, [0, 1, undefined, undefined]),
    () => unroundNumber(random),
    () => Math.round(current + sign(random) * 2 ** (random() * 8)),
  ]);
}

/** Another device on the same topic filter, or another name of the same sort. */
function sibling(random: Random, text: string): string {
  const levels = text.split('/');
  const index = Math.floor(random() * levels.length);
  return levels.with(index, `${levels[index]?.replace(/2$/, '')}2`).join('/');
}

function textFor(
  { random, vocabulary }: Chooser,
  input: Input,
  { path }: Field,
  current: string,
): Json | undefined {
  const text = (value: Json | undefined): string | undefined =>
    typeof value === 'string' ? value : undefined;
  const aimed = (): string | undefined => {
    const { operator, value } = pick(random, vocabulary.comparisonsOf(path)) ?? {};
    const pads = typeof value === 'string' && operator !== '=' && operator !== '!=' && random() < 0.5;
    return pads ? pick(random, [`${value}x`, `x${value}`]) : text(value);
  };
  return anyOf(random, [
    aimed,
    aimed,
    aimed,
    () => pick(random, vocabulary.texts.all),
    () => text(pick(random, vocabulary.compared)),
    () => text(pick(random, seenAt(input, path))),
    () => sibling(random, current),
  ]);
}

/** Any value of a list or a range, with its ends more often. */
function within(random: Random, { values, min, max, step }: Slot, like: Json): Json | undefined {
  if (values) return pick(random, values);
  if (min === undefined || max === undefined) return undefined;
  const unit = step ?? (max - min >= 10 ? 1 : 0.1);
  const inside = min + unit * Math.floor((random() * (max - min)) / unit);
  return spelledLike(like, pick(random, [min, max, inside, inside, inside]));
}

/** Undefined if nothing that is allowed was found. */
export function valueFor(chooser: Chooser, input: Input, field: Field): Json | undefined {
  const { random } = chooser;
  const { path, value: current } = field;
  const number = numberIn(current);
  const fresh = (): Json | undefined => {
    const slot = input.kind?.slotAt(path);
    const listed = slot && (slot.values || random() < 0.3) ? within(random, slot, current) : undefined;
    if (listed !== undefined) return listed;
    if (typeof current === 'boolean') return !current;
    if (number !== undefined) {
      const value = numberFor(chooser, input, field, number);
      return value === undefined || !Number.isFinite(value) ? undefined : spelledLike(current, value);
    }
    if (typeof current === 'string') return textFor(chooser, input, field, current);
    return pick(random, seenAt(input, path));
  };
  return anyOf(random, [
    () => {
      const value = fresh();
      return value !== undefined && value !== current && allows(input, path, value) ? value : undefined;
    },
  ]);
}

/** On the boundary or just inside it, and now and then just outside. */
function meeting(random: Random, { operator, value }: Comparison, like: Json | undefined): Json {
  const number = numberIn(value);
  if (number === undefined) {
    if (operator !== '!=') return value;
    return typeof value === 'string'
      ? sibling(random, value)
      : typeof value === 'boolean'
        ? !value
        : (like ?? value);
  }
  const inwards = operator.startsWith('<') ? -1 : operator.startsWith('>') ? 1 : sign(random);
  const steps =
    operator === '='
      ? [0, 0, 0, 0, 0, 1]
      : operator.endsWith('=') && operator !== '!='
        ? [0, 0, 1, 5, -1]
        : [1, 1, 0.1, 5, 0];
  return spelledLike(numberIn(like) === undefined ? value : like, number + inwards * pick(random, steps));
}

const sortOf = (value: Json): string => (numberIn(value) === undefined ? typeof value : 'number');

/** A line that meets the condition, or nearly. */
export function eventFor({ random, vocabulary }: Chooser, { kind: tied, terms }: KindCondition): Input {
  const kind = tied ?? vocabulary.drawKind(random);
  return meetingAll(random, inputOf(kind, kind.draw(random)), terms, tied !== undefined);
}

/** Only a condition that `isTied` to this kind of line may give a field another type, or add one. */
export function meetingAll<Line extends Input>(
  random: Random,
  given: Line,
  terms: Comparison[],
  isTied: boolean,
): Line {
  let input = given;
  for (const term of terms) {
    const fields = fieldsOf(input.data ?? null).filter(({ path }) => endsWith(path, term.path));
    const field = pick(random, fields) as Field | undefined;
    if (!isTied && (!field || sortOf(field.value) !== sortOf(term.value))) continue;
    const path = field?.path ?? term.path;
    const value = meeting(random, term, field?.value);
    if (allows(input, path, value)) input = { ...input, data: withField(input.data, path, value) };
  }
  return input;
}
