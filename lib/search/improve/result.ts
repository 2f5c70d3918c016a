import type { RecordedNames } from '../../kernel/approval/file';
import type { Failure } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import type { CampaignResult } from '../../mutation/results';
import type { OriginalFailure } from '../engine/trial-runner';

/** A scenario that was found, shrunk and confirmed. */
export interface NewScenario {
  name: string;
  /** JSON Lines, marked for review. */
  text: string;
  /** What the original does on it, as JSON Lines. */
  trace: string;
  work: number;
  /** By id. The first is the one that it is named for. */
  kills: (Failure & { mutant: string })[];
}

/** The original itself fails on this scenario. */
export interface Bug extends Pick<OriginalFailure, 'by' | 'reason'> {
  name: string;
  text: string;
}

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
