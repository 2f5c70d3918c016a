// The builders drop what can no longer matter, which keeps the state of a loop from growing.
// None of them changes a verdict.
import { except, NO_NAMES, unite } from '../compile/facts';
import type { Hole } from '../compile/recursion';
import { isOver, type Instances } from './instances';
import {
  ALL,
  INSTANCES,
  TIMERS,
  type Edit,
  type Pair,
  type Quiet,
  type State,
  type Term,
  type Timer,
} from './state';

/** An event at the very deadline is in time, so a timer runs out a microsecond later. */
const JUST_AFTER = 0.001;

export function pair(kind: Pair['kind'], left: State, right: State, hole?: Hole): State {
  const isPlain = (state: State): state is Pair => state.kind === kind && !state.hole && !state.started;
  if (left.kind !== kind || hole || kind === 'union' || !isPlain(left)) return link(kind, left, right, hole);
  // Nested to the right, the operand that gets first refusal stays at the top.
  const operands: State[] = [];
  let rest: State = left;
  for (; isPlain(rest); rest = rest.right) operands.push(rest.left);
  return operands.reduceRight((tail, head) => link(kind, head, tail), link(kind, rest, right));
}

function link(kind: Pair['kind'], left: State, right: State, hole?: Hole): State {
  if (kind === 'union') return node(kind, left, right);
  const neutral = kind === 'intersection' ? 'all' : 'empty';
  if (left.kind === neutral) return right;
  if (right.kind === neutral) return left;
  if (left.kind === 'all' && right.halts && right.unbound.length === 0 && isTimeless(right)) return left;
  // `a* a*` is `a*`, and `a /\ a` is `a`.
  if (left.kind === 'term' && (kind === 'intersection' || (kind === 'concatenation' && left.isStar))) {
    const neighbour = right.kind === kind ? right.left : right;
    if (neighbour.kind === 'term' && sameTerm(left, neighbour)) return right;
  }
  return node(kind, left, right, hole);
}

/** An unsettled chain may hide timers that are yet to start. */
function isTimeless(state: State): boolean {
  return state.due === Infinity && state.raw === 0;
}

/** A pair just as it is given. */
export function node(kind: Pair['kind'], left: State, right: State, hole?: Hole, started?: State): Pair {
  const waits = kind === 'concatenation';
  const laterRaw = started ? started.raw : left.halts ? right.raw & TIMERS : 0;
  return {
    kind,
    halts: kind === 'union' ? left.halts || right.halts : left.halts && (started ?? right).halts,
    unbound: unite(left.unbound, right.unbound),
    raw: left.raw | (waits ? laterRaw : right.raw) | (hole ? INSTANCES : 0),
    due: Math.min(left.due, (started ?? right).due),
    size: left.size + right.size,
    left,
    right,
    hole,
    started,
  };
}

export function filter(selector: Term, left: State, right: State, hole?: Hole): State {
  const isSettled = selector.unbound.length === 0;
  if (left.kind === 'all' && right.kind === 'all') return ALL;
  const repeats =
    isSettled && left.kind === 'filter' && left.right.kind === 'all' && sameTerm(left.selector, selector);
  if (repeats) return filter(selector, left.left, right, hole);
  return {
    kind: 'filter',
    halts: left.halts && right.halts,
    unbound: unite(selector.unbound, unite(left.unbound, right.unbound)),
    raw: left.raw | right.raw | (hole ? INSTANCES : 0),
    due: Math.min(left.due, right.due),
    size: 1 + left.size + right.size,
    left,
    right,
    selector,
    hole,
  };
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
  const { unbound, raw, due, size } = body;
  return { kind: 'closure', halts: true, unbound, raw, due, size, body };
}

export function scope(name: string, body: State): State {
  if (!body.unbound.includes(name)) return body;
  const { halts, raw, due, size } = body;
  return {
    kind: 'let',
    halts,
    unbound: except(body.unbound, (other) => other === name),
    raw,
    due,
    size,
    body,
    name,
  };
}

export function round(repeat: Term, body: State, optional: boolean): State {
  const { halts, raw, due, size } = body;
  return {
    kind: 'round',
    halts: halts || optional,
    unbound: repeat.unbound,
    raw,
    due,
    size,
    body,
    repeat,
    optional,
  };
}

export function deadline(timer: Timer, body: State): State {
  if (body.kind === 'empty') return body;
  const { halts, unbound, raw, size } = body;
  return {
    kind: 'deadline',
    halts,
    unbound,
    raw,
    due: Math.min(body.due, runsOut(timer)),
    size: size + 1 + (timer.startedBy?.parts ?? 0),
    body,
    timer,
  };
}

export function runsOut(timer: Timer): number {
  return timer.at + JUST_AFTER;
}

export function quiet(origin: Term, until: number): Quiet {
  return { kind: 'quiet', halts: false, unbound: NO_NAMES, raw: 0, due: until, size: 1, origin };
}

/** The chain as it will be once the edits are made. */
export function chain(instances: Instances, body: State, edits: Edit[]): State {
  let { count, unfinished, size } = instances;
  for (const { instance, state } of edits) {
    if (isOver(instance.role, state)) count -= 1;
    unfinished += Number(instance.state.halts) - Number(state.halts);
    size += state.size - instance.state.size;
  }
  if (count === 0) return body;
  return {
    kind: 'chain',
    halts: body.halts && unfinished === 0,
    unbound: body.unbound,
    raw: body.raw | (edits.length > 0 ? INSTANCES : 0),
    due: Math.min(body.due, instances.due),
    size: body.size + size + count,
    instances,
    body,
    edits,
  };
}

/** The operands in which a variable can be unbound. */
export function operandsOf(state: State): State[] {
  if (state.kind === 'filter') return [state.selector, state.left, state.right];
  if ('left' in state)
    return state.started ? [state.left, state.right, state.started] : [state.left, state.right];
  if (state.kind === 'round') return [state.repeat, state.body];
  return 'body' in state ? [state.body] : [];
}

/** The same operator, on what `after` makes of each of those operands. */
export function rebuild(state: State, after: (operand: State) => State): State {
  switch (state.kind) {
    case 'filter':
      return filter(after(state.selector) as Term, after(state.left), after(state.right), state.hole);
    case 'concatenation':
    case 'shuffle':
    case 'intersection':
    case 'union': {
      const [left, right] = [after(state.left), after(state.right)];
      if (!state.started) return pair(state.kind, left, right, state.hole);
      const started = after(state.started);
      return left.kind === 'empty' ? started : node(state.kind, left, right, undefined, started);
    }
    case 'closure':
      return closure(after(state.body));
    case 'let':
      return scope(state.name, after(state.body));
    case 'round':
      return round(after(state.repeat) as Term, after(state.body), state.optional);
    case 'deadline':
      return deadline(state.timer, after(state.body));
    case 'chain':
      return chain(state.instances, after(state.body), state.edits);
    default:
      return state;
  }
}
