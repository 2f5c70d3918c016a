// What every reader makes, and the checks that turn it into a model.
import { InputError, type Place } from '../../../base/input/input-error';
import type { Json } from '../../../base/input/json';
import { disambiguator } from '../../../base/structures/digests';
import type { Code } from '../expressions/parse';
import {
  exitsOf,
  LIMITS,
  listNames,
  NO_EVENT,
  stateAt,
  WORDS,
  type Model,
  type State,
  type Transition,
} from '../model';
import { uselessStates } from '../paths';
import { startOf } from '../walk';
import { Behaviour } from './behaviour';

/** Lazy, as finding a place in a large file is slow. */
export type Locate = () => Place;

/** Its name may be another's too. */
export interface DraftState extends Omit<State, 'finalIf'> {
  finalIf?: Code;
  /** Its output is its name, unless the model's actions emit outputs. */
  showsName?: boolean;
  locate: Locate;
}

export interface DraftTransition {
  from: DraftState;
  event: string;
  to: DraftState;
  guard?: Code;
  actions?: Code[];
  internal?: boolean;
  locate: Locate;
}

export interface Draft {
  kind: Model['kind'];
  initial: DraftState;
  states: DraftState[];
  /** Those of one state and event are tried in this order. */
  transitions: DraftTransition[];
  /** The first values of variables, and the actions that run before the first event. */
  variables?: Json;
  setup?: Code[];
  /** By event and field, the values that tests use. */
  examples?: Json;
  /** How the format gives a variable its first value. */
  adviceOnVariables: string;
}

/** Names are drawn on one line and compared as typed, so line breaks and stray blanks go, and accents take one form. */
export function cleanName(written: string | number, locate: Locate): string {
  const name = String(written).normalize().replace(/\s+/g, ' ').trim();
  if (name === '') throw new InputError('this name is empty', locate());
  if (name.length > LIMITS.nameLength)
    throw new InputError(`this name is longer than the limit of ${LIMITS.nameLength} characters`, locate());
  return name;
}

export function checkSize(transitions: number, locate: Locate): void {
  if (transitions > LIMITS.transitions)
    throw new InputError(`the model has more arcs than the limit of ${LIMITS.transitions}`, locate());
}

export function toModel(draft: Draft, warn: (warning: string) => void): Model {
  const { kind, initial } = draft;
  checkSize(draft.transitions.length, initial.locate);
  const behaviour = new Behaviour(draft, warn);
  const drafts = [initial, ...draft.states.filter((state) => state !== initial)];
  const indexes = new Map(drafts.map((state, index) => [state, index]));
  const transitions = draft.transitions.map((each): Transition => ({
    from: indexes.get(each.from) as number,
    event: each.event,
    to: indexes.get(each.to) as number,
    ...behaviour.effectsOf(each),
    ...(each.internal && { internal: true }),
  }));
  const emits = transitions.some((each) => each.emits);
  const unique = disambiguator((name, count) => (count === 0 ? name : `${name} (${count + 1})`));
  const model: Model = {
    kind,
    states: drafts.map(({ name, final, finalIf, output, showsName, event }) => ({
      name: unique(name),
      final,
      ...(finalIf && { finalIf: behaviour.guardOf(finalIf) }),
      output: showsName && !emits ? name : output,
      event,
    })),
    exits: drafts.map(() => new Map<string, Transition[]>()),
    events: [...new Set(transitions.map(({ event }) => event))].filter((event) => event !== NO_EVENT),
    guarded:
      transitions.some(({ guard, event }) => guard ?? event === NO_EVENT) ||
      drafts.some(({ finalIf }) => finalIf),
    variables: behaviour.variables,
    fields: behaviour.fields(),
  };
  transitions.forEach((each, index) =>
    addTransition(model, each, (draft.transitions[index] as DraftTransition).locate),
  );
  if (model.events.length === 0) throw new InputError('the model has no event', initial.locate());
  checkUseful(model, drafts);
  const { obstacle } = startOf(model);
  if (obstacle !== undefined) throw new InputError(`at the start, ${obstacle}`, initial.locate());
  return model;
}

/** One with no guard is tried last, and there is at most one such. */
function addTransition(model: Model, transition: Transition, locate: Locate): void {
  const { from, event, to } = transition;
  const choices = exitsOf(model, from).get(event) ?? [];
  const rival = choices.at(-1)?.guard ? undefined : choices.at(-1);
  if (rival && !transition.guard) {
    if (rival.to === to) return;
    const nameOf = (state: number): string => stateAt(model, state).name;
    const fault = `"${event}" leads from "${nameOf(from)}" both to "${nameOf(rival.to)}" and to "${nameOf(to)}"`;
    throw new InputError(
      `the model is not deterministic: ${fault}; rename one of the events, or give one a guard`,
      locate(),
    );
  }
  const first = choices.length - Number(rival !== undefined);
  choices.splice(first, 0, transition);
  for (let rank = Math.max(1, first); rank < choices.length; rank++)
    (choices[rank] as Transition).rank = rank;
  exitsOf(model, from).set(event, choices);
}

function checkUseful(model: Model, drafts: DraftState[]): void {
  const { kind } = model;
  const words = WORDS[kind];
  const nameOf = (state: number): string => stateAt(model, state).name;
  const useless = uselessStates(model);
  if (!useless) return;
  const { states, reason } = useless;
  const subject = `the ${words.state}${states.length > 1 ? 's' : ''} ${listNames(states.map(nameOf))}`;
  throw new InputError(
    `${subject} ${reason}; add ${kind === 'esg' ? 'an' : 'a'} ${words.transition}, or look for a misspelt name`,
    drafts[states[0] ?? 0]?.locate(),
  );
}
