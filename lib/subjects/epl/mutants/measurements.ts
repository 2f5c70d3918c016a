// Counts and measures a statement's expressions in an unchanged watched variant. It steers searches, and proves nothing.
import type { Json } from '../../../base/input/json';
import type { Typed } from '../expressions/scope';
import { numberFrom } from '../expressions/coercion';
import { WatchedVariant } from '../engine';
import type { Span } from '../../../base/text/splice';
import type { Expression, ExpressionOf } from '../syntax/expression-tree';
import type { Statement } from '../syntax/statement-tree';
import type { Value } from '../types';
import type { Edit } from './edits';

/** Filters have no index while they are measured, so a long run is measured only at its start. */
const MAX_EVALUATIONS = 10_000;
const MAX_VALUES = 8;

/** Whether each holds with its left side below, equal to and above its right. */
const TRUTHS = new Map([
  ['=', [false, true, false]],
  ['!=', [true, false, true]],
  ['<', [true, false, false]],
  ['<=', [true, true, false]],
  ['>', [false, false, true]],
  ['>=', [false, true, true]],
]);

class Reading {
  count = 0;
  /** For a comparison: how far its left side was, at the least, from being below, equal to and above its right. */
  readonly gaps = [Infinity, Infinity, Infinity];
  readonly values = new Set<Json>();

  constructor(readonly node: ExpressionOf<'binary'>) {}

  compare(left: Value, right: Value): void {
    if (left === null || right === null) return;
    for (const value of this.values.size < MAX_VALUES ? [left, right] : []) {
      if (typeof value === 'string' || Number.isFinite(value)) this.values.add(value as Json);
    }
    const [one, other] = [numberFrom(left), numberFrom(right)];
    const excess =
      one === undefined || other === undefined ? textOrder(left, right) : Number(one) - Number(other);
    if (Number.isNaN(excess)) return;
    const [below, equal, above] = this.gaps as [number, number, number];
    this.gaps[0] = Math.min(below, excess < 0 ? 0 : excess + 1);
    this.gaps[1] = Math.min(equal, Math.abs(excess));
    this.gaps[2] = Math.min(above, excess > 0 ? 0 : 1 - excess);
  }

  /** Another operator differs on some sides; any other edit, on the boundary first. */
  gapFor({ operator, replacement }: Edit): number {
    const own = TRUTHS.get(this.node.operator);
    const other = operator === 'RRO' ? TRUTHS.get(replacement.trim()) : undefined;
    return Math.min(...this.gaps.filter((_, side) => (other ? own?.[side] !== other[side] : side === 1)));
  }
}

const textOrder = (left: Value, right: Value): number =>
  left === right ? 0 : String(left) < String(right) ? -1 : 1;

export class Measurements {
  readonly watchedVariant: WatchedVariant;
  private readonly compiled = new Map<Expression, Typed>();
  private readonly readings = new Map<Expression, Reading>();
  private evaluations = 0;

  constructor(statement: Statement) {
    this.watchedVariant = new WatchedVariant(statement, (node, typed) => this.instrument(node, typed));
  }

  get compared(): Json[] {
    return [...this.readings.values()].flatMap(({ values }) => [...values]);
  }

  /** How often the original came to the operator around the edit, or else to its statement. */
  reached(edit: Edit): number {
    const count = this.around(edit, () => true)?.count ?? this.watchedVariant.woken;
    return this.watchedVariant.done ? Math.max(count, 1) : count;
  }

  distance(edit: Edit): number | undefined {
    const gap = this.around(edit, ({ node }) => TRUTHS.has(node.operator))?.gapFor(edit) ?? Infinity;
    return gap === Infinity ? undefined : gap + 1;
  }

  /** Inner expressions are compiled first. */
  private around({ start, end }: Span, wanted: (reading: Reading) => boolean): Reading | undefined {
    for (const reading of this.readings.values()) {
      if (reading.node.start <= start && end <= reading.node.end && wanted(reading)) return reading;
    }
    return undefined;
  }

  private instrument(node: Expression, typed: Typed): Typed {
    this.compiled.set(node, typed);
    if (node.kind !== 'binary' || typed.constant) return typed;
    const reading = this.readings.get(node) ?? new Reading(node);
    this.readings.set(node, reading);
    const [left, right] = TRUTHS.has(node.operator)
      ? [node.left, node.right].map((side) => this.compiled.get(side))
      : [];
    return {
      type: typed.type,
      evaluate: (frame) => {
        const value = typed.evaluate(frame);
        if (this.watchedVariant.done) return value;
        reading.count += 1;
        if (left && right && value !== null) reading.compare(left.evaluate(frame), right.evaluate(frame));
        if (++this.evaluations > MAX_EVALUATIONS) this.watchedVariant.done = true;
        return value;
      },
    };
  }
}
