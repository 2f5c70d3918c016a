import type { Mutant } from '../../kernel/subject/mutant';
import type { WatchResult } from '../../kernel/subject';

/** What a strategy knows of a mutant before it runs. Plain JSON, so that a study can store it. */
export interface Candidate {
  operator: string;
  element: string;
  /** Candidates of one operator, element and site are variants of one fault. */
  site: string;
  /** What the variant puts there. */
  replacement?: string;
  /** Invalid or proved equivalent, and so never run. It keeps its place in EMT's encoding. */
  setAside?: boolean;
  /** The scenarios that may reach it, in order; by default all. */
  reachedIn?: readonly number[];
  /** By scenario. Where there is none, only a run can tell. */
  watchResults?: Record<number, WatchResult | null>;
}

/** Mutants and scenarios are known by their indexes here. */
export interface SearchSpace {
  candidates: Candidate[];
  scenarioCount: number;
}

/** The scenarios that were seen to kill a mutant. None: it survived them all. */
export type KillRow = number[];

export interface Strategy {
  /** The mutants to settle next, each only once; none when there are no more. All get their rows before it is asked again. */
  propose(): number[];
  learn(mutant: number, killers: KillRow): void;
}

export function candidateOf(mutant: Mutant, watchResults?: Candidate['watchResults']): Candidate {
  const { operator, element, source, start, end, replacement, invalid, equivalent } = mutant;
  const site = mutant.site ?? `${source} ${start} ${end}`;
  return {
    operator,
    element,
    site,
    replacement,
    setAside: (invalid ?? equivalent) !== undefined,
    watchResults,
  };
}

export const siteKey = ({ operator, element, site }: Candidate): string => `${operator}\n${element}\n${site}`;

/** The mutants that can be run, in the subject's order. */
export function runnable({ candidates }: SearchSpace): number[] {
  return candidates.flatMap(({ setAside }, mutant) => (setAside ? [] : [mutant]));
}

/** The scenarios in which the mutant is not known to run as the original does. */
export function possibleKillers(
  space: SearchSpace,
  mutant: number,
  proof: keyof WatchResult,
): readonly number[] {
  const { reachedIn, watchResults } = space.candidates[mutant] ?? {};
  const scenarios = reachedIn ?? Array.from({ length: space.scenarioCount }, (_, scenario) => scenario);
  return watchResults ? scenarios.filter((scenario) => watchResults[scenario]?.[proof] !== 0) : scenarios;
}
