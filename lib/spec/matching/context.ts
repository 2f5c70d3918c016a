import type { Use } from '../syntax/tree';
import type { NoValue } from '../values/no-value';

/** What matching an event against a type reads, notes and counts. */
export interface MatchContext {
  readonly time: number;
  /** The first data expression that had no value. */
  noValue?: NoValue;
  /** The last use that bound a variable through a type with several alternatives. */
  choice?: Use;
  startMatch(): void;
  countAlternative(): void;
}
