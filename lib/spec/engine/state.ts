import { except, NO_NAMES, unite, type Names } from '../compile/facts';
import type { Bindings } from './values';

/**
 * What remains of a specification after some events. It is plain data that names expressions by id, and it
 * never changes: a step builds a new state that shares the rest, so a refused event costs no undoing.
 */
export type State = Constant | Term | Pair | Filter | Closure | Scope;

/** Worked out when a state is built, so that nothing has to search a deep one. */
interface Summary {
  /** Whether the trace may end here. */
  halts: boolean;
  unbound: Names;
}

export interface Constant extends Summary {
  kind: 'empty' | 'all';
}

/** An expression as it is written, with the values of its variables. */
export interface Term extends Summary {
  kind: 'term';
  id: number;
  bindings: Bindings;
  /** The rounds of `a{n}` that have begun. */
  rounds: number;
  isStar: boolean;
}

export interface Pair extends Summary {
  kind: 'concatenation' | 'shuffle' | 'intersection';
  left: State;
  right: State;
}

export interface Filter extends Summary {
  kind: 'filter';
  left: State;
  right: State;
  selector: Term;
}

export interface Closure extends Summary {
  kind: 'closure';
  body: State;
}

/** A `let` whose variable has no value yet. */
export interface Scope extends Summary {
  kind: 'let';
  body: State;
  name: string;
}

export const EMPTY: State = { kind: 'empty', halts: true, unbound: NO_NAMES };
export const ALL: State = { kind: 'all', halts: true, unbound: NO_NAMES };

// The builders below drop what can no longer matter, which keeps the state of a loop from growing.
// None of them changes a verdict.

export function pair(kind: Pair['kind'], left: State, right: State): State {
  if (left.kind !== kind) return link(kind, left, right);
  // Nested to the right, the operand that gets first refusal stays at the top.
  const operands: State[] = [];
  let rest: State = left;
  for (; rest.kind === kind; rest = rest.right) operands.push(rest.left);
  return operands.reduceRight((tail, head) => link(kind, head, tail), link(kind, rest, right));
}

function link(kind: Pair['kind'], left: State, right: State): State {
  const neutral = kind === 'intersection' ? 'all' : 'empty';
  if (left.kind === neutral) return right;
  if (right.kind === neutral) return left;
  if (left.kind === 'all' && right.halts && right.unbound.length === 0) return left;
  // `a* a*` is `a*`, and `a /\ a` is `a`.
  if (left.kind === 'term' && (kind === 'intersection' || (kind === 'concatenation' && left.isStar))) {
    const neighbour = right.kind === kind ? right.left : right;
    if (neighbour.kind === 'term' && sameTerm(left, neighbour)) return right;
  }
  return { kind, halts: left.halts && right.halts, unbound: unite(left.unbound, right.unbound), left, right };
}

export function filter(selector: Term, left: State, right: State): State {
  const isSettled = selector.unbound.length === 0;
  if (left.kind === 'all' && right.kind === 'all') return ALL;
  const repeats =
    isSettled && left.kind === 'filter' && left.right.kind === 'all' && sameTerm(left.selector, selector);
  if (repeats) return filter(selector, left.left, right);
  const unbound = unite(selector.unbound, unite(left.unbound, right.unbound));
  return { kind: 'filter', halts: left.halts && right.halts, unbound, left, right, selector };
}

function sameTerm(a: Term, b: Term): boolean {
  if (a.id !== b.id || a.rounds !== b.rounds) return false;
  let [first, second] = [a.bindings, b.bindings];
  while (first && second && first.name === second.name && first.value === second.value) {
    [first, second] = [first.rest, second.rest];
  }
  return first === second;
}

export function closure(body: State): State {
  if (body.kind === 'all' || body.kind === 'empty' || body.kind === 'closure') return body;
  return { kind: 'closure', halts: true, unbound: body.unbound, body };
}

export function scope(name: string, body: State): State {
  if (!body.unbound.includes(name)) return body;
  return {
    kind: 'let',
    halts: body.halts,
    unbound: except(body.unbound, (other) => other === name),
    body,
    name,
  };
}
