import type { RecordedNames } from '../../kernel/approval/file';
import type { Mutant } from '../../kernel/subject/mutant';
import type { CampaignResult } from '../../mutation/results';
import type { Bug, NewScenario } from '../../mutation/results/killers';

export interface Improvement {
  /** The campaign on the scenarios that were given. */
  before: CampaignResult;
  /** With the same seed, this many give the same result. */
  tries: number;
  /** What the subject's parts are called, to be recorded with the new traces. */
  names: RecordedNames;
  bugs: Bug[];
  scenarios: NewScenario[];
  /** Mutants that change the trace, and that the specification never objected to. */
  holes: { mutant: Mutant; scenario: string }[];
  /** Searched for, and not killed. Nothing proves them equivalent. */
  left: Mutant[];
}
