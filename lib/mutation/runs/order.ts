// In which order a campaign's runs go to its workers.
import type { Candidate } from '../strategies';
import type { Baseline } from './baseline';

/** What starting a run costs, in units of work. */
const START_COST = 200;
/** Each block is this many times smaller than a worker's share of what is left, so that all end together. */
const BLOCKS_IN_A_SHARE = 4;

/** That at least one of so many occasions shows a fault, if each does half the time. */
const chanceIn = (occasions: number): number => 1 - 0.5 ** occasions;

/**
 * Sorts a mutant's scenarios by their promise of a kill for their cost. Those that woke its part come first.
 * Nothing is learnt on the way, so that the report depends on neither the workers nor the shards.
 */
export function likeliestFirst(
  baselines: Baseline[],
): (candidate: Candidate, scenarios: readonly number[]) => number[] {
  const woken = baselines.map(({ footprint }) => new Set(footprint?.woken));
  const worth = baselines.map(
    ({ reached, outputs, work }) =>
      ((1 + (reached?.size ?? 0)) * chanceIn(1 + outputs)) / (START_COST + work),
  );
  return ({ element, watchResults }, scenarios) =>
    scenarios
      .map((at) => ({
        at,
        wakes: Number(woken[at]?.has(element)),
        promise: (worth[at] ?? 0) * chanceIn(watchResults?.[at]?.changed || 1),
      }))
      .sort((a, b) => b.wakes - a.wakes || b.promise - a.promise)
      .map(({ at }) => at);
}

/** Neighbours go to one worker, which then prepares the part that they share only once. */
export function inBlocks<Item>(items: Item[], workers: number): Item[][] {
  const blocks: Item[][] = [];
  for (let start = 0; start < items.length;) {
    const size = Math.max(1, Math.floor((items.length - start) / (workers * BLOCKS_IN_A_SHARE)));
    blocks.push(items.slice(start, (start += size)));
  }
  return blocks;
}
