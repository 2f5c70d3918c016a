import { allOf } from '../runtime/filter-index';
import { CompileError } from '../errors';
import { compileCondition, compileExpression } from '../expressions';
import { compileTotalOrdering, isOrdering } from '../expressions/operators/comparison';
import { compileIn, compileRange } from '../expressions/operators/membership';
import type { Frame, Scope, Slot, Typed } from '../expressions/scope';
import { propertyReader } from '../values/records';
import { conjunctsOf, childrenOf, unwrapped } from '../syntax/walk';
import type { Expression, ExpressionOf } from '../syntax/expression-tree';
import type { Filter } from '../syntax/pattern-tree';
import { printExpression } from '../syntax/print';
import type { EplEvent, EplType, EventType, Value } from '../types';
import type { CompiledFilter, FilterKey, FilterRange } from '../runtime/contracts';
import { Operands } from './filter-operands';
import { codeOf, direct, inline, ofEvent } from '../expressions/inline';
import { booleanSpelled } from '../expressions/values';
import { commas, js } from '../values/code';
import { parseNumber } from '../values/numbers';
import { boundsOf } from '../expressions/bounds';

const COMPARISONS = new Set(['=', '!=', '<', '<=', '>', '>=', 'is', 'is not']);
const WIDTHS = new Map<EplType['kind'], number>([
  ['int', 0],
  ['long', 1],
  ['float', 2],
  ['double', 3],
]);

/** With `indexed`, conditions of the form `property = value` become keys. */
export function compileFilter(
  filter: Filter,
  own: Slot,
  outer: Scope,
  type: EventType,
  indexed: boolean,
): CompiledFilter {
  const others = outer.slots
    .filter(({ slot }) => slot !== own.slot)
    .map((slot) => ({ ...slot, implicit: false }));
  const scope: Scope = { ...outer, slots: [own, ...others] };
  const planner = new Planner(own, type, scope);
  const keys: FilterKey[] = [];
  const tests: ((frame: Frame) => boolean)[] = [];
  let range: FilterRange | undefined;
  // What is watched for mutation testing has to be evaluated.
  const isIndexed = indexed && !scope.environment.instrument;
  for (const condition of filter.conditions.flatMap(conjunctsOf)) {
    const leaves = leavesOf(condition);
    const test = compileCondition(condition, {
      ...scope,
      special: (part, inner) =>
        (leaves.includes(part) ? planner.compileIndexed(part, inner) : undefined) ??
        scope.special?.(part, inner),
    });
    for (const leaf of leaves) planner.refuseNarrowing(leaf);
    const key = isIndexed ? planner.keyOf(condition) : undefined;
    if (key) keys.push(key.key);
    if (!key?.exact) tests.push(test);
    if (isIndexed) range ??= planner.rangeOf(condition);
  }
  keys.sort((one, other) => Number(one.property > other.property) - Number(one.property < other.property));
  return { type, slot: own.slot, keys, rest: allOf(tests), range };
}

/** The conditions that `and` and `or` join. */
function leavesOf(expression: Expression): Expression[] {
  const bare = unwrapped(expression);
  return bare.kind === 'binary' && (bare.operator === 'and' || bare.operator === 'or')
    ? [bare.left, bare.right].flatMap(leavesOf)
    : [bare];
}

class Planner {
  /** For looking at an expression's type, unwatched. */
  private readonly scope: Scope;
  private readonly operands: Operands;

  constructor(
    private readonly own: Slot,
    type: EventType,
    scope: Scope,
  ) {
    this.scope = scope.environment.instrument
      ? { ...scope, environment: { ...scope.environment, instrument: undefined } }
      : scope;
    this.operands = new Operands(own, type, this.scope);
  }

  /** A key is not `exact` if it only narrows down the events that the condition has to be tested on. */
  keyOf(condition: Expression): { key: FilterKey; exact: boolean } | undefined {
    const bare = unwrapped(condition);
    const sides = bare.kind === 'binary' && bare.operator === '=' ? this.sidesOf(bare) : undefined;
    const path = sides && this.operands.ownPath(unwrapped(sides.subject));
    if (!path) return undefined;
    const subject = compileExpression(sides.subject, this.scope);
    const { kind } = subject.type;
    const { type, evaluate, constant } = compileExpression(sides.value, this.scope);
    const property = JSON.stringify(path);
    if (kind === 'untyped') {
      // Read as an expression, which warns of a name that no event has.
      const read = ofEvent(inline<Value>(js`${loosely}(${codeOf(subject.evaluate)})`), this.own.slot);
      const value = inline<Value>(js`${loosely}(${codeOf(evaluate)})`);
      return { key: { property: `~${property}`, read, value }, exact: false };
    }
    const same = kind === type.kind && (WIDTHS.has(kind) || kind === 'string' || kind === 'boolean');
    const widened = type.kind === 'int' && (kind === 'long' || kind === 'double');
    return same || widened
      ? {
          key: { property, read: pathReader(path), value: constant ? evaluate : direct(evaluate) },
          exact: true,
        }
      : undefined;
  }

  rangeOf(condition: Expression): FilterRange | undefined {
    const bare = unwrapped(condition);
    if (bare.kind === 'range' && !bare.negated) return this.range(bare, bare.operand, [bare.low, bare.high]);
    const sides = bare.kind === 'binary' && isOrdering(bare.operator) && this.sidesOf(bare);
    return sides ? this.range(bare, sides.subject, [sides.value]) : undefined;
  }

  private range(condition: Expression, subject: Expression, ends: Expression[]): FilterRange | undefined {
    const path = this.operands.ownPath(unwrapped(subject));
    if (!path || !ends.every((end) => this.operands.isFixed(end))) return undefined;
    const bounds = boundsOf(condition, subject, ends, this.scope);
    if (!bounds) return undefined;
    const { evaluate } = compileExpression(subject, this.scope);

    let generated: ((event: EplEvent) => Value) | undefined;
    return {
      name: JSON.stringify([path, ends.length, bounds.sign]),
      read: (event) => (generated ??= ofEvent(evaluate, this.own.slot))(event),
      sign: bounds.sign,
      bounds: inline(js`[${commas(bounds.ends)}]`),
    };
  }

  /** Esper's index treats a threshold, a range or a list a little otherwise than an expression does. */
  compileIndexed(leaf: Expression, scope: Scope): Typed | undefined {
    if (leaf.kind === 'binary') {
      const { operator } = leaf;
      const sides = isOrdering(operator) && this.sidesOf(leaf);
      if (!sides || compileExpression(sides.subject, this.scope).type.kind !== 'double') return undefined;
      const [left, right] = [compileExpression(leaf.left, scope), compileExpression(leaf.right, scope)];
      return compileTotalOrdering(operator, left, right, leaf.operatorAt, scope);
    }
    if ((leaf.kind !== 'range' && leaf.kind !== 'in') || !this.operands.isSubject(leaf.operand))
      return undefined;
    const values = childrenOf(leaf).slice(1);
    if (values.length === 0 || !values.every((value) => this.operands.isFixed(value))) return undefined;
    return leaf.kind === 'range' ? compileRange(leaf, scope, true) : compileIn(leaf, values, scope, true);
  }

  /** Esper's filters convert a value to the type of what it is compared with, and refuse one that would lose by it. */
  refuseNarrowing(leaf: Expression): void {
    if (leaf.kind === 'in' && Array.isArray(leaf.among) && this.operands.isSubject(leaf.operand)) {
      for (const value of leaf.among) {
        if (this.operands.ownPath(unwrapped(value))) break;
        if (this.operands.isFixed(value)) this.refuseWider(leaf.operand, value);
      }
    }
    if (leaf.kind !== 'binary' || (leaf.right.kind === 'literal' && !WIDTHS.get(leaf.right.type))) return;
    const sides = COMPARISONS.has(leaf.operator) && this.sidesOf(leaf);
    if (sides) this.refuseWider(sides.subject, sides.value);
  }

  private refuseWider(subject: Expression, value: Expression): void {
    const given = compileExpression(value, this.scope).type.kind;
    const { kind } = compileExpression(subject, this.scope).type;
    if ((WIDTHS.get(given) ?? 0) <= (WIDTHS.get(kind) ?? Infinity)) return;
    const name = printExpression(subject);
    throw new CompileError(
      `a filter cannot compare the ${kind} ${name} with a ${given}: write cast(${name}, ${given})`,
      value,
    );
  }

  private sidesOf({
    left,
    right,
  }: ExpressionOf<'binary'>): { subject: Expression; value: Expression } | undefined {
    return [
      { subject: left, value: right },
      { subject: right, value: left },
    ].find(({ subject, value }) => this.operands.isSubject(subject) && this.operands.isFixed(value));
  }
}

function pathReader(path: string[]): (event: EplEvent) => Value {
  return path.map(propertyReader).reduce((owner, read) => (event) => {
    const value = owner(event);
    return typeof value === 'object' && value !== null ? read(value as EplEvent) : null;
  });
}

/** The same for all values with no schema that can be equal, such as 5 and "5". */
function loosely(value: Value): Value {
  if (value === null) return null;
  if (typeof value === 'object') return '';
  if (typeof value !== 'string') return Number(value);
  const spelled = parseNumber(value) ?? booleanSpelled(value);
  return spelled === undefined ? value : Number(spelled);
}
