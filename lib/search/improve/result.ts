import type { RecordedNames } from '../../kernel/approval/file';
import type { Mutant } from '../../kernel/subject/mutant';
import type { Coverage } from '../../kernel/suite/coverage';
import type { CampaignResult } from '../../mutation/results';
import type { Estimate } from '../../mutation/results/estimate';
import type { Bug, NewScenario } from '../../mutation/results/killers';
import type { Unreached } from './unreached';

/** Per cent; undefined when no mutant counts. */
export interface Scores {
  before: number | undefined;
  /** By the same oracle, so a hole in the specification counts as undetected. */
  after: number | undefined;
  /** For a score that there was time to measure on a sample only. */
  estimates?: { before?: Estimate; after?: Estimate };
}

export interface Improvement {
  /** The campaign on the scenarios that were given. */
  before: CampaignResult;
  score: Scores;
  tries: number;
  /** The first tries, which only look for new parts. */
  reaching: { tries: number; seconds: number };
  /** What the subject's parts are called, to be recorded with the new traces. */
  names: RecordedNames;
  bugs: Bug[];
  scenarios: NewScenario[];
  /** The traces that were approved for given scenarios which nothing judged. */
  approved?: string[];
  /** Mutants that change the trace, and that the specification never objected to. */
  holes: { mutant: Mutant; scenario: string }[];
  /** Not killed. Nothing proves them equivalent. */
  left: Mutant[];
  /** Of the given scenarios and the new ones together. */
  coverage: Coverage[];
  unreached: Unreached[];
}
