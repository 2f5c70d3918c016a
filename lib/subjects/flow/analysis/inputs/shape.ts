import type { Json } from '../../../../base/input/json';
import { ANY } from './values';

/** How surely a sample has the type that a field needs. */
export const CERTAINTY = { read: 0, guessed: 1, typed: 2, compared: 3 } as const;

/** A sample for each name of a type. */
export const TYPE_SAMPLES = new Map<unknown, Json>(
  Object.entries({ string: 'example', number: 1, boolean: true, array: [1], object: {} }),
);

/** The fields that a flow reads in one input, and a sample for each. */
export class Shape {
  private readonly members = new Map<string, Shape>();
  private sample: Json = 1;
  private certainty = -1;
  /** The flow parses it as JSON. */
  isParsed = false;

  at(path: string[]): Shape {
    return path.reduce<Shape>((shape, key) => {
      const name = /^\d{1,2}$/.test(key) || key === ANY ? String(Number(key) || 0) : key;
      const member = shape.members.get(name) ?? new Shape();
      shape.members.set(name, member);
      return member;
    }, this);
  }

  suggest(sample: Json, certainty: number): void {
    if (certainty > this.certainty) [this.sample, this.certainty] = [sample, certainty];
  }

  /** Whether more is known than that it is there. */
  get isTelling(): boolean {
    return this.members.size > 0 || this.certainty > CERTAINTY.read;
  }

  /** `asText`: what the flow parses is given as text. */
  example(asText = false): Json {
    const value = this.value(asText);
    return asText && this.isParsed ? JSON.stringify(this.value(false)) : value;
  }

  private value(asText: boolean): Json {
    const keys = [...this.members.keys()];
    const isList = keys.every((key) => /^\d{1,2}$/.test(key));
    // A text has indexes too.
    if (keys.length === 0 || (isList && typeof this.sample === 'string')) return this.sample;
    const example = (key: string): Json => this.members.get(key)?.example(asText) ?? 1;
    if (!isList) return Object.fromEntries(keys.map((key) => [key, example(key)]));
    return Array.from({ length: Math.max(...keys.map(Number)) + 1 }, (_, index) => example(String(index)));
  }
}
