// When a test adapts: by our rule, or by the paper's as it is printed.
import {
  clamp,
  exactly,
  holds,
  type AdaptiveTest,
  type Bounds,
  type Mode,
  type Weights,
} from '../adaptive-test';
import type { Random } from '../../base/random/seeded';
import { admit, exclude, retreat } from './candidates';
import { remember, type Evidence } from './evidence';
import { fitnessOf } from './fitness';
import { drawFrom } from './sigma';

/** What a test has learnt of one operating context. */
export interface Learnt extends Evidence {
  bounds: Bounds;
  /** In the paper's mode, the child that the next reading will judge beside its parent. */
  trial?: Bounds;
}

export interface Observation {
  test: AdaptiveTest;
  measured: number;
  satisfied: boolean;
  weights: Weights;
  sigma(): number;
  random: Random;
}

export type RuleCause = 'false-alarm' | 'missed-violation' | 'masked-fault' | 'fitter-child';

/** Takes note of a reading, and gives new bounds if it calls for them. */
type Rule = (learnt: Learnt, observation: Observation) => { to?: Bounds; cause: RuleCause } | undefined;

const safeRule: Rule = (learnt, { test, measured, satisfied, sigma, random }) => {
  if (satisfied && !holds(test.safety, measured)) return undefined;
  remember(learnt, measured, satisfied);
  const { bounds } = learnt;
  if (holds(bounds, measured) === satisfied) return undefined;
  const disagreement = { test, bounds, evidence: learnt, measured, sigma: sigma(), random };
  if (satisfied) return { to: admit(disagreement), cause: 'false-alarm' };
  if (!holds(test.written, measured)) return { to: retreat(test, bounds), cause: 'masked-fault' };
  return { to: exclude(disagreement), cause: 'missed-violation' };
};

const paperRule: Rule = (learnt, { test, measured, satisfied, weights, sigma, random }) => {
  const { bounds, trial } = learnt;
  const fitness = (candidate: Bounds): number => fitnessOf(test, candidate, measured, weights);
  const winner = trial && fitness(trial) > fitness(bounds) ? trial : bounds;
  const bothFail = !satisfied && !holds(winner, measured);
  learnt.trial = bothFail ? divideBySigma(test, winner, sigma(), random) : undefined;
  return winner === bounds ? undefined : { to: winner, cause: 'fitter-child' };
};

/** The mutation of Table 2, kept within the safety thresholds. */
export function divideBySigma(test: AdaptiveTest, parent: Bounds, sigma: number, random: Random): Bounds {
  const from = test.exact ? test.room : parent;
  const divided = (side: 'lower' | 'upper'): number =>
    side === test.open ? from[side] : clamp(from[side] / sigma, test.safety);
  const range = { lower: divided('lower'), upper: divided('upper') };
  const expected = clamp(drawFrom(range, random), range);
  return test.exact ? exactly(expected) : { ...range, expected };
}

export const RULES: Record<Mode, Rule> = { safe: safeRule, paper: paperRule };
