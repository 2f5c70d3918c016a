import { CompileError } from '../errors';
import { compileCondition, compileExpression } from '../expressions';
import type { Frame, Scope, Slot } from '../expressions/scope';
import { propertyReader } from '../records';
import type { Expression } from '../syntax/expression-tree';
import type { Filter } from '../syntax/pattern-tree';
import { childrenOf } from '../syntax/walk';
import type { EplEvent, EplType, EventType, Value } from '../types';
import type { CompiledFilter, FilterKey } from './contracts';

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
  for (const condition of filter.conditions.flatMap(conjuncts)) {
    const test = compileCondition(condition, scope);
    planner.refuseNarrowing(condition);
    // What is watched for mutation testing has to be evaluated.
    const key = indexed && !scope.environment.instrument ? planner.keyOf(condition) : undefined;
    if (key) keys.push(key.key);
    if (!key?.exact) tests.push(test);
  }
  keys.sort((one, other) => Number(one.property > other.property) - Number(one.property < other.property));
  return { type, slot: own.slot, keys, rest: allOf(tests) };
}

export function allOf(tests: ((frame: Frame) => boolean)[]): CompiledFilter['rest'] {
  if (tests.length < 2) return tests[0];
  return (frame) => {
    for (const test of tests) if (!test(frame)) return false;
    return true;
  };
}

function conjuncts(expression: Expression): Expression[] {
  const bare = unwrapped(expression);
  return bare.kind === 'binary' && bare.operator === 'and'
    ? [bare.left, bare.right].flatMap(conjuncts)
    : [expression];
}

function unwrapped(expression: Expression): Expression {
  return expression.kind === 'parentheses' ? unwrapped(expression.inner) : expression;
}

interface Comparison {
  property: Expression;
  path: string[];
  value: Expression;
}

class Planner {
  /** For looking at an expression's type, unwatched. */
  private readonly scope: Scope;

  constructor(
    private readonly own: Slot,
    private readonly type: EventType,
    scope: Scope,
  ) {
    this.scope = scope.environment.instrument
      ? { ...scope, environment: { ...scope.environment, instrument: undefined } }
      : scope;
  }

  /** A key is not `exact` if it only narrows down the events that the condition has to be tested on. */
  keyOf(condition: Expression): { key: FilterKey; exact: boolean } | undefined {
    const bare = unwrapped(condition);
    if (bare.kind !== 'binary' || bare.operator !== '=') return undefined;
    const comparison = this.comparison(bare.left, bare.right) ?? this.comparison(bare.right, bare.left);
    if (!comparison) return undefined;
    const { kind } = compileExpression(comparison.property, this.scope).type;
    const { type, evaluate } = compileExpression(comparison.value, this.scope);
    const read = pathReader(comparison.path);
    const property = JSON.stringify(comparison.path);
    if (kind === 'untyped') {
      const value = (frame: Frame): Value => loosely(evaluate(frame));
      return {
        key: { property: `~${property}`, read: (event) => loosely(read(event)), value },
        exact: false,
      };
    }
    const same = kind === type.kind && (WIDTHS.has(kind) || kind === 'string' || kind === 'boolean');
    const widened = type.kind === 'int' && (kind === 'long' || kind === 'double');
    return same || widened ? { key: { property, read, value: evaluate }, exact: true } : undefined;
  }

  /** Esper's filters convert a value to the property's type, and refuse one that would lose by it. */
  refuseNarrowing(condition: Expression): void {
    const bare = unwrapped(condition);
    if (bare.kind === 'in' && Array.isArray(bare.among)) {
      const comparisons = bare.among.map((value) => this.comparison(bare.operand, value));
      if (comparisons.every((comparison) => comparison))
        comparisons.forEach((comparison) => this.refuseWider(comparison));
    }
    if (bare.kind !== 'binary') return;
    if (bare.operator === 'and' || bare.operator === 'or') {
      this.refuseNarrowing(bare.left);
      this.refuseNarrowing(bare.right);
    } else if (COMPARISONS.has(bare.operator))
      this.refuseWider(this.comparison(bare.left, bare.right) ?? this.comparison(bare.right, bare.left));
  }

  private refuseWider(comparison: Comparison | undefined): void {
    if (!comparison) return;
    const { kind } = compileExpression(comparison.property, this.scope).type;
    const given = compileExpression(comparison.value, this.scope).type.kind;
    if ((WIDTHS.get(given) ?? 0) <= (WIDTHS.get(kind) ?? Infinity)) return;
    const name = comparison.path.join('.');
    throw new CompileError(
      `a filter cannot compare the ${kind} ${name} with a ${given}: write cast(${name}, ${given})`,
      comparison.value,
    );
  }

  private comparison(property: Expression, value: Expression): Comparison | undefined {
    const path = this.ownPath(unwrapped(property));
    return path && this.isFixed(value) ? { property, path, value } : undefined;
  }

  private ownPath(expression: Expression): string[] | undefined {
    if (expression.kind !== 'chain' || expression.root) return undefined;
    const path = expression.links.flatMap((link) =>
      link.kind === 'property' && !link.dynamic ? [link.name.text] : [],
    );
    const [first] = path;
    if (first === undefined || path.length < expression.links.length || !this.isOwn(first)) return undefined;
    const isStream = this.scope.slots.some(({ names }) => names.includes(first));
    if (!isStream) return path;
    return this.own.names.includes(first) && path.length > 1 && !this.type.properties.has(first)
      ? path.slice(1)
      : undefined;
  }

  private isOwn(name: string): boolean {
    if (this.own.names.includes(name) || this.type.properties.has(name)) return true;
    return this.type.open && !this.isOutside(name) && !this.scope.environment.variable(name);
  }

  /** An earlier tag, or something of the context. */
  private isOutside(name: string): boolean {
    if (name === 'context') return true;
    for (let scope: Scope | undefined = this.scope; scope; scope = scope.outer) {
      if (scope.slots.some((slot) => slot !== this.own && slot.names.includes(name))) return true;
      if (scope.fixed?.has(name)) return true;
    }
    return false;
  }

  /** Whether it stays the same while a subscription lasts. */
  private isFixed(expression: Expression): boolean {
    if (expression.kind === 'literal') return true;
    if (expression.kind === 'chain') {
      const [first] = expression.links;
      if (expression.root || first?.kind !== 'property' || this.isOwn(first.name.text)) return false;
      const steady = expression.links.every(
        (link) => link.kind === 'property' || (link.kind === 'index' && this.isFixed(link.index)),
      );
      return (
        steady &&
        (this.isOutside(first.name.text) ||
          this.scope.environment.variable(first.name.text)?.constant === true)
      );
    }
    const computes = ['parentheses', 'negate', 'binary'].includes(expression.kind);
    return computes && childrenOf(expression).every((child) => this.isFixed(child));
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
  const number = Number(value);
  if (!Number.isNaN(number)) return number;
  const word = value.trim().toLowerCase();
  return word === 'true' || word === 'false' ? Number(word === 'true') : value;
}
