// What a scan reports.
import type { Json } from '../../base/input/json';
import type { Coverage } from '../../kernel/suite/coverage';

/** In the order in which findings of equal weight are shown. */
export const FINDING_KINDS = [
  'rule',
  'storm',
  'error',
  'bad-value',
  'unanswered',
  'dead',
  'text-number',
  'race',
  'shared-object',
  'failed-request',
  'restart',
  'start-up',
  'gap',
  'unavailable',
  'flapping',
  'clock',
] as const;

export type FindingKind = (typeof FINDING_KINDS)[number];

/** An `error` is wrong whatever the subject is meant to do, on input that really occurs. */
export type Severity = 'error' | 'warning';

/** What a finding's scenario must give once the fault is mended. */
export type Requirement =
  /** With no channel, from any part. */
  | { type: 'no error'; channel?: string }
  /** This many requests get an answer. */
  | { type: 'answer'; count: number }
  | { type: 'count'; channel: string; data?: Json; min?: number; max?: number };

export interface Finding {
  /** It stays the same after edits elsewhere. */
  id: string;
  kind: FindingKind;
  severity: Severity;
  /** Ids: the part at fault, and the output where it shows, if there is one. */
  nodes: string[];
  /** Where a person finds each of `nodes`. */
  places: string[];
  message: string;
  /** The step of a bad day that it needs, such as a restart. */
  rough: string | null;
  cure: string;
  /** The places of other parts at which the same cause shows. */
  others: string[];
  /** The shortest scenario that shows it, as JSON Lines. Null for a finding that needs none. */
  text: string | null;
  /** Absent if no test can tell that it is mended. */
  requirement?: Requirement;
  /** The user's note, if they have accepted it. */
  accepted?: string;
}

export interface ScanResult {
  /** The weightiest first. */
  findings: Finding[];
  coverage: Coverage[];
  tries: number;
  /** Whether it ended because it had nothing left to try. */
  isThorough: boolean;
  runtime?: string;
  notes: string[];
  warnings: string[];
}
