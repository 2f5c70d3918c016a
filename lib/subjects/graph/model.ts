// Both kinds of model in one form: a deterministic machine. In an event sequence graph each node is a state, an arc
// is a transition on the event of its target, and a node with an arc to `]` is final.
import type { Json } from '../../base/input/json';
import { someOf } from '../../base/text/words';
import type { Data } from '../../spec/syntax/tree';

export interface Guard {
  text: string;
  condition: Data;
}

export interface Assignment {
  text: string;
  variable: string;
  value: Data;
}

export interface Variable {
  name: string;
  initial: Json;
}

/** A property of an event that guards or actions read, as the variable `event.PATH`. */
export interface Field {
  name: string;
  path: string[];
  /** The values that tests give it. */
  examples: Json[];
}

export interface State {
  /** Unlike that of any other state. */
  name: string;
  final: boolean;
  /** A test may end here only while this holds. */
  finalIf?: Guard;
  /** What the system shows on getting here. A node of an event sequence graph need not say. */
  output?: string;
  /** In an event sequence graph, the event that the node stands for. `[` has none. */
  event?: string;
}

export interface Transition {
  from: number;
  event: string;
  to: number;
  /** Its place among the transitions of its state and event. Absent for the first. */
  rank?: number;
  guard?: Guard;
  assignments?: Assignment[];
  /** The outputs that its actions send. */
  emits?: string[];
  /** It was written with no target. */
  internal?: boolean;
}

export interface Model {
  kind: 'esg' | 'moore';
  /** The first is where every test starts. */
  states: State[];
  /** For each state, by event. The first whose guard holds is taken. */
  exits: Map<string, Transition[]>[];
  /** Every event, once. A mutant keeps the original's. */
  events: string[];
  /** Whether it has guards or transitions with no event, so that a path in its drawing need not be a test. */
  guarded: boolean;
  /** Only those that a guard depends on. */
  variables: Variable[];
  /** By event. */
  fields: Map<string, Field[]>;
}

export const START = '[';
export const FINISH = ']';
/** The event of a transition that is taken as soon as its guard holds. No name is empty. */
export const NO_EVENT = '';
export const FIELD_PREFIX = 'event.';

/** The limits that docs/reference/limits.md states. */
export const LIMITS = {
  transitions: 100_000,
  nameLength: 1000,
  eventsInTests: 5_000_000,
  sequenceLength: 10,
  sample: 200_000,
  variables: 200,
  examplesOfEvent: 1000,
  stepsWithNoEvent: 16,
  tries: 300_000,
  paths: 10_000,
} as const;

/** Of one kind, about one model. */
export const MOST_WARNINGS = 5;

export const stateAt = ({ states }: Model, index: number): State => states[index] as State;

export const exitsOf = ({ exits }: Model, state: number): Map<string, Transition[]> =>
  exits[state] as Map<string, Transition[]>;

export const transitionsFrom = (model: Model, state: number): Transition[] =>
  [...exitsOf(model, state).values()].flat();

export const transitionsOf = (model: Model): Transition[] =>
  model.exits.flatMap((_, state) => transitionsFrom(model, state));

export const emitsOf = (model: Model): string[] => [
  ...new Set(transitionsOf(model).flatMap(({ emits = [] }) => emits)),
];

export const guardsOf = (model: Model): Guard[] => [
  ...transitionsOf(model).flatMap(({ guard }) => guard ?? []),
  ...model.states.flatMap(({ finalIf }) => finalIf ?? []),
];

/** The states whose arc to `]` counts as an arc. A Moore machine has no such arcs. */
export const finishingNodes = ({ kind, states }: Model): number[] =>
  kind === 'esg' ? [...states.keys()].filter((index) => states[index]?.final) : [];

export const arcCount = (model: Model): number => transitionsOf(model).length + finishingNodes(model).length;

// The points that a run reaches.
export const slotOf = ({ from, event, rank }: Pick<Transition, 'from' | 'event' | 'rank'>): string =>
  `${from} ${event}${rank ? `\t${rank}` : ''}`;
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

const bracketed = (guard?: Guard): string => (guard ? ` [${guard.text}]` : '');

/** Such as `boil [boils < 2]`. */
export const triggerOf = ({ event, guard, rank }: Transition): string =>
  `${event}${guard || !rank ? bracketed(guard) : ' [else]'}`.trim();

/** Such as `/ boils++`, if it has actions. */
export function effectOf({ assignments = [], emits = [] }: Transition): string[] {
  const actions = [
    ...new Set(assignments.map(({ text }) => text)),
    ...emits.map((name) => `emit('${name}')`),
  ];
  return actions.length === 0 ? [] : [`/ ${actions.join('; ')}`];
}

export function describeTransition(model: Model, transition: Transition): string {
  const [source, target] = [stateAt(model, transition.from).name, stateAt(model, transition.to).name];
  return model.kind === 'esg'
    ? `${source} → ${target}${bracketed(transition.guard)}`
    : `${source} –${triggerOf(transition)}→ ${target}`;
}

export const describeFinish = (model: Model, state: number): string =>
  `${stateAt(model, state).name} → ${FINISH}${bracketed(stateAt(model, state).finalIf)}`;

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
