import { InputError } from '../../base/input/input-error';
import { readPercent } from '../../base/text/percent';
import { STRATEGIES, type StrategyName } from './search';

export const STRATEGY_NAMES = Object.keys(STRATEGIES) as StrategyName[];

export function parseStrategy(written: string): StrategyName {
  const name = STRATEGY_NAMES.find((known) => known === String(written).trim().toLowerCase());
  if (name) return name;
  throw new InputError(`"${written}" is not a strategy; choose from ${STRATEGY_NAMES.join(', ')}`);
}

/** Per cent, from `30` or `30%`. */
export function parseBudget(written: string | number): number {
  const percent = readPercent(written);
  if (percent !== undefined) return percent;
  throw new InputError(`the budget must be a share of the mutants from 0% to 100%, not "${written}"`);
}

/** The most mutants that a budget lets run. Any budget above zero buys one. */
export function runsWithin(percent: number, mutants: number): number {
  // The margin keeps a whole number whole, where binary fractions fall just short of it.
  return Math.max(Math.sign(percent), Math.floor((percent * mutants) / 100 + 1e-9));
}
