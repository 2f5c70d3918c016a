// What a campaign and its workers put into Redis. docs/reference/scale.md lists the keys.
import type { Approval } from '../../base/events/event';
import type { Source } from '../../base/input/files';
import type { Baseline } from '../runs/baseline';
import type { Portable } from '../identity';
import type { Mutant } from '../../kernel/subject/mutant';
import type { KillRules } from '../runs/mutant-run';
import type { Outcome, RowRequest } from '../runs/runner';

export const PREFIX = 'shakedown';
export const QUEUE_NAME = 'mutants';

/** Exists while any worker is alive. */
export const WORKERS_KEY = `${PREFIX}:workers`;
/** A hash of the brief, and of each scenario and its trace, gzipped. It lasts as long as the campaign's process. */
export const briefKey = (campaign: string): string => `${PREFIX}:campaign:${campaign}`;
/** A stream of reports, which outlives an interrupted campaign. */
export const reportsKey = (campaign: string): string => `${PREFIX}:results:${campaign}`;

export const FIELD = {
  brief: 'brief',
  scenario: (index: number): string => `scenario:${index}`,
  trace: (index: number): string => `trace:${index}`,
};

export const REPORTS_LAST_SECONDS = 24 * 60 * 60;

/** What a worker must know before its first mutant. */
export interface Brief extends Portable {
  specification?: Source;
  stallLimit?: number;
  memoryLimitMb?: number;
  rules: KillRules;
  scenarios: BriefScenario[];
}

export interface BriefScenario extends Pick<Baseline, 'errorKeys' | 'pending' | 'work'> {
  name: string;
  approval?: Approval;
  /** What the subject's messages call it, which also tells its format. */
  label: string;
}

/** A job: one mutant, and the scenarios to try on it. */
export interface Order extends Omit<RowRequest, 'abandoned'> {
  campaign: string;
  mutant: Mutant;
  scenarios: number[];
}

export interface Findings {
  outcomes: Outcome[];
  /** The worker's runtime is not the campaign's, though the original runs alike on both. */
  otherPlatform: boolean;
}

export type Report = { job: string; worker: string } & (Findings | { refusal: string });
