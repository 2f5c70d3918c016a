import { chain, rebuild, runsOut } from '../state/build';
import type { Instance } from '../state/instances';
import { EMPTY, type State, type Timer } from '../state/state';
import type { Terms } from '../state/terms';

export interface Miss {
  timer: Timer;
  /** What was still due. */
  body: State;
  instance: Instance | undefined;
  /** False if the trace could have ended without it, as it can before any round of a heartbeat. */
  owed: boolean;
}

/** A part of the state in which a timer runs out. */
interface Part {
  state: State;
  parent: Part | undefined;
  /** The innermost instance in which it stands. */
  instance: Instance | undefined;
  children: Part[];
  result: State;
  miss?: Miss;
  /** Whether a deadline was missed in it, with no other arm of a union to fall back on. */
  failed: boolean;
  owed: boolean;
  dropped: boolean;
}

/** The state once its first timers have run out, and the deadlines that were missed. Sets the attempt's time. */
export function expire(terms: Terms, root: State): { state: State; misses: Miss[] } {
  const time = root.due;
  terms.attempt.time = time;
  const parts: Part[] = [];
  const add = (state: State | undefined, parent?: Part, instance = parent?.instance): void => {
    if (!state || state.due > time) return;
    const owed = !state.halts && (parent?.owed ?? true);
    const part = {
      state,
      parent,
      instance,
      children: [],
      result: state,
      owed,
      failed: false,
      dropped: false,
    };
    parts.push(part);
    parent?.children.push(part);
  };
  add(root);
  for (const part of parts) {
    const { state } = part;
    if (state.kind === 'chain')
      for (const instance of state.instances.dueBy(time)) add(instance.state, part, instance);
    if ('body' in state) add(state.body, part);
    if ('left' in state) {
      add(state.left, part);
      add(state.kind === 'concatenation' ? state.started : state.right, part);
    }
  }
  for (const part of parts.toReversed()) {
    part.failed = part.children.some(({ failed }) => failed);
    part.result = expirePart(terms, part, time);
  }
  for (const part of parts) part.dropped ||= part.parent?.dropped ?? false;
  const misses = parts.flatMap(({ miss, dropped }) => (miss && !dropped ? [miss] : []));
  return { state: (parts[0] as Part).result, misses };
}

function expirePart(terms: Terms, part: Part, time: number): State {
  const { state, children, instance } = part;
  const after = (operand: State): State =>
    children.find((child) => child.state === operand)?.result ?? operand;
  if (state.kind === 'quiet') return EMPTY;
  if (state.kind === 'chain') {
    const changed = children.filter((child) => child.instance !== instance);
    const edits = changed.map((child) => ({ instance: child.instance as Instance, state: child.result }));
    return chain(state.instances, after(state.body), edits);
  }
  if (state.kind === 'deadline' && runsOut(state.timer) <= time) {
    const body = after(state.body);
    terms.attempt.time = state.timer.at;
    if (body.halts) return EMPTY;
    part.failed = true;
    part.miss = { timer: state.timer, body, instance, owed: part.owed };
    return body;
  }
  const [lost, other] = children.filter(({ failed }) => failed);
  if (state.kind === 'union' && lost && !other) {
    lost.dropped = true;
    part.failed = false;
    return after(lost.state === state.left ? state.right : state.left);
  }
  return rebuild(state, after);
}
