import { LIMITS } from '../limits';
import type { Use } from '../syntax/tree';
import { LimitReached, type Fault } from './fault';
import type { Bindings } from './values';

/** The work done on one event: what it has cost, and what was noticed on the way. */
export class Attempt {
  /** The first data expression that had no value. */
  fault?: Fault;
  /** A variable that two operands would have bound to different values. */
  conflict?: string;
  /** The last use that bound a variable through a type with several alternatives. */
  choice?: Use;
  /** The uses that refused the event since the last one that took it. Gathered only when set. */
  refusals?: { use: Use; bindings: Bindings }[];
  private unfoldings = 0;
  private alternatives = 0;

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
