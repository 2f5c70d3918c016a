// What a check is: it watches runs, and proposes probes that it judges by itself.
import type { RunSettings } from '../../base/events/event';
import type { Json } from '../../base/input/json';
import type { Effect, Reading } from '../../kernel/subject/evidence';
import type { Search } from '../engine/search';
import type { Script } from '../inputs/script';
import type { Finding } from './finding';
import type { Observed } from './observed';

/** What the run would give with the fault mended: `never` that output from `since` on, or one more of it. */
export type Expectation =
  | { type: 'no error' | 'answer' }
  | { type: 'never'; channel: string; data: Json; since: number }
  | { type: 'comes'; channel: string; data?: Json };

/** A finding, until a fresh run has confirmed it. */
export interface Suspicion extends Pick<Finding, 'kind' | 'severity' | 'message' | 'cure'> {
  expectation?: Expectation;
  /** The part at fault. */
  element: string;
  /** Those of one kind with one cause are one finding. By default the cause is the part at fault. */
  cause?: string;
  output?: Effect;
  rough?: string;
  /** The harm outlasts its cause, so this case is told before the others. */
  isLasting?: boolean;
  /** It stands only if some run reaches this point, and none reaches any of those. */
  needs?: string;
  unless?: string[];
}

/** Nothing, if the subject refuses the script or it takes too much work. */
export type Play = (script: Script) => Promise<Observed | undefined>;

export interface Probe {
  /** A check tries each key once. */
  key: string;
  script: Script;
  /** The step of a bad day that it has. */
  rough?: string;
  /** Without it, the script is an ordinary try. `play` runs whatever it is to be compared with. */
  judge?(run: Observed, play: Play): Promise<Suspicion[]> | Suspicion[];
  /** `judge` goes by the run's own script, so steps may be dropped from it. */
  canShrink?: boolean;
}

export interface Check {
  /** What one run shows. It gets every run, also those of probes. */
  watch?(run: Observed): Suspicion[];
  /** The points that a run reaches beyond the subject's own, for `needs` and `unless`. */
  points?(run: Observed): string[];
  /** `base` is a short ordinary run that did something new. */
  probes?(base: Observed): Iterable<Probe>;
}

export interface ScanScope {
  reading: Reading;
  search: Search;
  settings: RunSettings;
}

/** Each scan makes its own checks, as they may remember earlier runs. */
export type CheckMaker = (scope: ScanScope) => Check;
