// What every reader makes, and the checks that turn it into a model.
import { InputError, type Place } from '../../../base/input/input-error';
import { disambiguator } from '../../../base/structures/digests';
import { LIMITS, listNames, stateAt, WORDS, type Model, type State, type Transition } from '../model';
import { uselessStates } from '../paths';

/** Lazy, as finding a place in a large file is slow. */
export type Locate = () => Place;

/** Its name may be another's too. */
export type DraftState = State & { locate: Locate };

export interface DraftTransition {
  from: DraftState;
  event: string;
  to: DraftState;
  locate: Locate;
}

export interface Draft {
  kind: Model['kind'];
  initial: DraftState;
  states: DraftState[];
  transitions: DraftTransition[];
}

/** Names are drawn on one line and compared as typed, so line breaks and stray blanks go. */
export function cleanName(written: string | number, locate: Locate): string {
  const name = String(written).replace(/\s+/g, ' ').trim();
  if (name === '') throw new InputError('this name is empty', locate());
  if (name.length > LIMITS.nameLength)
    throw new InputError(`this name is longer than the limit of ${LIMITS.nameLength} characters`, locate());
  return name;
}

export function checkSize(transitions: number, locate: Locate): void {
  if (transitions > LIMITS.transitions)
    throw new InputError(`the model has more arcs than the limit of ${LIMITS.transitions}`, locate());
}

export function toModel({ kind, initial, ...draft }: Draft): Model {
  const words = WORDS[kind];
  checkSize(draft.transitions.length, initial.locate);
  const drafts = [initial, ...draft.states.filter((state) => state !== initial)];
  const indexes = new Map(drafts.map((state, index) => [state, index]));
  const unique = disambiguator((name, count) => (count === 0 ? name : `${name} (${count + 1})`));
  const model: Model = {
    kind,
    states: drafts.map(({ name, final, output, event }) => ({ name: unique(name), final, output, event })),
    exits: drafts.map(() => new Map<string, Transition>()),
    events: [...new Set(draft.transitions.map(({ event }) => event))],
  };
  const nameOf = (state: number): string => stateAt(model, state).name;

  for (const { event, locate, ...ends } of draft.transitions) {
    const [from, to] = [indexes.get(ends.from), indexes.get(ends.to)] as [number, number];
    const rival = model.exits[from]?.get(event);
    if (rival && rival.to !== to) {
      const fault = `"${event}" leads from "${nameOf(from)}" both to "${nameOf(rival.to)}" and to "${nameOf(to)}"`;
      throw new InputError(`the model is not deterministic: ${fault}; rename one of the events`, locate());
    }
    model.exits[from]?.set(event, { from, event, to });
  }
  if (model.events.length === 0) throw new InputError('the model has no event', initial.locate());

  const useless = uselessStates(model);
  if (!useless) return model;
  const { states, reason } = useless;
  const subject = `the ${words.state}${states.length > 1 ? 's' : ''} ${listNames(states.map(nameOf))}`;
  throw new InputError(
    `${subject} ${reason}; add ${kind === 'esg' ? 'an' : 'a'} ${words.transition}, or look for a misspelt name`,
    drafts[states[0] ?? 0]?.locate(),
  );
}
