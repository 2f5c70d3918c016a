import type { Violation, Witness } from '../lib/spec';

export interface SessionName {
  specification: string;
  /** Absent for the specification's shared session. */
  session?: string;
}

export interface SessionStatus extends SessionName {
  verdict: 'accepted' | 'pending' | 'violated';
  events: number;
  violations: number;
}

/** A violation as the service keeps it. `id` grows across all sessions. Times are epoch milliseconds. */
export interface NumberedViolation extends Violation, SessionName {
  id: number;
}

/** Hears what the sessions do, as they do it. */
export interface SessionObserver {
  event?(name: SessionName, witness: Witness, refused: boolean): void;
  violation?(violation: NumberedViolation): void;
  reset?(name: SessionName): void;
}

/** What the live page may know of the service. */
export interface ServiceView {
  specifications(): { name: string; text: string }[];
  sessions(): SessionStatus[];
  /** The violations that are still kept, with an id above `after`, oldest first. */
  violations(after: number): NumberedViolation[];
  observe(observer: SessionObserver): void;
}
