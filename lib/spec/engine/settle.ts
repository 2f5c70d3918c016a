import { chain, deadline, filter, node, pair, round, closure, scope } from '../state/build';
import { limitIn } from '../values/no-value';
import { Instances } from '../state/instances';
import { TIMERS, NO_EDITS, type Edit, type Filter, type Pair, type State } from '../state/state';
import type { Terms } from '../state/terms';

/** A raw state whose operands are being settled. */
interface Task {
  state: State;
  /** Whether the next event may pass it over, as it may a union's arm. Instances are not filed there. */
  tentative: boolean;
  operands: State[];
  settled: number;
}

/**
 * Makes a stepped state the current one: starts the timers that have become due, and files new and changed
 * instances. The state from before the step is spent afterwards.
 */
export function settle(terms: Terms, root: State): State {
  if (!root.raw) return root;
  const tasks: Task[] = [];
  let done = begin(terms, root, false, tasks);
  for (let task = tasks.at(-1); task; task = tasks.at(-1)) {
    if (done) task.operands[task.settled++] = done;
    const operand = task.operands[task.settled];
    if (operand) {
      done = operand.raw ? begin(terms, operand, task.tentative || isTentative(task), tasks) : operand;
    } else {
      tasks.pop();
      done = finish(terms, task);
    }
  }
  return done as State;
}

function isTentative({ state, settled }: Task): boolean {
  return (
    state.kind === 'union' || state.kind === 'round' || (state.kind === 'concatenation' && settled === 1)
  );
}

/** Gives the settled state if there is nothing to do inside it, and else adds a task. */
function begin(terms: Terms, raw: State, tentative: boolean, tasks: Task[]): State | undefined {
  let state = expanded(terms, raw, tentative);
  if (!state.raw || state.kind === 'term') return state;
  if (state.kind === 'chain' || (!tentative && holdsInstance(state))) {
    const { instances, body, edits } =
      state.kind === 'chain' ? state : { instances: new Instances(), body: state, edits: NO_EDITS };
    state = grown(terms, instances, body, edits);
    if (!state.raw) return state;
  }
  tasks.push({ state, tentative, operands: activeOperands(state), settled: 0 });
  return undefined;
}

function expanded(terms: Terms, raw: State, tentative: boolean): State {
  let state = raw;
  try {
    while (state.kind === 'term' && (tentative ? state.raw & TIMERS : state.raw)) {
      const next = terms.expand(state);
      if (!next) break;
      state = next;
    }
    return state.kind === 'let' && state.raw
      ? narrowed(state.name, expanded(terms, state.body, tentative))
      : state;
  } catch (thrown) {
    // The event is taken already. The next one that meets the same limit will say so.
    limitIn(thrown);
    return raw;
  }
}

/** A variable that only the instance can bind goes with it, so that it does not stand in the chain's way. */
function narrowed(name: string, body: State): State {
  if (!('hole' in body) || !body.hole || body.kind === 'filter' || body[body.hole].unbound.includes(name)) {
    return scope(name, body);
  }
  return pair(body.kind, scope(name, body.left), scope(name, body.right), body.hole);
}

function holdsInstance(state: State): state is Pair | Filter {
  if (!('hole' in state) || !state.hole) return false;
  if (state.kind === 'filter' && state.selector.unbound.length > 0) return false;
  return (state.hole === 'left' ? state.right : state.left).unbound.length === 0;
}

/** Takes the new instances out of a chain's body, and files them at once unless they are raw themselves. */
function grown(terms: Terms, instances: Instances, outermost: State, earlier: Edit[]): State {
  let edits = earlier;
  let body = expanded(terms, outermost, false);
  while (holdsInstance(body)) {
    const inLeft = body.hole === 'left';
    const role = body.kind === 'shuffle' ? (inLeft ? 'after' : 'before') : 'both';
    const instance =
      body.kind === 'filter' ? instances.create('filter', body.selector) : instances.create(role, undefined);
    const edit = { instance, state: inLeft ? body.right : body.left };
    if (edits.length === 0) edits = [edit];
    else edits.push(edit);
    body = expanded(terms, inLeft ? body.left : body.right, false);
  }
  let { raw } = body;
  for (const { state } of edits) raw |= state.raw;
  if (raw)
    return {
      kind: 'chain',
      halts: false,
      unbound: body.unbound,
      raw,
      due: body.due,
      size: 0,
      instances,
      body,
      edits,
    };
  for (const { instance, state } of edits) instances.update(terms, instance, state);
  return chain(instances, body, NO_EDITS);
}

function activeOperands(state: State): State[] {
  if (state.kind === 'chain') {
    const operands = [state.body];
    for (const edit of state.edits) operands.push(edit.state);
    return operands;
  }
  if (state.kind === 'concatenation') {
    const { left, right, started } = state;
    return started || (left.halts && right.raw & TIMERS) ? [left, started ?? right] : [left];
  }
  return 'left' in state ? [state.left, state.right] : 'body' in state ? [state.body] : [];
}

function finish(terms: Terms, { state, operands }: Task): State {
  const result = assemble(terms, state, operands[0] as State, operands);
  // What is still raw cannot be settled as it stands, and is tried again when it changes.
  return result.raw === 0 || result.kind === 'term' ? result : { ...result, raw: 0 };
}

function assemble(terms: Terms, state: State, first: State, operands: State[]): State {
  const second = operands[1];
  switch (state.kind) {
    case 'chain': {
      let position = 0;
      for (const { instance } of state.edits)
        state.instances.update(terms, instance, operands[++position] as State);
      return chain(state.instances, first, NO_EDITS);
    }
    case 'concatenation':
      return node(state.kind, first, state.right, undefined, second);
    case 'shuffle':
    case 'intersection':
    case 'union':
      return node(state.kind, first, second as State, state.hole);
    case 'filter':
      return filter(state.selector, first, second as State, state.hole);
    case 'closure':
      return closure(first);
    case 'let':
      return scope(state.name, first);
    case 'round':
      return round(state.repeat, first, state.optional);
    case 'deadline':
      return deadline(state.timer, first);
    default:
      return state;
  }
}
