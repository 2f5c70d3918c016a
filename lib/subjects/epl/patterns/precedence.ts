// When one event satisfies several of a pattern's filters, their order decides the order of its matches, and which
// side of an `or`, `and not` or `until` wins. In Esper it falls out of a tree of indexes, whose shape is kept here.
import { compareValues, keyOf } from '../expressions';
import type { Frame } from '../expressions/scope';
import { bucketOf, javaHash } from '../values/java-hash';
import type { EventType, Value } from '../types';
import type { Term } from './terms';
import type { Archive } from '../state/archive';
import type { Precedence } from '../runtime/contracts';
import { SparseMap } from '../values/sparse-map';

const NO_RANK: Value[] = [];

/** A node of the tree. Levels alternate: an index, and then the values that are filed in it. */
export class Place implements Precedence {
  private children: SparseMap<unknown, Place> | undefined = undefined;
  private born = 0;
  /** With none it is as if it were not there. */
  private users = 0;
  private age = 0;
  private isKept = false;
  private readonly depth: number;

  /** Siblings go by `rank`, and then by age. */
  private constructor(
    private readonly parent: Place | undefined,
    private readonly key: unknown,
    private readonly rank: Value[],
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
  }

  /** The patterns of one statement go by `order`. */
  static root(order: number): Place {
    return new Place(undefined, undefined, [order]);
  }

  /** Files a filter below this root. A term whose index exists is used first, and a subtype goes before its supertypes. */
  enter(type: EventType, terms: Term[], tags: Frame): Place {
    const only = terms.length === 1 ? (terms[0] as Term).values(tags) : undefined;
    const remaining =
      terms.length > 1 ? terms.map((term) => ({ term, values: term.values(tags) })) : undefined;
    let place = (this.find(type) ?? this.add(type, [-type.supertypes.length])).use();
    if (only) return place.file(terms[0] as Term, only);
    while (remaining && remaining.length > 0) {
      let known = 0;
      while (known < remaining.length && !place.find(remaining[known]?.term.index)?.users) known++;
      if (known === remaining.length) known = 0;
      const { term, values } = remaining[known] as (typeof remaining)[number];
      for (; known < remaining.length - 1; known++)
        remaining[known] = remaining[known + 1] as (typeof remaining)[number];
      remaining.pop();
      place = place.file(term, values);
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
      const its = depth === 0 ? type : key;
      const below = (above.find(its) ?? above.add(its, rank)).use();
      below.age = age;
      above.born = born;
      return below;
    }, this);
  }

  /** A place below this one that is not filed, for a term that has no rival among the indexes. */
  below(term: Term, tags: Frame): Place {
    return new Place(this, undefined, rankOf(term, term.values(tags))).keep();
  }

  /** From now on it is never left. */
  keep(): this {
    this.isKept = true;
    return this;
  }

  leave(): void {
    if (this.isKept) return;
    this.users--;
    for (let above = this.parent; above?.parent; above = above.parent) above.users--;
  }

  /** What is further down comes before what stops at a place above it. */
  compare(other: Place): number {
    if (this === other) return 0;
    if (this.depth > other.depth) return (this.parent as Place).compare(other) || -1;
    if (this.depth < other.depth) return this.compare(other.parent as Place) || 1;
    const above = this.parent === other.parent ? 0 : (this.parent as Place).compare(other.parent as Place);
    if (above !== 0) return above;
    for (let index = 0; index < this.rank.length; index++) {
      const order = compareValues(this.rank[index] as Value, other.rank[index] ?? null);
      if (order !== 0) return order;
    }
    return this.age - other.age;
  }

  private file(term: Term, values: Value[]): Place {
    const index = (this.find(term.index) ?? this.add(term.index, NO_RANK)).use();
    const key = keyOf(values);
    return (index.find(key) ?? index.add(key, rankOf(term, values))).use();
  }

  private find(key: unknown): Place | undefined {
    return this.children?.entries.get(key);
  }

  private add(key: unknown, rank: Value[]): Place {
    this.children ??= new SparseMap(Place.isVacant);
    return this.children.add(key, new Place(this, key, rank));
  }

  private use(): this {
    if (this.users++ === 0) this.age = (this.parent as Place).born++;
    return this;
  }

  private static isVacant(place: Place): boolean {
    return place.users === 0;
  }
}

/** Thresholds and ranges are gone through in ascending order, and `!=` and formulas in that of a small Java hash table. */
function rankOf({ operator, kind }: Term, values: Value[]): Value[] {
  if (operator === '=') return NO_RANK;
  if (operator[0] === '<' || operator[0] === '>') return values;
  if (['!=', 'is not', 'formula'].includes(operator))
    return values.map((value) => bucketOf(javaHash(value, kind)));
  return /[[(]/.test(operator) ? values.toSorted(compareValues) : [];
}

export interface Filed {
  type: EventType;
  terms: Term[];
  /** Set if its place in the order does not depend on which others are waiting. */
  placeOf: ((tags: Frame) => Place) | undefined;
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

/**
 * Gives each filter its `placeOf`, and says whether it could. It can if they test only equalities and thresholds, and the
 * terms of any two for one type begin alike, so that the one with more always goes first.
 */
export function fixPlaces(filters: Filed[], order: number): boolean {
  const longest = new Map<EventType, Term[]>();
  for (const { type, terms } of filters.toSorted((one, other) => other.terms.length - one.terms.length)) {
    const all = longest.get(type) ?? terms;
    longest.set(type, all);
    const fits = ({ operator, index }: Term, at: number): boolean =>
      /^(=|[<>]=?)$/.test(operator) && index === all[at]?.index;
    if (type.supertypes.length > 0 || !terms.every(fits)) return false;
  }
  const root = Place.root(order);
  for (const filter of filters) {
    const equalities = filter.terms.filter(({ operator }) => operator === '=');
    const thresholds = filter.terms.slice(equalities.length);
    const fixed = root
      .enter(
        filter.type,
        equalities.map((term) => ({ ...term, values: () => [] })),
        [],
      )
      .keep();
    filter.placeOf = (tags) => {
      let place = fixed;
      for (let index = 0; index < thresholds.length; index++)
        place = place.below(thresholds[index] as Term, tags);
      return place;
    };
  }
  return true;
}
