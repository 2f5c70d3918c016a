import { NO_NAMES, type Names } from '../compile/facts';
import type { Hole } from '../compile/recursion';
import type { KeptWitness } from './footprint';
import type { Instance, Instances } from './instances';
import type { Bindings } from '../values/bindings';

/**
 * What remains of a specification after some events. A step changes nothing: it builds a new state that shares
 * the rest, so a refused event costs no undoing. Once an event is taken, `settle` makes that state the current one.
 */
export type State = Constant | Term | Pair | Filter | Closure | Scope | Round | Deadline | Quiet | Chain;

/** What `settle` has yet to do in a state: start timers, or file instances. */
export const TIMERS = 1;
export const INSTANCES = 2;
export const NEVER = Infinity;

/** Worked out when a state is built, so that nothing has to search a deep one. */
export interface Summary {
  /** Whether the trace may end here. */
  halts: boolean;
  unbound: Names;
  /** `TIMERS`, `INSTANCES`, both or 0. */
  raw: number;
  /** When its first timer runs out. */
  due: number;
  size: number;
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
  kind: 'concatenation' | 'shuffle' | 'intersection' | 'union';
  left: State;
  right: State;
  /** Set if the other operand is to become an instance. */
  hole: Hole | undefined;
  /** While a concatenation's left operand could be over: the right one, with its timers running. */
  started: State | undefined;
}

export interface Filter extends Summary {
  kind: 'filter';
  left: State;
  right: State;
  selector: Term;
  hole: Hole | undefined;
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

/** A repeat or an option, whose next round has its timers running but has taken no event. */
export interface Round extends Summary {
  kind: 'round';
  body: State;
  repeat: Term;
  optional: boolean;
}

export interface Timer {
  /** The `within` that set it. */
  origin: Term;
  at: number;
  startedBy: KeptWitness | undefined;
}

export interface Deadline extends Summary {
  kind: 'deadline';
  body: State;
  timer: Timer;
}

export interface Quiet extends Summary {
  kind: 'quiet';
  origin: Term;
}

/** Operators nested in each other's holes, kept as an indexed list of instances around the innermost operand. */
export interface Chain extends Summary {
  kind: 'chain';
  instances: Instances;
  /** The innermost operand. No instance has an unbound variable, so only this one can bind any. */
  body: State;
  /** What `settle` is to change in `instances`, outermost first. */
  edits: Edit[];
}

export interface Edit {
  instance: Instance;
  state: State;
}

/** Never added to: the first edit gets a list of its own, with no room to spare. */
export const NO_EDITS: Edit[] = [];
export const EMPTY: State = { kind: 'empty', halts: true, unbound: NO_NAMES, raw: 0, due: NEVER, size: 0 };
export const ALL: State = { kind: 'all', halts: true, unbound: NO_NAMES, raw: 0, due: NEVER, size: 0 };
