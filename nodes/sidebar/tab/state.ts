// What the routes tell the browser. Types and constants only, so that both sides can import it.
import type { MutantStatus } from '../../../lib/mutation/results';

/** Node-RED's channel to the editor carries a `TabUpdate` for each tab under this topic, as `TOPIC/ID`. */
export const TOPIC = 'shakedown/sidebar';

export interface TabUpdate {
  tab: string;
  /** Another value means that the tab's state is worth fetching again. */
  revision: string;
  activity?: Activity;
}

export type Phase =
  'record' | 'check' | 'test' | 'campaign' | 'reach' | 'search' | 'shrink' | 'windUp' | 'rescore';

export interface Activity {
  phase: Phase;
  /** Events recorded, or mutants settled. */
  done?: number;
  total?: number;
  tries?: number;
  /** Milliseconds, if it has a limit of time. */
  left?: number;
}

/** How the last activity ended, unless it ended well. */
export type Ending =
  { cause: 'cancelled' | 'interrupted' | 'deployed' } | { cause: 'failed'; message: string };

export type TabState = { kind: 'undeployed' } | { kind: 'broken'; message: string } | ReadyTab;

export interface ReadyTab extends TabUpdate {
  kind: 'ready';
  label: string;
  /** Typed in `folder`, it runs the same tests. */
  command: string;
  folder: string;
  scenarios: ScenarioRow[];
  /** The folder of a deleted tab that had this one's name, whose scenarios this one can take over. */
  orphans?: string;
  /** Once every scenario has run: a failure for each rule that none triggered. */
  untriggered: string[];
  ending?: Ending;
  recorded?: Recorded;
  written?: Written;
  campaign?: CampaignView;
  /** The marks that belong to no mutant of `campaign`. */
  looseMarks: LooseMark[];
}

export interface ScenarioRow {
  name: string;
  /** It is a test in YAML, with expectations in place of an approved trace. */
  isTest: boolean;
  /** Shakedown wrote it, and nobody has looked at it yet. */
  toReview: boolean;
  verdict?: Verdict;
}

export interface StepFailure {
  /** The index of the test's step, if it is about one. */
  step?: number;
  reason: string;
}

export interface Verdict {
  passed: boolean;
  /** It failed for want of an approved trace, and for nothing else. */
  unjudged: boolean;
  /** To approve its trace is to approve errors. */
  hasErrors: boolean;
  failures: StepFailure[];
  warnings: string[];
  stale: boolean;
}

export interface EventLine {
  time: number;
  channel: string;
  text: string;
}

/** The first lines of a scenario or trace. */
export interface Excerpt {
  lines: EventLine[];
  more: boolean;
  fault?: string;
}

/** How a trace differs from the approved one: the changed lines and their neighbours. A number stands for so many that are the same. */
export interface Changes {
  lines: (number | (EventLine & { change?: 'removed' | 'added' }))[];
  /** How many further changed lines there are. */
  more: number;
  /** The time from which on they were not compared, if they are very long. */
  cutAt?: number;
}

export interface ScenarioDetail {
  file: string;
  comment?: string;
  /** As a packed test, to be told in sentences. A long scenario has only its start there. */
  story?: { test: string; isCut?: boolean; canRenew?: boolean };
  /** The lines of its files, unless it is a test in YAML. */
  inputs?: Excerpt;
  approved?: Excerpt;
  /** What came out when it last ran and failed, unless there are `changes`. */
  actual?: Excerpt;
  changes?: Changes;
}

/** A recording that is saved, and waits for its name. */
export interface Recorded {
  name: string;
  inputs: number;
  outputs: number;
  duration: number;
  /** Absent if the check was cut short. */
  reproduces?: boolean;
  difference?: string;
  warnings: string[];
}

/** What a search for tests gave. */
export interface Written {
  /** The survivor that it was for, if it was for one. */
  mutant?: string;
  /** How many tests it wrote. */
  count: number;
  /** Those that still wait for a review. */
  scenarios: string[];
  bugs: { file: string; reason: string }[];
  /** Survivors that change the trace, where only a specification can kill them. */
  holes: number;
  tries: number;
}

export interface MutantRow {
  id: string;
  status: MutantStatus;
  /** The node's id. */
  element: string;
  place: string;
  description: string;
  /** Why the user holds it to be equivalent. */
  note?: string;
  /** It has a mark, and yet a scenario kills it. */
  refuted?: true;
}

export interface LooseMark {
  id: string;
  place: string;
  change: string;
  note: string;
  /** The last campaign did not have its mutant. Otherwise none has run. */
  stale: boolean;
}

export interface CampaignView {
  score?: number;
  /** Before the last campaign or mark. */
  previousScore?: number;
  counts: Record<MutantStatus, number>;
  detected: number;
  undetected: number;
  /** The undetected mutants, and the marked ones. */
  mutants: MutantRow[];
  /** By node id; a subflow's instances count the mutants inside it. */
  badges: Record<string, Badge>;
  notes: string[];
  warnings: string[];
  /** What has changed since it ran. */
  stale?: 'flow' | 'tests';
}

export const UNDETECTED = ['Survived', 'NoCoverage'] as const;
type Undetected = (typeof UNDETECTED)[number];

/** One with nothing to count or say is a tick. */
export interface Badge {
  counts: Record<Undetected, number>;
  /** No scenario reaches the node. */
  unreached: boolean;
  /** The nodes whose survivors it counts. */
  elements: string[];
}

export interface MutantDetail extends MutantRow {
  diff: Diff;
  coveredBy: string[];
  detections: { scenario: string; reason: string }[];
}

/** Whole lines around a change. The changed lines are `lead`, then `removed` or `added`, then `trail`. */
export interface Diff {
  /** The number of the first line shown, in code. */
  firstLine?: number;
  above: string[];
  lead: string;
  removed: string;
  added: string;
  trail: string;
  below: string[];
}
