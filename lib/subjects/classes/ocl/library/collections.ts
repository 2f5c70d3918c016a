// OCL's operations on collections, other than those that iterate.
import {
  BOOLEAN,
  collectionOf,
  commonType,
  conforms,
  elementOf,
  INTEGER,
  isOrdered,
  REAL,
  STRING,
  VOID,
  type CollectionType,
  type Type,
} from '../../model/types';
import type { CollectionKind } from '../../syntax/tree';
import { reserve } from '../budget';
import { finite } from '../operators';
import { collect, Collection, compare, equal, flattened, inOrder, keyOf, Tuple, type Value } from '../values';

export interface CollectionOperation {
  /** An `item` may be undefined. Any other undefined argument makes the result undefined. */
  parameters: ('item' | 'index' | 'collection')[];
  /** Nothing, if it does not apply to these types. */
  type(source: CollectionType, ...args: Type[]): Type | undefined;
  apply(source: Collection, ...args: never[]): Value;
  /** The result for an undefined source. */
  ofNothing?: Value;
}

type Typing = CollectionOperation['type'];

const define = <Args extends Value[]>(
  parameters: CollectionOperation['parameters'],
  type: Type | Typing,
  apply: (source: Collection, ...args: Args) => Value,
  ofNothing?: Value,
): CollectionOperation => ({
  parameters,
  type: typeof type === 'function' ? type : () => type,
  apply: (source, ...args) => apply(source, ...(args as Value[] as Args)),
  ofNothing,
});

const same: Typing = (source) => source;
const element: Typing = (source) => source.element;
const widened: Typing = (source, ...args) =>
  collectionOf(source.of, commonType(source.element, args.at(-1) ?? VOID));
const ordered =
  (typing: Typing): Typing =>
  (source, ...args) =>
    isOrdered(source.of) ? typing(source, ...args) : undefined;
const comparable: Typing = ({ element }) =>
  conforms(element, REAL) || element === STRING ? element : undefined;

const unionKind = (one: CollectionKind, other: CollectionKind): CollectionKind =>
  one === 'Set' && (other === 'Bag' || other === 'Sequence') ? 'Bag' : one;
const meetKind = (one: CollectionKind, other: CollectionKind): CollectionKind =>
  one === 'Bag' && other === 'Bag' ? 'Bag' : 'Set';
const combined =
  (kind: typeof unionKind): Typing =>
  (source, other = VOID) =>
    collectionOf(
      kind(source.of, other.kind === 'collection' ? other.of : source.of),
      commonType(source.element, elementOf(other)),
    );

const convert = (kind: CollectionKind): CollectionOperation =>
  define(
    [],
    (source) => collectionOf(kind, source.element),
    (source) => collect(kind, isOrdered(kind) ? inOrder(source) : source.items),
  );

const extreme = (sign: number): CollectionOperation =>
  define([], comparable, ({ items }) =>
    items.includes(null)
      ? null
      : items.reduce((best, item) => (sign * compare(item, best) > 0 ? item : best), items[0] ?? null),
  );

const slice = define(['index', 'index'], ordered(same), ({ kind, items }, from: number, to: number) =>
  from < 1 || to > items.length || from > to ? null : new Collection(kind, items.slice(from - 1, to)),
);

const append = ({ kind, items }: Collection, item: Value): Value => collect(kind, [...items, item]);
const outside = (source: Collection, other: Collection): Value[] =>
  source.items.filter((item) => other.count(item) === 0);

function intersection(source: Collection, other: Collection): Value {
  const taken = new Map<unknown, number>();
  const shared = source.items.filter((item) => {
    const count = (taken.get(keyOf(item)) ?? 0) + 1;
    taken.set(keyOf(item), count);
    return count <= other.count(item);
  });
  return collect(meetKind(source.kind, other.kind), shared);
}

const pairOf = <Part>(first: Part, second: Part): Map<string, Part> =>
  new Map(Object.entries({ first, second }));

function product(source: Collection, other: Collection): Value {
  reserve(source.items.length * other.items.length, 8 * source.items.length * other.items.length);
  return collect(
    'Set',
    source.items.flatMap((first) => other.items.map((second) => new Tuple(pairOf(first, second)))),
  );
}

export const COLLECTION_OPERATIONS = new Map<string, CollectionOperation>(
  Object.entries({
    size: define([], INTEGER, ({ items }) => items.length),
    isEmpty: define([], BOOLEAN, ({ items }) => items.length === 0),
    notEmpty: define([], BOOLEAN, ({ items }) => items.length > 0),
    includes: define(['item'], BOOLEAN, (source, item: Value) => source.count(item) > 0, false),
    excludes: define(['item'], BOOLEAN, (source, item: Value) => source.count(item) === 0, false),
    count: define(['item'], INTEGER, (source, item: Value) => source.count(item), 0),
    includesAll: define(
      ['collection'],
      BOOLEAN,
      (source, other: Collection) => outside(other, source).length === 0,
    ),
    excludesAll: define(
      ['collection'],
      BOOLEAN,
      (source, other: Collection) => outside(other, source).length === other.items.length,
    ),
    sum: define(
      [],
      ({ element }) => (element === VOID ? INTEGER : conforms(element, REAL) ? element : undefined),
      ({ items }) =>
        items.includes(null) ? null : finite((items as number[]).reduce((sum, item) => sum + item, 0)),
    ),
    max: extreme(1),
    min: extreme(-1),
    single: define([], element, ({ items }) => (items.length === 1 ? (items[0] as Value) : null)),
    product: define(
      ['collection'],
      (source, other = VOID) =>
        collectionOf('Set', { kind: 'tuple', parts: pairOf(source.element, elementOf(other)) }),
      product,
    ),
    flatten: define(
      [],
      (source) => collectionOf(source.of, elementOf(source.element)),
      ({ kind, items }) => collect(kind, flattened(items)),
    ),
    asSet: convert('Set'),
    asBag: convert('Bag'),
    asSequence: convert('Sequence'),
    asOrderedSet: convert('OrderedSet'),
    union: define(['collection'], combined(unionKind), (source, other: Collection) =>
      collect(unionKind(source.kind, other.kind), [...source.items, ...other.items]),
    ),
    intersection: define(['collection'], combined(meetKind), intersection),
    symmetricDifference: define(
      ['collection'],
      combined(() => 'Set'),
      (source, other: Collection) => collect('Set', [...outside(source, other), ...outside(other, source)]),
    ),
    including: define(['item'], widened, append),
    excluding: define(
      ['item'],
      widened,
      ({ kind, items }, item: Value) =>
        new Collection(
          kind,
          items.filter((each) => !equal(each, item)),
        ),
    ),
    append: define(['item'], ordered(widened), append),
    prepend: define(['item'], ordered(widened), ({ kind, items }, item: Value) =>
      collect(kind, [item, ...items]),
    ),
    insertAt: define(['index', 'item'], ordered(widened), ({ kind, items }, index: number, item: Value) =>
      index < 1 || index > items.length + 1 ? null : collect(kind, items.toSpliced(index - 1, 0, item)),
    ),
    subSequence: slice,
    subOrderedSet: slice,
    at: define(['index'], ordered(element), ({ items }, index: number) => items[index - 1] ?? null),
    first: define([], ordered(element), ({ items }) => items[0] ?? null),
    last: define([], ordered(element), ({ items }) => items.at(-1) ?? null),
    indexOf: define(
      ['item'],
      ordered(() => INTEGER),
      ({ items }, item: Value) => items.findIndex((each) => equal(each, item)) + 1 || null,
    ),
    reverse: define([], ordered(same), ({ kind, items }) => new Collection(kind, items.toReversed())),
  }),
);
