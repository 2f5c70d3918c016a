// What a search knows of the inputs that are plausible, and of the values that matter.
import { pick, roulette } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import { InputError } from '../../base/input/input-error';
import { isJsonObject, type Json, type JsonPath } from '../../base/input/json';
import type { Comparison, InputHints } from '../../kernel/subject/hints';
import { endsWith, fieldsOf, keyOfPath, numberIn, withField } from './fields';
import { type Input, kindOf, namesOf, type Script } from './script';

/** The events of one kind, as a generator definition or a JSON Schema gives them. */
export interface InputDomain {
  draw(random: Random): Input;
  /** `path` is within `data`. */
  allows(path: JsonPath, value: Json): boolean;
}

const MOST_TEMPLATES = 20;
const MOST_VALUES = 200;
const MOST_REPEATS = 1000;

/** Distinct values in the order that they came, up to a limit. */
class Values<Value extends Json> {
  readonly all: Value[] = [];
  private readonly known = new Set<string>();

  add(value: Value): void {
    const key = JSON.stringify(value);
    if (this.all.length >= MOST_VALUES || this.known.has(key)) return;
    this.known.add(key);
    this.all.push(value);
  }
}

export class Vocabulary {
  readonly hints: InputHints;
  readonly numbers = new Values<number>();
  readonly texts = new Values<string>();
  /** Met at comparisons. They are kept apart, or they would crowd the constants out. */
  compared: readonly Json[] = [];
  readonly gaps = new Values<number>();
  readonly counts: number[];
  private readonly templates = new Map<string, Input[]>();
  private readonly domains = new Map<string, InputDomain>();
  private readonly outcomes = new Map<string, { tried: number; passed: number }>();
  private readonly seen = new Map<string, Values<Json>>();

  constructor(given: InputHints, scripts: Script[], domains: InputDomain[], random: Random) {
    const hints = (this.hints = withControlsAsInputs(given));
    for (const domain of domains) {
      const inputs = Array.from({ length: MOST_TEMPLATES }, () => domain.draw(random));
      for (const input of inputs) this.domains.set(kindOf(input), domain);
      for (const input of inputs) this.note(input);
    }
    for (const step of scripts.flatMap(({ steps }) => steps)) {
      this.gaps.add(step.gap);
      if (step.control === undefined && this.fits(step)) this.note(step);
    }
    for (const { channel, example } of hints.inputs) this.guess({ channel, data: example });
    for (const constant of [...this.comparisons.map(({ value }) => value), ...hints.constants]) {
      const number = numberIn(constant);
      if (number !== undefined) this.numbers.add(number);
      else if (typeof constant === 'string') this.texts.add(constant);
    }
    const small = this.numbers.all.filter((number) => number <= 30);
    this.counts = [...new Set([...hints.counts, ...small])].filter(
      (count) => Number.isInteger(count) && count >= 2 && count <= MOST_REPEATS,
    );
  }

  get isEmpty(): boolean {
    return this.templates.size === 0;
  }

  keepOnly(names: string[]): void {
    const named = [...this.templates].map(([kind, [input]]) => ({ kind, names: namesOf(input as Input) }));
    const unknown = names.find((name) => !named.some((each) => each.names.includes(name)));
    if (unknown !== undefined) {
      const known = [...new Set(named.flatMap((each) => each.names))].map((name) => JSON.stringify(name));
      throw new InputError(`there is no input "${unknown}"; there are ${known.join(', ')}`);
    }
    for (const each of named)
      if (!each.names.some((name) => names.includes(name))) this.templates.delete(each.kind);
  }

  /** A kind of event that keeps spoiling its scripts, as a button that breaks the rules on purpose does, is drawn less. */
  noteOutcome({ steps }: Script, usable: boolean): void {
    for (const kind of new Set(steps.map(kindOf))) {
      const { tried = 0, passed = 0 } = this.outcomes.get(kind) ?? {};
      this.outcomes.set(kind, { tried: tried + 1, passed: passed + Number(usable) });
    }
  }

  /** An event as it was seen or defined. `like` chooses its kind. */
  draw(random: Random, like?: Input): Input {
    const kinds = [...this.templates.keys()];
    const weights = kinds.map((kind) => {
      const { tried = 0, passed = 0 } = this.outcomes.get(kind) ?? {};
      return ((passed + 1) / (tried + 1)) ** 2;
    });
    const kind =
      like && this.templates.has(kindOf(like)) ? kindOf(like) : (kinds[roulette(random, weights)] as string);
    return this.domains.get(kind)?.draw(random) ?? pick(random, this.templates.get(kind) as Input[]);
  }

  allows(input: Input, path: JsonPath, value: Json): boolean {
    const isFraction = !Number.isInteger(numberIn(value) ?? 0);
    if (isFraction && this.hints.wholes?.some((ending) => endsWith(path, ending))) return false;
    return this.domains.get(kindOf(input))?.allows(path, value) ?? true;
  }

  /** The first is the plainest. */
  seenAt(input: Input, path: JsonPath): readonly Json[] {
    return this.seen.get(kindOf(input) + keyOfPath(path))?.all ?? [];
  }

  comparisonsOf(path: JsonPath): Comparison[] {
    return this.comparisons.filter((comparison) => endsWith(path, comparison.path));
  }

  private get comparisons(): Comparison[] {
    return this.hints.conditions.flatMap(({ terms }) => terms);
  }

  private fits(input: Input): boolean {
    return fieldsOf(input.data ?? null).every(({ path, value }) => this.allows(input, path, value));
  }

  private note({ channel, data }: Input): void {
    const kind = kindOf({ channel, data });
    const templates = this.templates.get(kind) ?? [];
    if (templates.length < MOST_TEMPLATES) this.templates.set(kind, [...templates, { channel, data }]);
    for (const { path, value } of fieldsOf(data ?? null)) {
      const values = this.seen.get(kind + keyOfPath(path)) ?? new Values();
      this.seen.set(kind + keyOfPath(path), values);
      values.add(value);
    }
  }

  /** What was seen or defined outweighs the subject's guess, which only adds the fields that it lacks. */
  private guess(input: Input): void {
    if (this.domains.has(kindOf(input))) return;
    const [seen] = this.templates.get(kindOf(input)) ?? [];
    this.note(seen ? { ...seen, data: completed(seen.data, input.data) } : input);
  }
}

function withControlsAsInputs({ controls = [], ...hints }: InputHints): InputHints {
  const examples = controls.map(({ path, value }) => ({
    example: withField({}, ['control', ...path], value),
  }));
  const conditions = controls.map((term, index) => ({ input: hints.inputs.length + index, terms: [term] }));
  return {
    ...hints,
    inputs: [...hints.inputs, ...examples],
    conditions: [...hints.conditions, ...conditions],
  };
}

function completed(seen: Json | undefined, guessed: Json | undefined): Json | undefined {
  if (seen === undefined || (isJsonObject(guessed) && typeof seen === 'number')) return guessed;
  if (!isJsonObject(seen) || !isJsonObject(guessed)) return seen;
  const [own, others] = [new Map(Object.entries(seen)), Object.entries(guessed)];
  return {
    ...seen,
    ...Object.fromEntries(others.map(([name, value]) => [name, completed(own.get(name), value) ?? null])),
  };
}
