// Both kinds of model in one form: a deterministic machine. In an event sequence graph each node is a state, an arc
// is a transition on the event of its target, and a node with an arc to `]` is final.
import { someOf } from '../../base/text/words';

export interface State {
  /** Unlike that of any other state. */
  name: string;
  final: boolean;
  /** What the system shows on getting here. A node of an event sequence graph need not say. */
  output?: string;
  /** In an event sequence graph, the event that the node stands for. `[` has none. */
  event?: string;
}

export interface Transition {
  from: number;
  event: string;
  to: number;
}

export interface Model {
  kind: 'esg' | 'moore';
  /** The first is where every test starts. */
  states: State[];
  /** For each state, by event. */
  exits: Map<string, Transition>[];
  /** Every event, once. A mutant keeps the original's. */
  events: string[];
}

export const START = '[';
export const FINISH = ']';

/** The limits that docs/reference/limits.md states. */
export const LIMITS = {
  transitions: 100_000,
  nameLength: 1000,
  eventsInTests: 5_000_000,
  sequenceLength: 10,
  sample: 200_000,
} as const;

export const stateAt = ({ states }: Model, index: number): State => states[index] as State;

export const exitsOf = ({ exits }: Model, state: number): Map<string, Transition> =>
  exits[state] as Map<string, Transition>;

export const transitionsOf = ({ exits }: Model): Transition[] => exits.flatMap((row) => [...row.values()]);

/** The states whose arc to `]` counts as an arc. A Moore machine has no such arcs. */
export const finishingNodes = ({ kind, states }: Model): number[] =>
  kind === 'esg' ? [...states.keys()].filter((index) => states[index]?.final) : [];

export const arcCount = (model: Model): number =>
  model.exits.reduce((sum, { size }) => sum + size, finishingNodes(model).length);

// The points that a run reaches, beside `slotOf` for each event that a state is offered.
export const statePoint = (state: number): string => `in ${state}`;
export const finishPoint = (state: number): string => `end ${state}`;

/** Each kind's own words for its parts. */
export const WORDS = {
  esg: { kind: 'event sequence graph', state: 'node', transition: 'arc' },
  moore: { kind: 'Moore machine', state: 'state', transition: 'transition' },
} as const;

export const OPERATORS = {
  esg: { insert: 'iA', delete: 'dA', reverse: 'rA' },
  moore: { insert: 'iT', delete: 'dT', reverse: 'rT' },
} as const;

export type Action = keyof typeof OPERATORS.esg;

export function describeTransition(model: Model, { from, event, to }: Transition): string {
  const [source, target] = [stateAt(model, from).name, stateAt(model, to).name];
  return model.kind === 'esg' ? `${source} → ${target}` : `${source} –${event}→ ${target}`;
}

export const describeFinish = (model: Model, state: number): string =>
  `${stateAt(model, state).name} → ${FINISH}`;

/** Such as `after "open"` or `in "locked"`. */
export function describePosition(model: Model, state: number): string {
  if (model.kind === 'moore') return `in "${stateAt(model, state).name}"`;
  return state === 0 ? 'at the start' : `after "${stateAt(model, state).name}"`;
}

const MOST_LISTED = 8;

export function listNames(names: string[]): string {
  const quoted = names.map((name) => `"${name}"`);
  return someOf(quoted, MOST_LISTED);
}

export function describeRefusal(model: Model, state: number, event: string): string {
  const allowed = [...exitsOf(model, state).keys()];
  const fault = model.events.includes(event)
    ? `"${event}" cannot happen ${describePosition(model, state)}`
    : `"${event}" is not an event of the model`;
  return `${fault}; expected ${allowed.length === 0 ? 'no more events' : listNames(allowed)}`;
}
