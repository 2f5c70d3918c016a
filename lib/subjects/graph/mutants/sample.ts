import { seededRandom, type Random } from '../../../base/random/seeded';
import { exitsOf, NO_EVENT, type Model } from '../model';
import {
  arcBetween,
  deletions,
  whyInvalid,
  insertions,
  isNew,
  reversals,
  upperBounds,
  type Change,
} from './changes';
import { edits } from './guards';

/** A model with more mutants than this is sampled, unless a size is given. */
export const DEFAULT_SAMPLE = 2000;

export interface Sampling {
  /** The most mutants to take. */
  sample?: number;
  seed?: number;
}

export function upperBoundOf(model: Model): number {
  return Object.values(upperBounds(model)).reduce((sum, bound) => sum + bound, edits(model).length);
}

export const isSampled = (model: Model, { sample = DEFAULT_SAMPLE }: Sampling): boolean =>
  upperBoundOf(model) > sample;

/** All changes if they fit, invalid ones too. Otherwise valid ones at random, from each operator in turn. */
export function selectChanges(model: Model, sampling: Sampling): Change[] {
  if (!isSampled(model, sampling))
    return [...insertions(model), ...deletions(model), ...reversals(model), ...edits(model)];
  const { sample = DEFAULT_SAMPLE, seed = 1 } = sampling;
  const listed = (changes: Change[]): Space => ({
    size: changes.length,
    at: (index) => changes[index] as Change,
  });
  const spaces = [
    insertionSpace(model),
    listed(deletions(model)),
    listed(reversals(model)),
    listed(edits(model)),
  ];
  const draws = new Set(
    spaces.map((space, index) => validIn(model, space, seededRandom(seed, `mutants ${index}`))),
  );
  const chosen: Change[] = [];
  while (draws.size > 0 && chosen.length < sample) {
    for (const draw of draws) {
      const { done, value } = draw.next();
      if (done) draws.delete(draw);
      else if (chosen.push(value) === sample) break;
    }
  }
  return chosen;
}

/** Changes by number, which need not all be made. */
interface Space {
  size: number;
  at(index: number): Change;
}

/** A machine's transitions on an event that their state takes already are left out, as they may be nearly all. */
function insertionSpace(model: Model): Space {
  const { states, events, exits } = model;
  if (model.kind === 'esg') {
    const nodes = states.length - 1;
    return {
      size: nodes ** 2,
      at: (index) => ({ add: arcBetween(model, 1 + Math.floor(index / nodes), 1 + (index % nodes)) }),
    };
  }
  const vacancies = exits.map((row) => events.length - row.size + Number(row.has(NO_EVENT)));
  return {
    size: vacancies.reduce((sum, count) => sum + count) * states.length,
    at(index) {
      let [from, rest] = [0, Math.floor(index / states.length)];
      while (rest >= (vacancies[from] as number)) rest -= vacancies[from++] as number;
      const event = events.find((each) => !exitsOf(model, from).has(each) && rest-- === 0) as string;
      return { add: { from, event, to: index % states.length } };
    },
  };
}

/** A Fisher-Yates shuffle that stores only the places that it has touched. */
function* validIn(model: Model, { size, at }: Space, random: Random): Generator<Change, undefined> {
  const moved = new Map<number, number>();
  for (let next = 0; next < size; next++) {
    const place = next + Math.floor(random() * (size - next));
    const change = at(moved.get(place) ?? place);
    moved.set(place, moved.get(next) ?? next);
    if ((!change.add || change.edit || isNew(model, change.add)) && whyInvalid(model, change) === undefined)
      yield change;
  }
}
