// The strategies that learn nothing on the way.
import { shuffled } from '../../base/random/draws';
import { seededRandom } from '../../base/random/seeded';
import { runnable, type SearchSpace, type Strategy } from './strategy';

export function inOrder(mutants: number[]): Strategy {
  return { propose: () => mutants.splice(0), learn: () => {} };
}

export const listedOrder = (space: SearchSpace): Strategy => inOrder(runnable(space));

export const randomOrder = (space: SearchSpace, seed: number): Strategy =>
  inOrder(shuffled(seededRandom(seed, 'random strategy'), runnable(space)));
