import { countBy } from '../../../base/structures/groups';
import type { Association, Attribute, Classifier, End, Enumeration, Machine } from '../model/elements';
import { isOrdered, REAL, type Type } from '../model/types';
import type { ReadTracked } from '../state/readers';
import type { CollectionKind } from '../syntax/tree';
import { reserve, spend } from './budget';

/** Null is OCL's undefined. Integers and reals are both numbers, and only the static type tells them apart. */
export type Value = null | boolean | number | string | Literal | Instance | Collection | Tuple;

export class Literal {
  constructor(
    readonly type: Enumeration,
    readonly name: string,
  ) {}
}

export class Instance implements ReadTracked {
  alive = false;
  readonly values = new Map<Attribute | Machine, Value>();
  /** By the end at which this object stands. */
  readonly links = new Map<End, Set<Link>>();
  /** Of an association class's object. */
  link?: Link;
  readers: ReadTracked['readers'];

  constructor(
    readonly name: string,
    readonly type: Classifier,
    readonly serial: number,
  ) {}
}

export interface Link {
  association: Association;
  objects: Instance[];
  /** By end. */
  qualifiers: Value[][];
  /** The same for two links that join the same objects in the same way. */
  key: string;
  serial: number;
  object?: Instance;
}

/** With a `type`, a value of a data type. */
export class Tuple {
  constructor(
    readonly parts: Map<string, Value>,
    readonly type?: Classifier,
  ) {}
}

export class Collection {
  private counts?: Map<unknown, number>;

  /** The items of a set must be distinct already; see `collect`. */
  constructor(
    readonly kind: CollectionKind,
    readonly items: readonly Value[],
  ) {
    reserve(items.length);
  }

  count(value: Value): number {
    this.counts ??= countBy(this.items, keyOf);
    return this.counts.get(keyOf(value)) ?? 0;
  }
}

/** Drops repeated items if the kind has none. */
export function collect(kind: CollectionKind, items: readonly Value[]): Collection {
  if (kind !== 'Set' && kind !== 'OrderedSet') return new Collection(kind, items);
  const seen = new Set<unknown>();
  return new Collection(
    kind,
    items.filter((item) => seen.size < seen.add(keyOf(item)).size),
  );
}

/** By one level, as USE does. */
export function flattened(items: readonly Value[]): Value[] {
  const flat: Value[] = [];
  for (const item of items) {
    const inner = item instanceof Collection ? item.items : [item];
    reserve(flat.length + inner.length, 1 + inner.length);
    for (const each of inner) flat.push(each);
  }
  return flat;
}

/** What a Map takes as the same key exactly when the values are equal. */
export function keyOf(value: Value): unknown {
  const isCompound = value instanceof Collection || value instanceof Tuple || typeof value === 'string';
  if (isCompound) return textKey(value);
  spend(1);
  return value;
}

export function textKey(value: Value): string {
  const key = spelledKey(value);
  spend(1 + (key.length >> 4));
  return key;
}

function spelledKey(value: Value): string {
  if (typeof value === 'string') return `${value.length}'${value}`;
  if (value instanceof Instance) return `@${value.serial}`;
  if (value instanceof Literal) return `${value.type.name}::${value.name}`;
  if (value instanceof Tuple) {
    const parts = [...value.parts].map(([name, part]) => `${name}=${textKey(part)}`);
    return `${value.type?.name ?? ''}(${parts.sort().join()})`;
  }
  if (!(value instanceof Collection)) return String(value);
  const keys = value.items.map(textKey);
  return `${value.kind}{${(isOrdered(value.kind) ? keys : keys.sort()).join()}}`;
}

export function equal(one: Value, other: Value): boolean {
  if (typeof one === 'string') spend(one.length >> 6);
  if (one === other) return true;
  const isCompound = (value: Value): boolean => value instanceof Collection || value instanceof Tuple;
  return isCompound(one) && isCompound(other) && textKey(one) === textKey(other);
}

/** A total order, with undefined first. */
export function compare(one: Value, other: Value): number {
  spend(1);
  if (one === null || other === null) return Number(other === null) - Number(one === null);
  if (one instanceof Collection && other instanceof Collection) return compareCollections(one, other);
  const isAlike = typeof one === typeof other && typeof one !== 'object';
  const [left, right] = isAlike ? [one, other] : [show(one), show(other)];
  if (typeof left === 'string') spend(left.length >> 6);
  return left < right ? -1 : left > right ? 1 : 0;
}

const KINDS: CollectionKind[] = ['Set', 'Sequence', 'Bag', 'OrderedSet'];

function compareCollections(one: Collection, other: Collection): number {
  if (one.kind !== other.kind) return KINDS.indexOf(one.kind) - KINDS.indexOf(other.kind);
  const [left, right] = [inOrder(one), inOrder(other)];
  for (let at = 0; at < Math.min(left.length, right.length); at++) {
    const order = compare(left[at] as Value, right[at] as Value);
    if (order !== 0) return order;
  }
  return left.length - right.length;
}

/** The items of an unordered collection are sorted, so that what is shown never rests on how it was made. */
export const inOrder = ({ kind, items }: Collection): readonly Value[] =>
  isOrdered(kind) ? items : items.toSorted(compare);

const ESCAPES: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** As OCL would write it. */
export function show(value: Value, type?: Type): string {
  const text = spelled(value, type);
  spend(1 + (text.length >> 4));
  return text;
}

function spelled(value: Value, type?: Type): string {
  if (typeof value === 'string')
    return `'${value.replace(/['\\\n\r\t]/g, (character) => ESCAPES[character] ?? `\\${character}`)}'`;
  if (typeof value === 'number') {
    if (value === Infinity) return '*';
    return type === REAL && /^-?\d+$/.test(String(value)) ? `${value}.0` : String(value);
  }
  if (value instanceof Instance) return value.name;
  if (value instanceof Literal) return `${value.type.name}::${value.name}`;
  if (value instanceof Collection) {
    const element = type?.kind === 'collection' ? type.element : undefined;
    return `${value.kind}{${inOrder(value)
      .map((item) => show(item, element))
      .join()}}`;
  }
  if (!(value instanceof Tuple)) return String(value);
  const { parts, type: data } = value;
  if (data)
    return `${data.name}(${[...parts].map(([name, part]) => show(part, data.attributes.get(name)?.type)).join()})`;
  const typeOf = (name: string): Type | undefined =>
    type?.kind === 'tuple' ? type.parts.get(name) : undefined;
  return `Tuple{${[...parts].map(([name, part]) => `${name}=${show(part, typeOf(name))}`).join()}}`;
}
