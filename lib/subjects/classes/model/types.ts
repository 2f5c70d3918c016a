import type { CollectionKind } from '../syntax/tree';
import type { Classifier, Enumeration } from './elements';

export interface Basic {
  kind: 'basic';
  name: string;
}

export interface CollectionType {
  kind: 'collection';
  of: CollectionKind;
  element: Type;
}

export interface TupleType {
  kind: 'tuple';
  parts: Map<string, Type>;
}

export type Type = Basic | Enumeration | Classifier | CollectionType | TupleType;

const basic = (name: string): Basic => ({ kind: 'basic', name });
export const INTEGER = basic('Integer');
export const REAL = basic('Real');
export const NATURAL = basic('UnlimitedNatural');
export const STRING = basic('String');
export const BOOLEAN = basic('Boolean');
export const ANY = basic('OclAny');
export const VOID = basic('OclVoid');

export const BASIC_TYPES = new Map(
  [INTEGER, REAL, NATURAL, STRING, BOOLEAN, ANY, VOID].map((type) => [type.name, type]),
);

export const collectionOf = (of: CollectionKind, element: Type): CollectionType => ({
  kind: 'collection',
  of,
  element,
});

export const isNumeric = (type: Type | undefined): boolean =>
  type === INTEGER || type === REAL || type === NATURAL;

export const isOrdered = (kind: CollectionKind): boolean => kind === 'Sequence' || kind === 'OrderedSet';

/** Of a collection's items, or the type itself. */
export const elementOf = (type: Type): Type => (type.kind === 'collection' ? type.element : type);

export const innermost = (type: Type): Type => (type.kind === 'collection' ? innermost(type.element) : type);

const sizes = new WeakMap<Type, number>();

/** How many types it is made of. Tuples of tuples can double that at each step. */
export function sizeOf(type: Type): number {
  if (type.kind !== 'collection' && type.kind !== 'tuple') return 1;
  const parts = type.kind === 'tuple' ? [...type.parts.values()] : [type.element];
  if (!sizes.has(type))
    sizes.set(
      type,
      parts.reduce((sum, part) => sum + sizeOf(part), 1),
    );
  return sizes.get(type) as number;
}

export function typeName(type: Type): string {
  if (type.kind === 'collection') return `${type.of}(${typeName(type.element)})`;
  if (type.kind !== 'tuple') return type.name;
  return `Tuple(${[...type.parts].map(([name, part]) => `${name}:${typeName(part)}`).join(',')})`;
}

/** Whether a value of `type` may stand where `wanted` is. */
export function conforms(type: Type, wanted: Type): boolean {
  if (type === wanted || type === VOID || wanted === ANY) return true;
  if (type.kind === 'class') return wanted.kind === 'class' && type.lineage.has(wanted);
  if (type.kind === 'collection') {
    if (wanted.kind !== 'collection') return false;
    return (wanted.of === type.of || wanted.of === 'Collection') && conforms(type.element, wanted.element);
  }
  if (type.kind !== 'tuple')
    return isNumeric(type) && (wanted === REAL || (type !== REAL && isNumeric(wanted)));
  return (
    wanted.kind === 'tuple' &&
    type.parts.size === wanted.parts.size &&
    [...wanted.parts].every(
      ([name, part]) => type.parts.has(name) && conforms(type.parts.get(name) as Type, part),
    )
  );
}

export const sameType = (one: Type, other: Type): boolean => conforms(one, other) && conforms(other, one);

/** The narrowest type that both conform to. */
export function commonType(one: Type, other: Type): Type {
  if (conforms(other, one)) return one;
  if (conforms(one, other)) return other;
  if (one.kind === 'collection' && other.kind === 'collection')
    return collectionOf(one.of === other.of ? one.of : 'Collection', commonType(one.element, other.element));
  if (one.kind === 'class' && other.kind === 'class') {
    const shared = [...one.lineage].filter((ancestor) => other.lineage.has(ancestor));
    return shared.find((each) => shared.every((ancestor) => each.lineage.has(ancestor))) ?? shared[0] ?? ANY;
  }
  if (one.kind !== 'tuple' || other.kind !== 'tuple' || one.parts.size !== other.parts.size) return ANY;
  const parts = new Map<string, Type>();
  for (const [name, part] of one.parts) {
    const counterpart = other.parts.get(name);
    if (!counterpart) return ANY;
    parts.set(name, commonType(part, counterpart));
  }
  return { kind: 'tuple', parts };
}
