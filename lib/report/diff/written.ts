import type { Both } from '../../kernel/comparison/versions';
import type { Comparison, Difference } from '../../search/diff/result';

export interface WrittenDifference extends Omit<Difference, 'witness'> {
  /** The file of a scenario that shows it. */
  scenario: string | null;
  /** Where no one scenario plays on both versions: the file for each. */
  scenarios?: Both<string>;
  /** What those files hold, unless the scenario is one of the user's. */
  text?: string;
  texts?: Both<string>;
}

export interface WrittenComparison extends Omit<Comparison, 'differences' | 'drawings'> {
  /** The names of what was compared. */
  files: Both<string>;
  differences: WrittenDifference[];
  /** The file of the page. */
  report?: string;
}
