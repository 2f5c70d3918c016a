import type { MatchContext } from '../matching/context';
import { LIMITS } from '../limits';
import type { Use } from '../syntax/tree';
import { LimitReached, type NoValue } from '../values/no-value';
import type { KeptWitness } from './footprint';
import type { Instance } from './instances';
import type { Term } from './state';

/** A use or a quiet period that did not take the event, and the instance in which it stands. */
export interface Refusal {
  term: Term;
  instance?: Instance;
}

/** The work done on one event, or at one deadline: what it has cost, and what was noticed on the way. */
export class Attempt implements MatchContext {
  noValue?: NoValue;
  /** A variable that two operands would have bound to different values. */
  conflict?: string;
  choice?: Use;
  /** Whether a use took the event, which a filter's `all` does not count as. */
  named = false;
  /** What refused the event since the last part that took it. Gathered only when set. */
  refusals?: Refusal[];
  /** The last instance that refused the event. */
  refuser?: Instance;
  private unfoldings = 0;
  private alternatives = 0;

  constructor(
    public time: number,
    readonly witness?: KeptWitness,
    /** Whether large values count towards the size of a state. */
    readonly weighs = false,
  ) {}

  countUnfolding(): void {
    if (++this.unfoldings > LIMITS.unfoldingsPerEvent) {
      const advice = 'look for a recursion that takes no event';
      throw new LimitReached(`equations unfold more than ${LIMITS.unfoldingsPerEvent} times; ${advice}`);
    }
  }

  startMatch(): void {
    this.alternatives = 0;
  }

  countAlternative(): void {
    if (++this.alternatives > LIMITS.alternativesPerMatch) {
      throw new LimitReached(`an event type tries more than ${LIMITS.alternativesPerMatch} alternatives`);
    }
  }
}
