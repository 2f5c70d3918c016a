// For an event of each stream, the order in which the other streams are looked up.
import { CompileError } from '../errors';
import { compileCondition, plainProperty, slotsRead } from '../expressions';
import type { Scope } from '../expressions/scope';
import type { Expression } from '../syntax/expression-tree';
import type { Select, Stream } from '../syntax/statement-tree';
import { conjunctsOf } from '../syntax/walk';
import { type Constraints, constraintsOn, type Lookup, lookupFor } from './lookup';

export interface Step {
  slot: number;
  lookup: Lookup;
  /** Whether a row goes on without this stream, if it has no match. */
  optional: boolean;
  /** How many of the steps after it are reached through it, and so are skipped with it. */
  dependents: number;
}

/** An `on` clause. It ties the stream that it follows to an earlier one. */
interface Tie {
  earlier: number;
  later: number;
  kind: NonNullable<Stream['join']>['kind'];
  conditions: Expression[];
}

/** The stream of which the expression is a property, or a property of a property. */
function slotOfPath(side: Expression, scope: Scope): number | undefined {
  const isPath = side.kind === 'chain' && !side.root && side.links.every(({ kind }) => kind !== 'call');
  const [slot, other] = isPath ? slotsRead(side, scope) : [];
  return other === undefined ? slot : undefined;
}

/** An index has only plain properties, so a nested one is compared event by event. */
function nestedBounds(slot: number, conditions: Expression[], scope: Scope): Constraints['bounds'] {
  return conditions.flatMap((condition) => {
    if (condition.kind !== 'binary') return [];
    const indexed = [condition.left, condition.right].some(
      (side) => plainProperty(side, scope)?.slot === slot,
    );
    return indexed ? [] : { holds: compileCondition({ ...condition, operator: 'is' }, scope) };
  });
}

function tieOf(stream: Stream, later: number, scope: Scope): Tie {
  const conditions = conjunctsOf(stream.join?.on);
  let earlier: number | undefined;
  for (const condition of conditions) {
    compileCondition(condition, scope);
    const sides =
      condition.kind === 'binary' && condition.operator === '=' ? [condition.left, condition.right] : [];
    const slots = sides.flatMap((side) => slotOfPath(side, scope) ?? []).sort((a, b) => a - b);
    if (slots.length !== 2) {
      throw new CompileError(
        '"on" takes only equalities of two properties: put other conditions in "where"',
        condition,
      );
    }
    if (slots[1] !== later || slots[0] === later || slots[0] !== (earlier ??= slots[0])) {
      throw new CompileError(
        '"on" has to compare the stream that is joined with one stream before it',
        condition,
      );
    }
  }
  return { earlier: earlier ?? later - 1, later, kind: stream.join?.kind ?? 'inner', conditions };
}

/** From `a.x = b.x` and `b.x = c.x`, also `a.x = c.x`. */
function impliedEqualities(conditions: Expression[], scope: Scope): Expression[] {
  const classes = new Map<string, Map<string, Expression>>();
  const implied: Expression[] = [];
  for (const condition of conditions) {
    if (condition.kind !== 'binary' || condition.operator !== '=') continue;
    const [left, right] = [condition.left, condition.right].map((side) => {
      const plain = plainProperty(side, scope);
      const name = plain && `${plain.slot}.${plain.property}`;
      return name === undefined ? undefined : (classes.get(name) ?? new Map([[name, side]]));
    });
    if (!left || !right || left === right) continue;
    for (const a of left.values()) {
      for (const b of right.values()) implied.push({ ...condition, left: a, right: b });
    }
    const merged = new Map([...left, ...right]);
    for (const name of merged.keys()) classes.set(name, merged);
  }
  return implied;
}

function planInner(start: number, count: number, conditions: Expression[], scope: Scope): Step[] {
  const done = [start];
  const steps: Step[] = [];
  while (done.length < count) {
    const options = Array.from({ length: count }, (_, slot) => slot)
      .filter((slot) => !done.includes(slot))
      .map((slot) => ({ slot, ...constraintsOn(slot, (other) => done.includes(other), conditions, scope) }));
    const next =
      options.find((option) => option.reads.has(done.at(-1) as number)) ??
      options.find((option) => option.reads.size > 0) ??
      (options[0] as (typeof options)[number]);
    done.push(next.slot);
    // One equality for each property is enough, as `where` tests them all.
    const equalities = next.equalities.filter(
      (one, index, all) =>
        all.findIndex(({ property, loose }) => property === one.property && loose === one.loose) === index,
    );
    steps.push({
      slot: next.slot,
      lookup: lookupFor(next.slot, { ...next, equalities }),
      optional: false,
      dependents: 0,
    });
  }
  return steps;
}

function planOuter(from: number, ties: Tie[], all: Tie[], scope: Scope): Step[] {
  const branches = ties
    .filter((tie) => tie.earlier === from || tie.later === from)
    .map((tie) => {
      const slot = tie.earlier === from ? tie.later : tie.earlier;
      const remaining = ties.filter((other) => other !== tie);
      const beyond = planOuter(slot, remaining, all, scope);
      const reached = [slot, ...beyond.map((step) => step.slot)];
      // In Esper an inner join holds for the whole row, and not only for its own side of an outer join.
      const required = all.some((other) => other.kind === 'inner' && reached.includes(other.later));
      const optional =
        !required && (tie.kind === 'full' || tie.kind === (slot === tie.later ? 'left' : 'right'));
      const constraints = constraintsOn(slot, (other) => other === from, tie.conditions, scope);
      constraints.bounds.push(...nestedBounds(slot, tie.conditions, scope));
      return [{ slot, lookup: lookupFor(slot, constraints), optional, dependents: beyond.length }, ...beyond];
    });
  return branches.sort((a, b) => Number(a[0]?.optional) - Number(b[0]?.optional)).flat();
}

/** The steps for each stream. As in Esper, an outer join's `on` is settled by the indexes, where null matches null. */
export function planJoin(select: Select, scope: Scope): Step[][] {
  const ties = select.from.slice(1).map((stream, index) => tieOf(stream, index + 1, scope));
  if (ties.some((tie) => tie.kind !== 'inner'))
    return select.from.map((_, slot) => planOuter(slot, ties, ties, scope));
  const stated = [...ties.flatMap((tie) => tie.conditions), ...conjunctsOf(select.where)];
  const conditions = select.from.length > 2 ? [...stated, ...impliedEqualities(stated, scope)] : stated;
  return select.from.map((_, slot) => planInner(slot, select.from.length, conditions, scope));
}
