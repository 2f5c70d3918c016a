import type { Json } from '../../lib/base/input/json';
import type { Lateness } from '../../lib/spec/rules/old-messages';
import type { NumberedViolation, SessionName, SessionStatus } from '../observer';

export interface Moment {
  /** The service's clock, which no step of the system's clock moves. */
  now: number;
  /** What to add to the session's clock, for a time that people see. The default is 0. */
  offset?: number;
}

/**
 * One step of the service, with all that the clock and the schemas contributed, so that taking it again gives
 * the same state. The journal stores these as they are: a new meaning needs a new version of the format.
 */
export type Change = SessionName &
  Moment &
  (
    | {
        do: 'check';
        events: Json[];
        /** Null leaves the session's clock where it is. */
        times: (number | null)[];
        /** Why a schema refuses an event, by its position. */
        unfit?: Record<number, string>;
        sender?: string;
        sequence?: number;
        /** The client buffers events, and tells their ages. */
        buffered?: true;
        /** Of MQTT messages that come late. */
        old?: Lateness;
      }
    | { do: 'advance' | 'reset' }
    /** Only the offset has changed. */
    | { do: 'clock' }
    /** No deadline that is running falls before `until`. */
    | { do: 'postpone'; until: number }
  );

export type Check = Change & { do: 'check' };

export interface Checked {
  verdict: 'accepted' | 'pending';
  /** The refused events. */
  violations: (NumberedViolation & { position: number })[];
  /** The deadlines that passed on the way. */
  missed: NumberedViolation[];
  /** How many of the events had been judged before. */
  repeated: number;
  /** Some of those may have been refused, and their violations are no longer kept. */
  incomplete: boolean;
}

export interface Standing extends SessionStatus {
  awaited: string[];
}
