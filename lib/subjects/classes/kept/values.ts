// OCL's values in their stored form, and back. Unlike a message's JSON, this loses nothing.
import { clip } from '../../../base/text/clip';
import { RunError } from '../faults';
import type { Classifier, Model } from '../model/elements';
import {
  ANY,
  BOOLEAN,
  collectionOf,
  conforms,
  elementOf,
  isNumeric,
  REAL,
  STRING,
  typeName,
  VOID,
  type Type,
} from '../model/types';
import { spend } from '../ocl/budget';
import { collect, Collection, Instance, Literal, Tuple, type Value } from '../ocl/values';
import type { KeptValue } from './format';

const MAX_DEPTH = 100;
const MOST_SHOWN = 60;

export function toKept(value: Value, depth = 0): KeptValue {
  spend(typeof value === 'string' ? 1 + (value.length >> 4) : 1);
  if (depth > MAX_DEPTH) throw new RunError(`a value that is kept may be nested ${MAX_DEPTH} deep at most`);
  if (value instanceof Literal) return { enum: value.type.name, literal: value.name };
  if (value instanceof Instance) return { object: value.serial, class: value.type.name, name: value.name };
  if (value instanceof Collection)
    return { collection: value.kind, items: value.items.map((item) => toKept(item, depth + 1)) };
  if (value instanceof Tuple) {
    const parts = Object.fromEntries([...value.parts].map(([name, part]) => [name, toKept(part, depth + 1)]));
    return { parts, ...(value.type && { class: value.type.name }) };
  }
  return typeof value === 'number' && !Number.isFinite(value) ? { number: String(value) } : value;
}

/** Reads values into a model that may have been edited since they were stored. */
export class ValueReader {
  /** By serial number. An object that was destroyed gets in here too, if a collection still holds it. */
  readonly objects = new Map<number, Instance>();

  constructor(private readonly model: Model) {}

  read(kept: KeptValue, wanted: Type): Value {
    if (kept === null) return null;
    const value = this.fitting(kept, wanted);
    if (value !== undefined) return value;
    throw new RunError(`${clip(JSON.stringify(kept), MOST_SHOWN)} is not of type ${typeName(wanted)}`);
  }

  private fitting(kept: NonNullable<KeptValue>, wanted: Type): Value | undefined {
    const as = (type: Type, value: Value): Value | undefined => (conforms(type, wanted) ? value : undefined);
    if (typeof kept === 'boolean') return as(BOOLEAN, kept);
    if (typeof kept === 'string') return as(STRING, kept);
    if (typeof kept === 'number' || 'number' in kept) {
      const number = typeof kept === 'number' ? kept : Number(kept.number);
      return isNumeric(wanted) && Math.trunc(number) === number ? number : as(REAL, number);
    }
    if ('enum' in kept) {
      const literal = this.model.enumerations.get(kept.enum)?.literals.get(kept.literal);
      return literal && as(literal.type, literal);
    }
    if ('collection' in kept) {
      if (!conforms(collectionOf(kept.collection, VOID), wanted)) return undefined;
      return collect(
        kept.collection,
        kept.items.map((item) => this.read(item, elementOf(wanted))),
      );
    }
    const type = this.model.classes.get(kept.class ?? '');
    if (kept.class !== undefined && !(type && conforms(type, wanted))) return undefined;
    if ('parts' in kept) return this.tuple(kept.parts, type, wanted);
    if (type && !this.objects.has(kept.object))
      this.objects.set(kept.object, new Instance(kept.name, type, kept.object));
    return this.objects.get(kept.object);
  }

  private tuple(
    parts: Record<string, KeptValue>,
    type: Classifier | undefined,
    wanted: Type,
  ): Tuple | undefined {
    const names = Object.keys(parts);
    const declared = type?.operations
      .get(type.name)
      ?.parameters.map((each): [string, Type] => [each.name, each.type]);
    const untyped = wanted === ANY ? names.map((name): [string, Type] => [name, ANY]) : undefined;
    const types = declared ?? (wanted.kind === 'tuple' ? [...wanted.parts] : untyped);
    if (types?.length !== names.length || types.some(([name]) => !names.includes(name))) return undefined;
    const typeOf = new Map(types);
    const read = (name: string): Value => this.read(parts[name] ?? null, typeOf.get(name) ?? ANY);
    return new Tuple(new Map(names.map((name) => [name, read(name)])), type);
  }
}
