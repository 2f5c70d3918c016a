import type { Json } from '../../../base/input/json';
import { digest } from '../../../base/structures/digests';
import type { Mutant, MutantList } from '../../../kernel/subject/mutant';
import {
  describeFinish,
  describeTransition,
  effectOf,
  finishingNodes,
  finishPoint,
  slotOf,
  stateAt,
  statePoint,
  transitionsFrom,
  type Model,
  type Transition,
} from '../model';
import { applied, describeChange, whyInvalid, operatorOf, type Change } from './changes';
import { provedAlike, repeatsAmong } from './equivalence';
import { selectChanges, type Sampling } from './sample';

export interface ModelMutant {
  change: Change;
  invalid?: string;
  /** An earlier mutant that behaves exactly as this one does. */
  sameAs?: Change;
  /** It behaves exactly as the original does. */
  isEquivalent?: boolean;
}

export function mutantsOf(model: Model, sampling: Sampling): ModelMutant[] {
  const mutants = selectChanges(model, sampling).map((change) => ({
    change,
    invalid: whyInvalid(model, change),
  }));
  if (model.guarded) {
    const isSmall = provedAlike(model, model);
    return mutants.map((mutant) => ({
      ...mutant,
      isEquivalent:
        isSmall && mutant.invalid === undefined && provedAlike(model, applied(model, mutant.change)),
    }));
  }
  const valid = mutants.filter(({ invalid }) => invalid === undefined).map(({ change }) => change);
  const repeats = repeatsAmong(model, valid);
  return mutants.map((mutant) => ({ ...mutant, sameAs: repeats.get(mutant.change) }));
}

/** The mutants as a campaign takes them: as edits of a listing with a line for each arc, whatever the file's format. */
export function listModelMutants(model: Model, source: string, sampling: Sampling): MutantList {
  const { text, spans, blocks } = listingOf(model);
  const mutants = mutantsOf(model, sampling).map(({ change, invalid, sameAs, isEquivalent }): Mutant => {
    const { add, remove, finish = 0 } = change;
    const state = (remove ?? add)?.from ?? finish;
    const point = remove ? slotOf(remove) : add ? slotOf(add) : finishPoint(finish);
    const [start, end] = (add && !remove ? blocks[state] : spans.get(point)) as [number, number];
    const [operator, description] = [operatorOf(model, change), describeChange(model, change)];
    const added = add ? lineOf(model, add) : '';
    const { name } = stateAt(model, state);
    return {
      id: digest(`${operator} ${description}`),
      operator,
      place: name,
      element: name,
      site: point,
      description,
      source,
      start,
      end,
      replacement: add && !remove ? `${text.slice(start, end)}\n  ${added}` : added,
      invalid,
      equivalent: isEquivalent
        ? 'it behaves exactly as the original does'
        : sameAs && `it behaves exactly as the mutant in which ${describeChange(model, sameAs)}`,
      // An insertion is reached wherever its event could have been tried, and a guard wherever it could have held.
      reachedBy:
        add && (!remove || model.guarded)
          ? [...new Set([state, add.from])].map(statePoint)
          : [point, ...(add ? [slotOf(add)] : [])],
      change: change as Json,
    };
  });
  return { sources: { [source]: { language: 'text', text } }, mutants };
}

const lineOf = (model: Model, transition: Transition): string =>
  [describeTransition(model, transition), ...effectOf(transition)].join(' ');

type Span = [start: number, end: number];

/** `blocks` has the heading of each state, and `spans` each arc by its point. */
function listingOf(model: Model): { text: string; blocks: Span[]; spans: Map<string, Span> } {
  const finishing = new Set(finishingNodes(model));
  const spans = new Map<string, Span>();
  let text = '';
  const line = (indent: string, content: string): Span => {
    text += `${indent}${content}\n`;
    return [text.length - content.length - 1, text.length - 1];
  };
  const blocks = model.states.map(({ name }, state) => {
    const heading = line('', `${name}:`);
    for (const step of transitionsFrom(model, state))
      spans.set(slotOf(step), line('  ', lineOf(model, step)));
    if (finishing.has(state)) spans.set(finishPoint(state), line('  ', describeFinish(model, state)));
    return heading;
  });
  return { text, blocks, spans };
}
