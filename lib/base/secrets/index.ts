// Keeps secrets out of what is stored or shown. docs/guide/secrets.md says what counts as one.
import type { Json } from '../input/json';
import { digest } from '../structures/digests';
import { memoized } from '../structures/memo';
import { findInText, findUnder } from './in-text';
import { looksRandom, mayBeSecret } from './names';
import {
  asNumber,
  asText,
  nameIn,
  PLACEHOLDER_MARK,
  placeholderFor,
  PLACEHOLDERS,
  standsForNumber,
} from './placeholder';
import type { Found } from './shapes';
import { escapeRegExp, Substitution } from './substitution';
import { findInOutsideVariable } from './variables';
import { mapValues, type Field, type Visitor } from './walk';

export { loadShapes, type Found } from './shapes';

export type Variables = Record<string, string | number | boolean>;

/** Names the place at which a text is typed in the user's own files, if it is. */
export type Origins = (text: string) => string | undefined;

/** A shorter value is hidden only under a secret's name, as anything may equal it by chance. */
const SHORTEST_FOLLOWED = 4;

/** The secrets of one run or recording, each with a placeholder that names where it came from. */
export class Secrets {
  /** The names of those that have been hidden so far. */
  readonly hidden = new Set<string>();
  /** Whether one value has several names, as when CI gives every variable the same dummy. */
  hasAliases = false;
  private readonly placeholders = new Map<string, string>();
  private readonly values = new Map<string, string>();
  private readonly taken = new Set<string>();
  private readonly counts = new Map<string, number>();
  private readonly hiding = new Substitution();
  private readonly showing = new Substitution();
  private readonly notSecret: Set<string>;
  /** What the user has declared public, under whatever name it turns up. */
  private readonly publicValues = new Set<string>();

  constructor(
    notSecret: string[] = [],
    /** It may be replaced, as nothing that was learnt rests on a scenario's. */
    public origins: Origins = () => undefined,
  ) {
    this.notSecret = new Set(notSecret.map((name) => name.toLowerCase()));
  }

  get isEmpty(): boolean {
    return this.taken.size === 0;
  }

  /** Gives its placeholder, in which `label` is the name. */
  learn({ name, value }: Found, label = name): string {
    const placeholder = this.freePlaceholder(label);
    this.taken.add(placeholder);
    if (this.isListed(name)) this.publicValues.add(value);
    else if (!this.publicValues.has(value)) this.remember(placeholder, value);
    return placeholder;
  }

  /** Values that a replay cannot tell apart, such as one variable of a subflow's instances. */
  learnAsOne(name: string, [value = '', ...others]: string[]): void {
    const placeholder = this.learn({ name, value });
    if (!this.isListed(name)) for (const other of others) this.remember(placeholder, other);
  }

  /** Gives the variables to run with: a number that a recording left out is made up. */
  learnVariables(variables: Variables): Variables {
    const entries = Object.entries(variables).sort(([one], [other]) => (one < other ? -1 : 1));
    return Object.fromEntries(
      entries.map(([name, given]) => {
        const value = String(given);
        if (standsForNumber(value)) {
          const madeUp = String(1e8 + (parseInt(digest(value), 16) % 9e8));
          this.remember(asText(value), madeUp);
          return [name, madeUp];
        }
        this.reserve(value);
        if (this.isListed(name)) this.publicValues.add(value);
        for (const found of findInOutsideVariable(name, value)) {
          // A word that the subject itself spells out is one of its choices.
          const isChoice =
            /^[a-z ]+$/i.test(value) &&
            findUnder(name, value).length === 0 &&
            this.origins(value)?.startsWith('in ');
          if (!isChoice) this.learn(found);
        }
        return [name, given];
      }),
    );
  }

  /** Learns those that the data shows by a name or a shape. `accepts` may turn some down. */
  learnFrom(data: Json, accepts: (value: string) => boolean = () => true): void {
    const value: Visitor['value'] = (given, field) => {
      if (typeof given === 'string') this.reserve(given);
      for (const found of this.unknownIn(given, field))
        if (!this.placeholders.has(found.value) && accepts(found.value)) this.learn(insideBasic(found));
      return given;
    };
    const key = (name: string): string => String(value(name, { name: '' }));
    mapValues(data, { value, key, skips: this.isListed });
  }

  /** Tagged JSON with placeholders for its secrets. Concealing it again changes nothing. */
  conceal(data: Json): Json {
    return mapValues(data, this.concealing);
  }

  /** A message for people, which may quote data and cut it short. */
  concealText(text: string): string {
    return this.hideUnknown(this.hiding.applyToClipped(text), { name: '' });
  }

  /** Variables as a scenario can hold them. */
  concealVariables(variables: Variables): Variables {
    const conceal = (value: Variables[string]): Variables[string] => {
      const whole = this.placeholders.get(String(value));
      if (whole === undefined)
        return typeof value === 'string' ? this.noted(this.hiding.apply(value)) : value;
      return this.noted(/^\d+$/.test(String(value)) ? asNumber(whole) : whole);
    };
    return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, conceal(value)]));
  }

  /** Puts back the values that are known here. Other placeholders stay, and serve as the secret. */
  reveal(data: Json): Json {
    const text = (given: string): string => this.showing.apply(given);
    const value: Visitor['value'] = (given) => {
      if (typeof given === 'number') return given;
      const known = standsForNumber(given) ? this.values.get(asText(given)) : undefined;
      return known === undefined ? text(given) : Number(known);
    };
    return mapValues(data, { value, key: text });
  }

  private readonly isListed = (name: string): boolean =>
    this.notSecret.size > 0 && this.notSecret.has(name.toLowerCase());

  private readonly concealing: Visitor = {
    key: (key) => (/^[a-z_]{0,7}$/i.test(key) ? key : this.hideText(key, { name: '' })),
    value: (value, given) => {
      const field = this.isListed(given.name) ? { name: '' } : given;
      return typeof value === 'string' ? this.hideText(value, field) : this.hideNumber(value, field);
    },
  };

  private hideNumber(value: number, field: Field): string | number {
    if (field.kind === undefined && (value < 1000 || this.placeholders.size === 0)) return value;
    const [found] = this.unknownIn(value, field);
    const placeholder = found
      ? this.placeholderOf(found)
      : value >= 1000 && this.placeholders.get(String(value));
    return placeholder ? this.noted(asNumber(placeholder)) : value;
  }

  private hideText(text: string, field: Field): string {
    if (text.length < SHORTEST_FOLLOWED && field.kind === undefined) return text;
    const whole = this.placeholders.get(text);
    const replaced =
      whole !== undefined && text.length >= SHORTEST_FOLLOWED ? whole : this.hiding.apply(text);
    const result = this.hideUnknown(replaced, field);
    return result === text ? text : this.noted(result);
  }

  private hideUnknown(text: string, field: Field): string {
    const found = this.unknownIn(text, field);
    if (found.length === 0) return text;
    const substitution = new Substitution();
    let result = text;
    for (const secret of new Map(found.map((each) => [each.value, each])).values()) {
      const placeholder = this.placeholderOf(secret);
      if (placeholder === undefined) continue;
      if (secret.value.length >= SHORTEST_FOLLOWED) substitution.add(secret.value, placeholder);
      // A short value may also be part of the words around it.
      else
        result = result.replace(
          new RegExp(`(?<=^|[=:>]\\W{0,5}| )${escapeRegExp(secret.value)}(?!\\w)`, 'g'),
          placeholder,
        );
    }
    return substitution.apply(result);
  }

  private unknownIn(value: string | number, field: Field): Found[] {
    const found = findInField(value, field);
    return found.length === 0
      ? found
      : found.filter(
          (each) =>
            !this.isListed(each.name) &&
            !this.publicValues.has(each.value) &&
            !encodesPlaceholder(each.value),
        );
  }

  /**
   * A value that only its field shows to be a secret is named by where it is typed. One that is typed nowhere was worked
   * out by the subject: it stays, so that faults in it show, unless it looks like a key or a signature.
   */
  private placeholderOf({ name, value }: Found): string | undefined {
    const known = this.placeholders.get(value);
    if (known !== undefined || value.length < SHORTEST_FOLLOWED) return known;
    const origin =
      this.origins(value) ?? (looksRandom(value) || /^-----/.test(value) ? 'computed' : undefined);
    return origin && placeholderFor(`${name} ${origin}`);
  }

  private remember(placeholder: string, value: string): void {
    this.taken.add(placeholder);
    this.values.set(placeholder, value);
    this.showing.add(placeholder, value);
    if (this.placeholders.has(value)) return void (this.hasAliases = true);
    this.placeholders.set(value, placeholder);
    if (value.length >= SHORTEST_FOLLOWED) this.hiding.add(value, placeholder);
  }

  private freePlaceholder(label: string): string {
    for (let count = this.counts.get(label) ?? 1; ; count++) {
      const placeholder = placeholderFor(count === 1 ? label : `${label} ${count}`);
      this.counts.set(label, count);
      if (!this.taken.has(placeholder)) return placeholder;
    }
  }

  /** A placeholder that is in use already must not come to mean something else. */
  private reserve(text: string): void {
    if (text.includes(PLACEHOLDER_MARK))
      for (const found of text.match(PLACEHOLDERS) ?? []) this.taken.add(asText(found));
  }

  private noted(text: string): string {
    for (const placeholder of text.match(PLACEHOLDERS) ?? []) this.hidden.add(nameIn(placeholder));
    return text;
  }
}

function findInField(value: string | number, { name, kind }: Field): Found[] {
  const whole = kind === undefined ? [] : findUnder(name, value, kind);
  return whole.length > 0 || typeof value === 'number' || value.length < 6 ? whole : foundIn(value);
}

/** Run after run shows the same short texts. */
const foundInShort = memoized(findInText, 20_000);
const foundIn = (text: string): Found[] => (text.length < 1000 ? foundInShort(text) : findInText(text));

export function findInData(data: Json): Found[] {
  const found: Found[][] = [];
  mapValues(data, { value: (value, field) => (found.push(findInField(value, field)), value) });
  return found.flat();
}

const fromBase64 = (text: string): string => Buffer.from(text, 'base64').toString();

const encodesPlaceholder = (text: string): boolean => fromBase64(text).includes(PLACEHOLDER_MARK);

/** Of Basic auth, the password is the secret: the subject may decode it. */
function insideBasic(found: Found): Found {
  const password = /^[\w@. -]+:([ -~]{4,})$/.exec(fromBase64(found.value))?.[1];
  return password !== undefined && mayBeSecret(password) ? { name: found.name, value: password } : found;
}

/** What the user is told of the secrets that were left out. */
export function describeHidden(names: Iterable<string>): string[] {
  const all = [...new Set([...names].map((name) => name.replace(/_\d+$/, '')))].sort();
  const more = all.length > 20 ? `, and ${all.length - 20} more` : '';
  return all.length === 0 ? [] : [`secrets left out: ${all.slice(0, 20).join(', ')}${more}`];
}
