import { longDigits } from '../../base/input/long-integer';
import { InputError, type Place } from '../../base/input/input-error';
import { isJsonObject, type JsonPath } from '../../base/input/json';
import { typeName } from '../../base/input/schema';
import { suggestion } from '../../base/text/suggestion';
import type { Range } from '../adaptive-test';
import { levelIn, numberIn, truthIn } from '../reading';

/** Far above any reading, and far enough below the largest number that sums and squares of bounds stay finite. */
const MAX_MAGNITUDE = 1e100;

const plain = (key: string): string => key.toLowerCase().replace(/[-_ ]/g, '');
const SYNONYMS = new Map(
  Object.entries({ min: 'lower', max: 'upper', lowerbound: 'lower', upperbound: 'upper' }),
);

/** A part of a file of tests, read as people type it, that knows its own place for messages. */
export class Entry {
  constructor(
    readonly value: unknown,
    private readonly placeOf: (path: JsonPath) => Place | undefined,
    readonly path: JsonPath = [],
  ) {}

  get place(): Place | undefined {
    return this.placeOf(this.path);
  }

  fail(reason: string): never {
    throw new InputError(reason, this.place);
  }

  pairs(): [string, Entry][] {
    if (!isJsonObject(this.value)) return this.mustBe('a mapping, such as { name: value }');
    return Object.entries(this.value).map(([key, value]) => [key, this.child(key, value)]);
  }

  /** The named properties, in any letter case and with any separator between words. Empty ones are left out. */
  fields<Name extends string>(names: readonly Name[]): Partial<Record<Name, Entry>> {
    const fields: Partial<Record<Name, Entry>> = {};
    for (const [key, entry] of this.pairs()) {
      const name = names.find((each) => [plain(key), SYNONYMS.get(plain(key))].includes(plain(each)));
      if (name === undefined) return entry.fail(`unknown property "${key}"${adviceFor(key, names)}`);
      if (entry.value === null) continue;
      if (fields[name]) entry.fail(`"${name}" is given twice`);
      fields[name] = entry;
    }
    return fields;
  }

  has(name: string): boolean {
    return isJsonObject(this.value) && Object.keys(this.value).some((key) => plain(key) === name);
  }

  /** A list's items, or a lone value as a list of one. */
  list(): Entry[] {
    if (!Array.isArray(this.value)) return [this];
    return this.value.flatMap((item: unknown, index) => (item === null ? [] : this.child(index, item)));
  }

  text(): string {
    const isScalar = ['string', 'number', 'boolean'].includes(typeof this.value) || longDigits(this.value);
    return (isScalar && String(this.value).trim()) || this.mustBe('a name');
  }

  choice<Choice extends string>(choices: readonly Choice[]): Choice {
    return choices.find((each) => each === this.text().toLowerCase()) ?? this.mustBe(choices.join(' or '));
  }

  truth(): boolean {
    const level = levelIn(this.value);
    return level === 0 || level === 1 ? level === 1 : this.mustBe('true or false');
  }

  number(): number {
    const number = numberIn(this.value) ?? this.mustBe('a number, with a point for decimals and no unit');
    return Math.abs(number) <= MAX_MAGNITUDE
      ? number
      : this.mustBe(`between -${MAX_MAGNITUDE} and ${MAX_MAGNITUDE}`);
  }

  /** A number, or true as 1 and false as 0. */
  level(): number {
    return truthIn(this.value) === undefined ? this.number() : Number(this.truth());
  }

  /** `[3, 13]`, `3..13`, `3, 13` or `{lower: 3, upper: 13}`. */
  range(): Range {
    const { value } = this;
    const parts = typeof value === 'string' ? this.child(0, value.split(/\.\.|, | to /)).list() : this.list();
    const named = isJsonObject(value) ? this.fields(['lower', 'upper']) : undefined;
    const [first, second, ...more] = named ? [named.lower, named.upper] : parts;
    if (!first || !second || more.length > 0) return this.mustBe('two numbers, such as [3, 13]');
    const range = { lower: first.number(), upper: second.number() };
    return range.lower <= range.upper ? range : this.fail(`${this.label} must have its lower number first`);
  }

  mustBe(wanted: string): never {
    const { value } = this;
    const found = typeof value === 'object' ? `this ${typeName(value)}` : `"${String(value).slice(0, 40)}"`;
    return this.fail(`${this.label} must be ${wanted}, not ${found}`);
  }

  private get label(): string {
    const key = this.path.findLast((step) => typeof step === 'string');
    return key === undefined || (typeof this.path.at(-1) === 'number' && plain(key) === 'tests')
      ? 'a test'
      : `"${key}"`;
  }

  private child(step: string | number, value: unknown): Entry {
    return new Entry(value, this.placeOf, [...this.path, step]);
  }
}

function adviceFor(key: string, names: readonly string[]): string {
  if (/^\d+$/.test(key)) return '; write decimals with a point';
  return suggestion(key, names) || `; the known ones are ${names.join(', ')}`;
}
