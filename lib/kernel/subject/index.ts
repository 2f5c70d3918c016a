import type { RunSettings, Scenario, ScenarioLine, TraceEvent } from '../../base/events/event';
import type { Source } from '../../base/input/files';
import type { Json } from '../../base/input/json';
import type { Drawing } from '../drawing';
import type { InputHints } from './hints';
import type { Mutant, MutantList } from './mutant';

/** All that a worker needs to rebuild a subject. Plain JSON. */
export interface SubjectDescription<Options = unknown> {
  kind: string;
  source: Source;
  options: Options;
}

/** What is tested. Campaigns, workers and reports know this and nothing of flows. */
export interface Subject {
  mutants(): MutantList;
  run(run: SubjectRun, observer: RunObserver): Promise<SubjectOutcome>;
  /** Starts a comparison by this subject's idea of when two traces are the same, which may be laxer for a mutant's. */
  compareWith(expected: Iterable<TraceEvent>, settings: RunSettings, mutant?: Mutant): TraceComparison;
  /** Where a person would look for a channel of the trace. */
  placeOfChannel(channel: string): string;
  /** The parts that a thorough suite reaches. */
  coverageGoals(): CoverageGoal[];
  /** A first scenario, for the user to edit. */
  starter(): Starter;
  hints?(): InputHints;
  /** A picture for the report, if the subject has one. */
  drawing?(): Drawing;
  /** Lets results be reused after an edit. Nothing, if runs may rest on what no digest covers. */
  dependencies?(): Dependencies | undefined;
}

export interface Dependencies {
  /** Stands for whatever else runs rest on that the description does not show, such as the version of a runtime. */
  platform: string;
  /** In the subject's order. */
  parts: Part[];
}

export interface Part {
  /** As in a mutant's `element`. */
  name: string;
  /** Of all in it that can bear on a run. */
  digest: string;
  /** As `placeOfChannel` gives it. */
  place: string;
  /** What else the words of its errors rest on, such as its column. */
  position?: number;
  /** Parts of different groups cannot affect each other, unless a run is entangled. Absent: it belongs to them all. */
  group?: string;
  /** It has no effect on a run that does not wake it. */
  passive?: boolean;
}

/** Which parts had a hand in a run. */
export interface Footprint {
  woken: string[];
  /** Whether parts of different groups may have met. */
  entangled: boolean;
}

export type StarterLine = Omit<ScenarioLine, 'line'> & { comment?: string };

export interface Starter {
  lines: StarterLine[];
  /** The kinds of part that cannot run until the user says how. */
  undecidedTypes: string[];
}

export interface CoverageGoal {
  /** A plural, such as `nodes`. */
  kind: string;
  place: string;
  /** A run that reaches any of these points covers it. */
  reachedBy: string[];
}

export interface SubjectRun {
  /** Absent: the subject runs on its own sources until `settings.until`. */
  scenario?: Scenario;
  settings: RunSettings;
  /** Absent: the original runs. */
  mutant?: Mutant;
  /** Asks what was reached: of the coverage goals, or also of the finer points that mutants name. */
  coverage?: 'goals' | 'mutants';
  /** The ids of mutants whose values a run of the original works out beside its own; see `SubjectOutcome.watchResults`. */
  watch?: string[];
  /** The run is a runaway once it has done more work than this; see `SubjectOutcome.work`. */
  workLimit?: number;
  /** The file that the trace must match, and the one that it is written to. The caller sees to both. */
  expectedTrace?: string;
  saveTrace?: string;
  /** Asks for `SubjectOutcome.footprint`. */
  footprint?: boolean;
}

/** Hears a run as it happens, and may end it early. */
export interface RunObserver {
  readonly stopped: boolean;
  /** Whether anything judges what `observe` gets. */
  readonly hasSpecification?: boolean;
  output(event: TraceEvent): void;
  /** An event as a specification sees it. */
  observe(event: Json, time: number): void;
  /** Nothing more will happen before `time`. */
  advance(time: number): void;
  /** An error that nothing in the subject caught. */
  error(error: RunError): void;
  /** The run is alive, and busy at `place`. */
  progress(place: string): void;
  /** What each part does, for a replay. An output's comes just before `output`. */
  activity?(activity: Activity): void;
}

export interface Activity {
  /** An event of the scenario goes in; a part starts a message, or gets one; an event of the trace comes out. */
  kind: 'input' | 'send' | 'receive' | 'output';
  time: number;
  place: string;
  /** The part, and those around it, outermost first. */
  elements: string[];
  data: Json;
}

export interface RunError {
  time: number;
  place: string;
  /** The part of the subject that raised it. */
  element: string;
  message: string;
}

export interface SubjectOutcome {
  /** A repeatable measure of effort, in units of about one message. */
  work: number;
  /** Why the run was cut short, if it ran away. */
  runaway?: string;
  /** The points that mutants name in `reachedBy`, when coverage was asked for. */
  reached?: string[];
  footprint?: Footprint;
  /** By id, for those of the watched mutants that can be watched. Nothing is known of the others. */
  watchResults?: Record<string, WatchResult>;
  /** Some of the values that were compared in a watching run, for a search to try as inputs. */
  compared?: Json[];
  /** One entry for each constraint that the subject carries: what broke it, or null. */
  constraints: (string | null)[];
  /** What the user should know of how it ran, such as what was mocked. */
  notes: string[];
  warnings: string[];
}

/** What a run of the original shows of one mutant. */
export interface WatchResult {
  /** How often the original came to its place. */
  reached: number;
  /** How often it would have, or might have, done something else there. Zero proves that it runs as the original does. */
  changed: number;
  /** It differed so often, or cost so much, that the subject stopped watching it. */
  givenUp?: boolean;
  /** If it never did, how near it came, where that can be measured: above zero, and less for nearer. */
  distance?: number;
}

/** How a trace first departs from the expected one. One side is absent when an event is missing or extra. */
export interface Difference {
  expected?: TraceEvent;
  actual?: TraceEvent;
  /** With both sides: the first field of `data` that differs. */
  field?: { path: string[]; expected?: Json; actual?: Json };
}

/** Compares as the trace arrives, so that a run can stop at the first difference. */
export interface TraceComparison {
  add(event: TraceEvent): Difference | undefined;
  /** Nothing more will arrive before `time`. Infinity ends the trace. */
  advance(time: number): Difference | undefined;
}
