// Finds the events of one stream that go with a row, through an index on the equalities of a `where` clause.
import {
  asSortable,
  compareValues,
  compileCondition,
  compileExpression,
  keyOf,
  looseKey,
  plainProperty,
  slotsRead,
} from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import { propertyReader } from '../values/records';
import type { Expression } from '../syntax/expression-tree';
import { contains } from '../syntax/walk';
import type { EplEvent, Value } from '../types';
import { type Events, NONE } from '../windows/window';
import { lookBackCall } from './look-back';
import type { Archive } from '../state/archive';

/** An indexed property. It is `loose` if there is no schema to say whether a number may come as text. */
export interface Column {
  property: string;
  loose: boolean;
}

/** A property of the stream that is looked up, and the value that it has to have. */
interface Equality extends Column {
  value(frame: Frame): Value;
}

/** A comparison of such a property with what is known. */
interface Bound {
  rank?(frame: Frame): Value;
  holds(frame: Frame): boolean;
}

export interface Lookup {
  /** With none, every event is a candidate. */
  columns: Column[];
  key(frame: Frame): unknown;
  /** Puts candidates in the order of the property that is compared, as Esper's sorted indexes give them. */
  narrow(candidates: Iterable<EplEvent>, frame: Frame): Iterable<EplEvent>;
}

/** The ways to read a condition as a property on one side, and on the other what it is compared with. */
function sidesOf(condition: Expression): { equal: boolean; side: Expression; others: Expression[] }[] {
  if (condition.kind === 'range' && !condition.negated) {
    const { operand, low, high } = condition;
    return [{ equal: false, side: operand, others: [low, high] }];
  }
  if (condition.kind !== 'binary' || !['=', 'is', '<', '<=', '>', '>='].includes(condition.operator))
    return [];
  const equal = condition.operator === '=' || condition.operator === 'is';
  return [
    { equal, side: condition.left, others: [condition.right] },
    { equal, side: condition.right, others: [condition.left] },
  ];
}

/** Whether it is `property in (…)`, with a list of what is known. */
function isListedIn(
  condition: Expression,
  slot: number,
  known: (slot: number) => boolean,
  scope: Scope,
): boolean {
  if (condition.kind !== 'in' || condition.negated || !Array.isArray(condition.among)) return false;
  const reads = condition.among.flatMap((item) => [...slotsRead(item, scope)]);
  return plainProperty(condition.operand, scope)?.slot === slot && reads.every(known);
}

export interface Constraints {
  equalities: Equality[];
  bounds: Bound[];
  /** The slots that they read, besides the one that is looked up. */
  reads: Set<number>;
}

/** What `conditions` say about the events in `slot`, given the slots that are `known`. */
export function constraintsOn(
  slot: number,
  known: (slot: number) => boolean,
  conditions: Expression[],
  scope: Scope,
): Constraints {
  const found: Constraints = { equalities: [], bounds: [], reads: new Set() };
  for (const condition of conditions) {
    if (contains(condition, lookBackCall)) continue;
    if (isListedIn(condition, slot, known, scope))
      found.bounds.push({ holds: compileCondition(condition, scope) });
    for (const { equal, side, others } of sidesOf(condition)) {
      const plain = plainProperty(side, scope);
      if (plain?.slot !== slot) continue;
      const reads = others.flatMap((other) => [...slotsRead(other, scope)]);
      if (!reads.every(known)) continue;
      for (const read of reads) found.reads.add(read);
      if (!equal) {
        const rank = asSortable(compileExpression(side, scope)).evaluate;
        found.bounds.push({ rank, holds: compileCondition(condition, scope) });
        continue;
      }
      const { type, evaluate: value } = compileExpression(others[0] as Expression, scope);
      const loose = type.kind === 'untyped' || plain.type.kind === 'untyped';
      found.equalities.push({ property: plain.property, loose, value });
      if (!loose) continue;
      // Loose keys are shared by a few values that are not equal.
      const holds = compileCondition(condition, scope);
      found.bounds.push({ holds: (frame) => value(frame) === null || holds(frame) });
    }
  }
  return found;
}

function keyReader<Source>(
  parts: { loose: boolean; value(source: Source): Value }[],
): (source: Source) => unknown {
  if (parts.length === 0) return () => null;
  const readers = parts.map(({ loose, value }) =>
    loose ? (source: Source) => looseKey(value(source)) : value,
  );
  return (source) => keyOf(readers.map((read) => read(source)));
}

function compareRanks(a: Value[], b: Value[]): number {
  return a.reduce<number>((order, value, index) => order || compareValues(value, b[index] ?? null), 0);
}

export function lookupFor(slot: number, { equalities, bounds }: Omit<Constraints, 'reads'>): Lookup {
  const ordered = equalities.toSorted((a, b) => compareValues(a.property, b.property));
  const ranks = bounds.flatMap((bound) => bound.rank ?? []);
  return {
    columns: ordered.map(({ property, loose }) => ({ property, loose })),
    key: keyReader(ordered),
    narrow(candidates, frame) {
      if (bounds.length === 0) return candidates;
      const within: { event: EplEvent; rank: Value[] }[] = [];
      for (const event of candidates) {
        frame[slot] = event;
        if (bounds.every((bound) => bound.holds(frame)))
          within.push({ event, rank: ranks.map((rank) => rank(frame)) });
      }
      return within.sort((a, b) => compareRanks(a.rank, b.rank)).map(({ event }) => event);
    },
  };
}

/** Events by the values of some properties, in order of arrival for each. */
export class EventIndex {
  private readonly buckets = new Map<unknown, Set<EplEvent>>();
  private readonly keyOf: (event: EplEvent) => unknown;

  constructor(columns: Column[]) {
    this.keyOf = keyReader(
      columns.map(({ property, loose }) => ({ loose, value: propertyReader(property) })),
    );
  }

  update(inserted: Iterable<EplEvent>, removed: Events): void {
    const { buckets } = this;
    for (const event of inserted) {
      const key = this.keyOf(event);
      const bucket = buckets.get(key);
      if (bucket) bucket.add(event);
      else buckets.set(key, new Set<EplEvent>().add(event));
    }
    for (const event of removed) {
      const key = this.keyOf(event);
      const bucket = buckets.get(key);
      if (bucket?.delete(event) && bucket.size === 0) buckets.delete(key);
    }
  }

  find(lookup: Lookup, frame: Frame): Iterable<EplEvent> {
    const bucket = this.buckets.get(lookup.key(frame));
    return bucket ? lookup.narrow(bucket, frame) : NONE;
  }

  all(): EplEvent[] {
    return [...this.buckets.values()].flatMap((bucket) => [...bucket]);
  }

  persist(archive: Archive): void {
    const events = archive.value(this.all());
    if (archive.loading) this.replace(events);
  }

  replace(events: Iterable<EplEvent>): void {
    this.buckets.clear();
    this.update(events, NONE);
  }
}
