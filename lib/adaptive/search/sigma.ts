import { seededRandom, type Random } from '../../base/random/seeded';
import { widthOf, type Range, type SearchSettings, type Sigma } from '../adaptive-test';
import { numberIn } from '../reading';

export const SIGMA_LIMITS = { lower: 0.01, upper: 1000 };
export const SIGMA_FORMS = `a number from ${SIGMA_LIMITS.lower} to ${SIGMA_LIMITS.upper}, random or saw`;
const SAW_PERIOD = 10;
const SAW_POOL = 5;

/** How far a run has come, and the values of sigma that SAW has chosen in it. */
export interface SigmaState {
  step: number;
  saw?: { sigma: number; sum: number; count: number };
}

/** Undefined unless it is one of `SIGMA_FORMS`. */
export function sigmaIn(written: unknown): Sigma | undefined {
  const word = String(written).trim().toLowerCase();
  if (word === 'random' || word === 'saw') return word;
  const sigma = numberIn(written) ?? NaN;
  return sigma >= SIGMA_LIMITS.lower && sigma <= SIGMA_LIMITS.upper ? sigma : undefined;
}

export const drawFrom = (range: Range, random: Random): number => range.lower + random() * widthOf(range);

/** The sigma of the current step. Draws are labelled by the step, so that a restart changes none of them. */
export function sigmaAt({ step, saw }: SigmaState, { sigma, sigmaRange, seed }: SearchSettings): number {
  if (typeof sigma === 'number') return sigma;
  if (sigma === 'saw') return saw?.sigma ?? sigmaRange.lower;
  return drawFrom(sigmaRange, seededRandom(seed, `sigma ${step}`));
}

/** Algorithm 1: after every tenth step, sigma becomes the candidate that is furthest from the mean of all before. */
export function afterStep(state: SigmaState, settings: SearchSettings): SigmaState {
  const { step, saw } = state;
  if (settings.sigma !== 'saw' || step % SAW_PERIOD !== 0) return { step: step + 1, saw };
  const [sum, count] = [(saw?.sum ?? 0) + sigmaAt(state, settings), (saw?.count ?? 0) + 1];
  const random = seededRandom(settings.seed, `saw ${step}`);
  const distance = (candidate: number): number => Math.abs(candidate - sum / count);
  const sigma = Array.from({ length: SAW_POOL }, () => drawFrom(settings.sigmaRange, random)).reduce(
    (best, candidate) => (distance(candidate) > distance(best) ? candidate : best),
  );
  return { step: step + 1, saw: { sigma, sum, count } };
}
