// Finds the events of one stream that go with a row, through an index on the equalities of a `where` clause.
import {
  asSortable,
  compareValues,
  compileCondition,
  compileExpression,
  keyOfValue,
  looseKey,
  plainProperty,
  slotsRead,
} from '../expressions';
import type { Frame, Scope, Typed } from '../expressions/scope';
import type { BinaryOperator, Expression } from '../syntax/expression-tree';
import { contains } from '../syntax/walk';
import type { Value } from '../types';
import type { Events } from '../windows/window';
import { lookBackCall } from './look-back';
import { keyCode } from '../expressions/analysis';
import { codeOf, inline, ofEvent } from '../expressions/inline';
import { listComparison } from '../expressions/values';
import { type Code, commas, every, js, lines, NOTHING, slotCode } from '../values/code';
import { appended, sortFirst, NONE } from '../values/lists';
import { boundsOf } from '../expressions/bounds';
import { isPlainNumber } from './ranking';

/** An indexed property. It is `loose` if there is no schema to say whether a number may come as text. */
export interface Column {
  property: string;
  loose: boolean;
}

/** A property of the stream that is looked up, and the value that it has to have. */
export interface Equality extends Column {
  value(frame: Frame): Value;
}

/** A comparison of such a property with what is known. */
interface Bound {
  rank?(frame: Frame): Value;
  /** Set if it keeps a property between two numbers, of which one may be infinite. */
  range?: { property: string; ends: [Code, Code] } | undefined;
  holds(frame: Frame): boolean;
}

export interface Lookup {
  /** With none, every event is a candidate. */
  columns: Column[];

  key(frame: Frame): unknown;
  /** Puts candidates in the order of the property that is compared, as Esper's sorted indexes give them. */
  narrow(candidates: Events, frame: Frame): Events;
  /** Statements that run `body` with each candidate of an `EventIndex` in its slot of `f`, in that order. */
  each(index: Code, body: Code): Code;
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

const binary = (operator: BinaryOperator, left: Expression, right: Expression): Expression => {
  const at = { start: left.start, end: left.end };
  return { kind: 'binary', operator, left, right, operatorAt: at, ...at };
};

/** For `property in (known, …)` and `known in (property, …)`, what holds of the events that Esper's index finds. */
function listedIn(
  condition: Expression,
  slot: number,
  known: (slot: number) => boolean,
  scope: Scope,
): Expression | undefined {
  if (condition.kind !== 'in' || condition.negated || !Array.isArray(condition.among)) return undefined;
  const { operand, among } = condition;
  const isOwn = (part: Expression): boolean => plainProperty(part, scope)?.slot === slot;
  const isKnown = (part: Expression): boolean => [...slotsRead(part, scope)].every(known);
  const kindOf = (part: Expression): string => compileExpression(part, scope).type.kind;
  const isAlike = (item: Expression): boolean =>
    [kindOf(operand), 'untyped'].includes(kindOf(item)) || kindOf(operand) === 'untyped';
  if (isOwn(operand)) return among.every(isKnown) && among.some(isAlike) ? condition : undefined;
  const own = among.filter(isOwn);
  if (
    own.length === 0 ||
    !own.every(isAlike) ||
    !isKnown(operand) ||
    !among.every((item) => isOwn(item) || isKnown(item))
  )
    return undefined;
  return own.reduce((found, item) => binary('or', found, binary('is', operand, item)), condition);
}

/** `1 in [1:1)` is true, but Esper's indexes find nothing in such a range. */
function asIndexed(condition: Expression): Expression {
  if (condition.kind !== 'range' || condition.lowClosed === condition.highClosed) return condition;
  return binary('and', condition, binary('!=', condition.low, condition.high));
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
    const listed = listedIn(condition, slot, known, scope);
    if (listed) found.bounds.push({ holds: compileCondition(listed, scope) });
    for (const { equal, side, others } of sidesOf(condition)) {
      const plain = plainProperty(side, scope);
      if (plain?.slot !== slot) continue;
      const reads = others.flatMap((other) => [...slotsRead(other, scope)]);
      if (!reads.every(known)) continue;
      for (const read of reads) found.reads.add(read);
      if (!equal) {
        const rank = asSortable(compileExpression(side, scope)).evaluate;
        // What is watched for mutation testing has to be evaluated.
        const bounds = scope.environment.instrument ? undefined : boundsOf(condition, side, others, scope);
        const range = bounds && { property: plain.property, ends: bounds.ends };
        found.bounds.push({ rank, range, holds: compileCondition(asIndexed(condition), scope) });
        continue;
      }
      const { type, evaluate: value } = compileExpression(others[0] as Expression, scope);
      const loose = type.kind === 'untyped' || plain.type.kind === 'untyped';
      found.equalities.push({ property: plain.property, loose, value });
      if (!loose) continue;
      // Loose keys are shared by a few values that are not equal.
      const holds = compileCondition(condition, scope);
      found.bounds.push({ holds: inline(js`${codeOf(value)} === null || ${codeOf(holds)}`) });
    }
  }
  return found;
}

export function keyOfParts(parts: { loose: boolean; value: Code }[]): Code {
  return keyCode(parts.map(({ loose, value }) => js`${loose ? looseKey : keyOfValue}(${value})`));
}

function sorterBy(ranks: Typed['evaluate'][], slot: number): (events: Events) => Events {
  const rankOf = ofEvent(inline<Value[]>(js`[${commas(ranks.map(codeOf))}]`), slot);
  const compare = listComparison(ranks.map(() => ({ sign: 1 })));
  return (events) => {
    if (events.length < 2) return events;
    const ranked = events.map((event) => ({ event, rank: rankOf(event) }));
    sortFirst(ranked, ranked.length, (a, b) => compare(a.rank, b.rank));
    return ranked.map(({ event }) => event);
  };
}

export function lookupFor(slot: number, { equalities, bounds }: Omit<Constraints, 'reads'>): Lookup {
  const ordered = equalities.toSorted((a, b) => compareValues(a.property, b.property));
  const ranks = bounds.flatMap((bound) => bound.rank ?? []);
  const sorted = ranks.length > 0 ? sorterBy(ranks, slot) : undefined;
  const key = keyOfParts(ordered.map(({ loose, value }) => ({ loose, value: codeOf(value) })));
  const within = every(bounds.map(({ holds }) => codeOf(holds)));
  const isWithin = inline<boolean>(within);
  const own = slotCode(slot);
  const ranking = rankingCode(bounds.filter(({ rank }) => rank));
  const scan = (body: Code): Code => js`
    for (let place = 0; place < bucket.span; place++) {
      const event = bucket.slot(place);
      if (event === undefined) continue;
      ${own} = event;
      if (${within}) { ${body} }
    }`;
  return {
    columns: ordered.map(({ property, loose }) => ({ property, loose })),

    key: inline(key),
    narrow(candidates, frame) {
      if (bounds.length === 0) return candidates;
      let found: Events = NONE;
      for (const event of candidates) {
        frame[slot] = event;
        if (isWithin(frame)) found = appended(found, event);
      }
      return sorted?.(found) ?? found;
    },
    each(index, body) {
      const bucket = js`const bucket = ${index}.bucket(${key});`;
      if (!sorted) return js`{ ${bucket} ${scan(body)} }`;
      return js`{
        ${bucket}
        let ranking, found = ${NONE};
        ${ranking}
        if (ranking === undefined) ${scan(js`found = ${appended}(found, event);`)}
        if (found.length > 1) found = ${sorted}(found);
        for (let place = 0; ; place++) {
          const event = ranking !== undefined ? ranking.next() : place < found.length ? found[place] : undefined;
          if (event === undefined) break;
          ${own} = event;
          if (ranking === undefined || ${within}) { ${body} }
        }
      }`;
    },
  };
}

/** Statements that set `ranking`, if these bounds are all on one property and `bucket` can be searched by it. */
function rankingCode(bounds: Bound[]): Code {
  const ranges = bounds.flatMap(({ range }) => range ?? []);
  const property = ranges[0]?.property;
  if (
    property === undefined ||
    ranges.length < bounds.length ||
    ranges.some((range) => range.property !== property)
  )
    return NOTHING;
  const narrowings = ranges.map(
    ({ ends: [one, other] }) => js`{
    const one = ${one}, other = ${other};
    if (${isPlainNumber}(one) && ${isPlainNumber}(other)) {
      low = Math.max(low, Math.min(one, other));
      high = Math.min(high, Math.max(one, other));
    }
  }`,
  );
  return js`if ((ranking = bucket.rankingBy(${property})) !== undefined) {
    let low = -Infinity, high = Infinity;
    ${lines(narrowings)}
    ranking.seek(low, high);
  }`;
}
