// The situations that a model can be in, as a network with no guards: any path in it is a test that keeps to them.
import { labelsOf } from '../inputs';
import {
  exitsOf,
  finishingNodes,
  finishPoint,
  LIMITS,
  NO_EVENT,
  slotOf,
  transitionsOf,
  type Model,
  type Transition,
} from '../model';
import { pathsToFinal, type Network, type PathTree } from '../paths';
import { mayEnd, situationKey, startOf, stepOn, type Situation, type Step } from '../walk';
import { boundariesOf } from './boundaries';
import { NoveltyQueue } from './novelty';

/** From one situation to another. Its event is an input's label. */
export interface Move extends Transition {
  step: Step;
  /** What a test covers by making it: the slots of its transitions, boundaries of guards, and sequences. */
  goals: string[];
}

export interface UnfoldedState {
  situation: Situation;
  final: boolean;
  /** The slots of the last transitions, if sequences are to be covered. */
  history: string[];
  /** The inputs that it has a transition for, and yet refuses. */
  blocked: Move[];
  isExplored: boolean;
}

export interface Unfolding extends Network<Move> {
  model: Model;
  states: UnfoldedState[];
  toFinal: PathTree<Move>;
  /** Whether there is no other situation. */
  isComplete: boolean;
  /** The slots and finishes that no test was found for. */
  missed: Set<string>;
}

/** Explored in any case, as a search that stops at the last transition would miss short ways and boundaries. */
const FEWEST_TRIES = 8000;
/** Each of these many characters in a situation counts as one more try, so that long lists cannot fill the memory. */
const CHARACTERS_PER_TRY = 200;

export interface UnfoldOptions {
  /** How many transitions a situation remembers. */
  memory?: number;
  /** How many inputs may be tried, if the model has guards. */
  mostTries?: number;
}

export function unfold(
  model: Model,
  { memory = 0, mostTries = LIMITS.tries }: UnfoldOptions = {},
): Unfolding {
  const states: UnfoldedState[] = [];
  const exits: Map<string, Move[]>[] = [];
  const indexes = new Map<string, number>();
  const goalLists = new Map<string, string[]>();
  const queue = new NoveltyQueue(model);
  let tries = 0;

  /** Most moves have the goals of an earlier one. */
  function shared(goals: string[]): string[] {
    const key = goals.join('\r');
    if (!goalLists.has(key)) goalLists.set(key, goals);
    return goalLists.get(key) as string[];
  }

  function indexOf(situation: Situation, history: string[]): number {
    const key = [situationKey(situation), ...history].join('\n');
    tries += Math.floor(key.length / CHARACTERS_PER_TRY);
    if (!indexes.has(key)) {
      indexes.set(key, states.length);
      queue.add(states.length, situation);
      states.push({ situation, final: mayEnd(model, situation), history, blocked: [], isExplored: false });
      exits.push(new Map());
    }
    return indexes.get(key) as number;
  }

  function explore(from: number): void {
    const own = states[from] as UnfoldedState;
    own.isExplored = true;
    const events = [...exitsOf(model, own.situation.state).keys()].filter((event) => event !== NO_EVENT);
    for (const label of events.flatMap((event) => labelsOf(model, event))) {
      tries += 1;
      const met: string[] = [];
      const step = stepOn(model, own.situation, label, (tried, bindings) => {
        if (tried.guard) met.push(...boundariesOf(tried.guard.condition, bindings, `${slotOf(tried)}\t?`));
      });
      let { history } = own;
      for (const slot of step.taken.map(slotOf)) {
        met.push(slot);
        if (memory === 0) continue;
        met.push([...history, slot].join('\n'));
        history = [...history, slot].slice(-memory);
      }
      const goals = shared(met);
      if (step.legal)
        exits[from]?.set(label, [{ from, event: label, to: indexOf(step.after, history), step, goals }]);
      else own.blocked.push({ from, event: label, to: from, step, goals });
    }
  }

  const wanted = [...transitionsOf(model).map(slotOf), ...finishingNodes(model).map(finishPoint)];
  function result(isComplete: boolean): Unfolding {
    const toFinal = pathsToFinal({ states, exits });
    const missed = new Set(wanted);
    if (toFinal.has(0)) for (const each of startOf(model).taken) missed.delete(slotOf(each));
    for (const [index, { final, situation }] of states.entries()) {
      if (final) missed.delete(finishPoint(situation.state));
      for (const [move] of exits[index]?.values() ?? [])
        if (move && toFinal.has(move.to)) for (const goal of move.goals) missed.delete(goal);
    }
    return { model, states, exits, toFinal, isComplete, missed };
  }

  indexOf(startOf(model).after, []);
  const most = model.guarded ? mostTries + wanted.length : Infinity;
  let nextLook = model.guarded ? Math.min(most, FEWEST_TRIES) : Infinity;
  for (let index = queue.take(); index !== undefined; index = queue.take()) {
    if (tries >= nextLook) {
      const soFar = result(false);
      if (soFar.missed.size === 0 || tries >= most) return soFar;
      nextLook = Math.min(most, 2 * tries);
    }
    explore(index);
  }
  return result(true);
}

export const movesFrom = ({ exits }: Unfolding, index: number): Move[] =>
  [...(exits[index]?.values() ?? [])].flat();
