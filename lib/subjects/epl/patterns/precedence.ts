// When one event satisfies several of a pattern's filters, their order decides the order of its matches, and which
// side of an `or`, `and not` or `until` wins. In Esper it falls out of a tree of indexes, whose shape is kept here.
import { compareValues, keyOf } from '../expressions';
import type { Frame } from '../expressions/scope';
import { bucketOf, javaHash } from '../values/java-hash';
import type { EventType, Value } from '../types';
import type { Term } from './terms';
import type { Archive } from '../state/archive';

/** A node of the tree. Levels alternate: an index, and then the values that are filed in it. */
export class Place {
  private children: Map<unknown, Place> | undefined = undefined;
  private born = 0;
  private users = 0;
  private readonly depth: number;

  /** Siblings go by `rank`, and then by age. */
  constructor(
    private readonly parent?: Place,
    private readonly key?: unknown,
    private readonly rank: Value[] = [],
    private age = 0,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** Files a filter below this root. A term whose index exists is used first, and a subtype goes before its supertypes. */
  enter(type: EventType, terms: Term[], tags: Frame): Place {
    const remaining = terms.map((term) => ({ term, values: term.values(tags) }));
    let place = this.child(type, [-type.supertypes.length]);
    while (remaining.length > 0) {
      const { children } = place;
      const known = remaining.findIndex(({ term }) => children?.has(term.index));
      for (const { term, values } of remaining.splice(Math.max(known, 0), 1)) {
        place = place.child(term.index, []).child(keyOf(values), rankOf(term, values));
      }
    }
    return place;
  }

  /** Gives the place below this root, which on loading is entered anew. */
  persist(archive: Archive, type: EventType, place: Place | undefined): Place {
    const path: Place[] = [];
    for (let step = place; step?.parent; step = step.parent) path.unshift(step);
    const steps = archive.value(
      path.map(({ key, rank, age, parent }, depth) => ({
        key: depth === 0 ? null : key,
        rank,
        age,
        born: parent?.born ?? 0,
      })),
    );
    if (place) return place;
    return steps.reduce<Place>((above, { key, rank, age, born }, depth) => {
      const below = above.child(depth === 0 ? type : key, rank);
      below.age = age;
      above.born = born;
      return below;
    }, this);
  }

  leave(): void {
    if (!this.parent) return;
    if (--this.users === 0) this.parent.children?.delete(this.key);
    this.parent.leave();
  }

  /** What is further down comes before what stops at a place above it. */
  compare(other: Place): number {
    if (this === other || !this.parent || !other.parent) return 0;
    if (this.depth > other.depth) return this.parent.compare(other) || -1;
    if (this.depth < other.depth) return this.compare(other.parent) || 1;
    if (this.parent !== other.parent) return this.parent.compare(other.parent);
    const orders = this.rank.map((value, index) => compareValues(value, other.rank[index] ?? null));
    return orders.find((order) => order !== 0) ?? this.age - other.age;
  }

  private child(key: unknown, rank: Value[]): Place {
    this.children ??= new Map();
    let child = this.children.get(key);
    if (!child) this.children.set(key, (child = new Place(this, key, rank, this.born++)));
    child.users++;
    return child;
  }
}

/** Thresholds and ranges are gone through in ascending order, and `!=` and formulas in that of a small Java hash table. */
function rankOf({ operator, kind }: Term, values: Value[]): Value[] {
  if (['!=', 'is not', 'formula'].includes(operator))
    return values.map((value) => bucketOf(javaHash(value, kind)));
  return /[<>[(]/.test(operator) ? values.toSorted(compareValues) : [];
}

export interface Filed {
  type: EventType;
  terms: Term[];
}

/** If not, the filters that one event satisfies are all in one place, and go in the order in which they began. */
export function needsPrecedence(filters: Filed[]): boolean {
  const isEquality = ({ operator }: Term): boolean => operator === '=';
  if (filters.some(({ terms }) => terms.some((term) => term.varies && !isEquality(term)))) return true;
  const seen = new Set<EventType>();
  return filters.some(({ type }) => {
    const family = [type, ...type.supertypes];
    const rivals = family.some((relative) => seen.has(relative));
    for (const relative of family) seen.add(relative);
    return rivals;
  });
}
