import type { StrategyKind } from '../../lib/mutation/strategies';
import { inOrder, randomOrder } from '../../lib/mutation/strategies/fixed-orders';
import { possibleKillers } from '../../lib/mutation/strategies/strategy';

/** Shows how much of a gain comes from knowing what is reached, and nothing else. */
export const RANDOM_SKIPPING_UNREACHED: StrategyKind = {
  /** The unreached mutants, which cost nothing, and then the rest in the order that `randomOrder` has them. */
  create(space, seed) {
    const isReached = (mutant: number): boolean => possibleKillers(space, mutant, 'reached').length > 0;
    const mutants = randomOrder(space, seed).propose();
    return inOrder([...mutants.filter((mutant) => !isReached(mutant)), ...mutants.filter(isReached)]);
  },
  skipsUnless: 'reached',
};
