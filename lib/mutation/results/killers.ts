// What a search for scenarios adds to a campaign's result.
import type { SideBySide } from '../../kernel/comparison/side-by-side';
import type { Failure } from '../../kernel/judge';

/** A scenario that was found, shrunk and confirmed. */
export interface NewScenario {
  name: string;
  /** JSON Lines, marked for review. */
  text: string;
  /** What the original does on it, as JSON Lines. */
  trace: string;
  work: number;
  /** By id. None, if it is there for the parts that it reaches. */
  kills: (Failure & { mutant: string })[];
}

/** The original itself fails on this scenario. */
export interface Bug {
  by: 'specification' | 'constraint' | 'error';
  reason: string;
  name: string;
  text: string;
}

export interface Killer extends Failure {
  /** The name of one of the new scenarios. */
  scenario: string;
  /** The specification did not object, so it takes the approved trace to kill the mutant. */
  hole: boolean;
  /** Absent if there was no time to work them out. */
  traces?: SideBySide;
}

export interface Killers {
  tries: number;
  scenarios: NewScenario[];
  bugs: Bug[];
  /** By the mutant's id. */
  byMutant: Record<string, Killer>;
  /** The ids of those that were searched for in vain. */
  left: string[];
}
