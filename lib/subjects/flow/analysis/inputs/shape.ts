import { isJsonObject, type Json } from '../../../../base/input/json';
import { meets } from '../../../../generate/aim/compare';
import { meeting, withPart } from './form';
import type { Samples } from './samples';
import { ANY, type InputTerm } from './values';

/** How surely a sample has the type that a field needs. */
export const CERTAINTY = { read: 0, guessed: 1, typed: 2, compared: 3 } as const;

/** A sample for each name of a type. Unless the flow compares with it, 1 stands for any number, and "example" for any text. */
export const TYPE_SAMPLES = new Map<unknown, Json>(
  Object.entries({ string: 'example', number: 1, boolean: true, array: [1], object: {} }),
);
export const SAMPLE_BYTES = {
  $buffer: Buffer.from(Array.from({ length: 64 }, (_, index) => index + 1)).toString('base64'),
};

/** Writes the text from which the flow parses a value. */
export type Encoding = (value: Json) => Json;
export const asJson: Encoding = (value) => JSON.stringify(value);

const MAX_ITEMS = 20;
const INDEX = /^\d{1,3}$/;
/** Such a name says less than that of what holds it. */
const VAGUE_NAME = /^(\d+|payload|value|val|state|data)$/;

export const keyOf = (key: string): string => (key === ANY ? '0' : key);

/** The fields that a flow reads in one input, and a sample for each. */
export class Shape {
  readonly members = new Map<string, Shape>();
  /** What else the flow is ready to find here. Undefined: nothing at all. */
  readonly alternatives = new Map<string | undefined, Json | undefined>();
  /** Of a field of a list's items: the texts that the flow looks for in it. */
  readonly sought = new Set<string>();
  encoding?: Encoding;
  /** The flow calls it, so no data can stand for it. */
  isCode = false;
  /** A setting that the flow compares it with, whose value it gets. */
  twin?: Shape;
  hasTwins = false;
  /** What it must meet for a message to go furthest. */
  passing?: InputTerm[];
  private chosen?: Json;
  private sample: Json = 1;
  private certainty = -1;

  at(path: string[]): Shape {
    return path.reduce<Shape>((shape, key) => {
      const member = shape.members.get(keyOf(key)) ?? new Shape();
      shape.members.set(keyOf(key), member);
      return member;
    }, this);
  }

  suggest(sample: Json, certainty: number): void {
    if (certainty > this.certainty) [this.sample, this.certainty] = [sample, certainty];
  }

  /** Fills in what the flow says nothing about. Null stands for any value. */
  assume(usual: Json): void {
    if (usual === null) return;
    const isRecord = isJsonObject(usual) && !('$buffer' in usual);
    if (isRecord && this.certainty < CERTAINTY.compared && !this.isList)
      for (const [key, member] of Object.entries(usual)) this.at([key]).assume(member);
    const isOnlyTested = this.sample === true && this.certainty === CERTAINTY.guessed && !this.encoding;
    if (!this.isTelling || (isOnlyTested && this.members.size === 0)) this.suggest(usual, CERTAINTY.typed);
  }

  /** Whether more is known than that it is there. */
  get isTelling(): boolean {
    return this.members.size > 0 || this.certainty > CERTAINTY.read || this.encoding !== undefined;
  }

  private get isList(): boolean {
    return this.members.size > 0 && [...this.members.keys()].every((key) => INDEX.test(key));
  }

  /** Each part, with its path. */
  *parts(path: string[] = []): Generator<[string[], Shape]> {
    yield [path, this];
    for (const [key, member] of this.members) yield* member.parts([...path, key]);
  }

  /** As the flow has it once it has parsed all that it parses. */
  example(samples: Samples, name: string): Json {
    const { members, sample, isList } = this;
    // A text has indexes too, and so have bytes.
    const isWhole = isList && !this.encoding && (typeof sample === 'string' || sample === SAMPLE_BYTES);
    if (this.twin && members.size === 0 && this.certainty < CERTAINTY.compared)
      return (this.twin.chosen ??= this.twin.leaf(samples, name));
    const mustLack = this.passing?.some(({ isLoose, value }) => isLoose && value === false);
    if (mustLack && (members.size === 0 || /err/i.test(name))) return false;
    if (members.size === 0 || isWhole) {
      const value = this.chosen ?? this.passingLeaf(samples, name);
      if (this.hasTwins) this.chosen = value;
      return value;
    }
    const example = (key: string, member: Shape): Json =>
      member.example(samples, VAGUE_NAME.test(key) ? name : key);
    if (!isList) return Object.fromEntries([...members].map(([key, member]) => [key, example(key, member)]));
    const [first = this] = members.values();
    const [key, tag] = [...first.members].find(([, { sought }]) => sought.size > 1) ?? [];
    if (key !== undefined && tag && members.size === 1) {
      return [...tag.sought].slice(0, MAX_ITEMS).map((text) => withPart(example('0', first), [key], text));
    }
    const filler = (): Shape => (first.members.size > 0 && !this.encoding ? first : new Shape());
    const length = Math.max(...[...members.keys()].map(Number)) + 1;
    return Array.from({ length }, (_, index) => example('0', members.get(String(index)) ?? filler()));
  }

  private passingLeaf(samples: Samples, name: string): Json {
    const terms = this.passing?.filter(({ isLoose }) => !isLoose) ?? [];
    if (terms.length === 0) return this.leaf(samples, name);
    const isRange = terms.every(({ operator, value }) => operator !== '=' && typeof value === 'number');
    const candidates = [isRange ? samples.number(name) : this.leaf(samples, name), ...terms.map(meeting)];
    const fits = (value: Json): boolean => terms.every((term) => meets(value, term));
    return (
      candidates.find((value) => typeof value === typeof terms[0]?.value && fits(value)) ??
      this.leaf(samples, name)
    );
  }

  private leaf(samples: Samples, name: string): Json {
    const { sample, certainty } = this;
    if (certainty === CERTAINTY.compared) return sample;
    if (certainty <= CERTAINTY.read) return samples.byName(name) ?? samples.number(name);
    if (sample === true && certainty === CERTAINTY.guessed) return samples.byName(name) ?? true;
    if (sample === 1) return samples.number(name);
    return sample === 'example' ? samples.text(name) : sample;
  }

  /** An example as it comes in. `keepsJson`: what the flow parses first may stay an object. */
  encode(value: Json, keepsJson = false): Json {
    const keepsInner = keepsJson && !this.encoding;
    const inner = (key: string, member: Json): Json =>
      this.members.get(key)?.encode(member, keepsInner) ?? member;
    let whole = value;
    if (Array.isArray(value)) whole = value.map((item, index) => inner(String(index), item));
    else if (isJsonObject(value))
      whole = Object.fromEntries(Object.entries(value).map(([key, member]) => [key, inner(key, member)]));
    const stays = !this.encoding || (keepsJson && this.encoding === asJson && typeof whole !== 'string');
    return stays ? whole : (this.encoding as Encoding)(whole);
  }
}
