// The score of a campaign that had time for only a random sample of its mutants.
import { tally, type CampaignResult, type MutantResult, type Tally } from '.';
import { counted, withCommas } from '../../base/text/words';

/** Of the normal distribution, for 95%. */
const Z = 1.959964;
/** The score of fewer is mostly chance, unless they are at least half of all. */
const SMALLEST_SAMPLE = 30;

interface Kills {
  killed: number;
  total: number;
}

export interface Strata {
  /** The mutants that needed no run, such as those never reached. */
  known: Kills;
  /** Drawn at random from the others. */
  sample: Kills;
  /** The rest of those. */
  unsampled: number;
}

/** Per cent, with a 95% interval. */
export interface Interval {
  score: number;
  low: number;
  high: number;
}

export interface Estimate extends Interval {
  /** How many mutants ran, or 0 if they are too few for a sample, and how many need a run. */
  sampled: number;
  population: number;
}

/** Wilson's interval with the finite population correction. An empty sample scores only what is known. */
export function estimate({ known, sample, unsampled }: Strata): Interval {
  const population = sample.total + unsampled;
  const percent = (share: number): number => {
    // What the sample showed is certain, whatever the rest would do.
    const killed = Math.min(Math.max(share * population, sample.killed), sample.killed + unsampled);
    return (100 * (known.killed + killed)) / (known.total + population || 1);
  };
  if (sample.total === 0 || unsampled === 0) return { score: percent(0), low: percent(0), high: percent(1) };
  const share = sample.killed / sample.total;
  const size = (sample.total * (population - 1)) / unsampled;
  const pull = Z ** 2 / size;
  const centre = (share + pull / 2) / (1 + pull);
  const margin = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return { score: percent(share), low: percent(centre - margin), high: percent(centre + margin) };
}

function killsAmong(results: MutantResult[]): Kills {
  const { detected, undetected } = tally(results);
  return { killed: detected, total: detected + undetected };
}

/** Nothing, unless time left some mutants out and those that ran are a fair sample. A shard's is left to the merge. */
export function estimateOf({ results, search, shard }: CampaignResult): Estimate | undefined {
  if (!search.stopped?.fair || shard) return undefined;
  const unsampled = tally(results).counts.Pending;
  if (unsampled === 0) return undefined;
  const known = killsAmong(results.filter(({ testsCompleted }) => testsCompleted === 0));
  const sample = killsAmong(results.filter(({ testsCompleted }) => testsCompleted > 0));
  const population = sample.total + unsampled;
  if (sample.total >= SMALLEST_SAMPLE || sample.total >= unsampled)
    return { ...estimate({ known, sample, unsampled }), sampled: sample.total, population };
  // Too small a sample gives only the bounds that are certain.
  const settled = { killed: known.killed + sample.killed, total: known.total + sample.total };
  return {
    ...estimate({ known: settled, sample: { killed: 0, total: 0 }, unsampled }),
    sampled: 0,
    population,
  };
}

export interface Score extends Tally {
  estimate?: Estimate;
}

/** A cut campaign has all its unreached mutants and only some of the others, so its score is the estimate's. */
export function scoreOf(result: CampaignResult): Score {
  const estimate = estimateOf(result);
  return { ...tally(result.results), ...(estimate && { score: estimate.score, estimate }) };
}

/** The figure, and what qualifies it. The interval is rounded outwards. */
export function estimateParts({ score, low, high, sampled, population }: Estimate): [string, string] {
  const range = `${Math.floor(low)}% to ${Math.ceil(high)}%`;
  if (sampled === 0) return [range, 'there was no time for a sample'];
  const sample = `${withCommas(sampled)} of ${counted(population, 'mutant')}`;
  return [`${Math.round(score)}%`, `${range}, from a sample of ${sample}`];
}

/** Such as `62% (58% to 66%, from a sample of 540 of 4,200 mutants)`. */
export function describeEstimate(estimate: Estimate): string {
  const [figure, words] = estimateParts(estimate);
  return `${figure} (${words})`;
}
