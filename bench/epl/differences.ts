// Disagreements that are meant. Each has its paragraph, under the same title, in docs/reference/epl/differences.md.
import type { Step } from './generator/events';
import type { Answer } from './oracle';
import { PATTERN_DIFFERENCES } from './pattern-differences';
import { SELECT_DIFFERENCES } from './select-differences';

export interface Disagreement {
  epl: string;
  scenario: Step[];
  ours: Answer;
  esper: Answer;
  /** Whether Esper gives our answer when the module is put in other words. */
  agreesOn(reworded: string): Promise<boolean>;
}

export interface Difference {
  title: string;
  /** As narrow as it can be made: what it takes in is hidden from the count of disagreements. */
  explains(found: Disagreement): boolean | Promise<boolean>;
}

export const DIFFERENCES: Difference[] = [...PATTERN_DIFFERENCES, ...SELECT_DIFFERENCES];
