// The strategies that learn nothing on the way.
import { shuffled } from '../../base/random/draws';
import { seededRandom } from '../../base/random/seeded';
import { possibleKillers, runnable, type SearchSpace, type Strategy } from './strategy';

function inOrder(mutants: number[]): Strategy {
  return { propose: () => mutants.splice(0), learn: () => {} };
}

const shuffledMutants = (space: SearchSpace, seed: number): number[] =>
  shuffled(seededRandom(seed, 'random strategy'), runnable(space));

export const listedOrder = (space: SearchSpace): Strategy => inOrder(runnable(space));

export const randomOrder = (space: SearchSpace, seed: number): Strategy =>
  inOrder(shuffledMutants(space, seed));

/** The unreached mutants, which cost nothing, and then the rest in the order that `randomOrder` has them. */
export function unreachedThenRandom(space: SearchSpace, seed: number): Strategy {
  const isReached = (mutant: number): boolean => possibleKillers(space, mutant, 'reached').length > 0;
  const mutants = shuffledMutants(space, seed);
  return inOrder([...mutants.filter((mutant) => !isReached(mutant)), ...mutants.filter(isReached)]);
}
