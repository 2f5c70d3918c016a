// One scenario on a subject: what it is asked, what it tells as it goes, and how it ends.
import type { RunSettings, Scenario, TraceEvent } from '../../base/events/event';
import type { Json } from '../../base/input/json';
import type { EventNames, Form, Observation, Trigger } from '../../spec/session';
import type { Clue, Stored } from './clues';
import type { Evidence } from './evidence';
import type { Fault } from './faults';
import type { Mutant } from './mutant';

export type Run<Outcome = SubjectOutcome> = (run: SubjectRun, observer: RunObserver) => Promise<Outcome>;

export interface SubjectRun {
  /** Absent: the subject runs on its own sources until `settings.until`. */
  scenario?: Scenario;
  settings: RunSettings;
  /** Absent: the original runs. */
  mutant?: Mutant;
  /** Asks what was reached: of the coverage goals, or also of the finer points that mutants name. */
  coverage?: 'goals' | 'mutants';
  /** Asks what would have taken the run further. The goals that it met are then among what was reached. */
  clues?: boolean;
  /** Asks for the evidence that a scan judges, and for the clues too. */
  evidence?: boolean;
  /** The run is a runaway once it has done more work than this; see `SubjectOutcome.work`. */
  workLimit?: number;
}

/** Hears a run as it happens, and may end it early. */
export interface RunObserver {
  readonly stopped: boolean;
  /** Whether anything judges what `observe` gets. */
  readonly hasSpecification?: boolean;
  /** Whether the trace is being saved, or else compared with an expected one. */
  readonly traceUse?: 'saved' | 'compared';
  output(event: TraceEvent, reply?: Reply): void;
  /** An event as a specification sees it. */
  observe(event: Json, time: number, details?: EventDetails): void;
  /** What the subject's events are named after. Said before the first of them, and again if it changes. */
  know?(names: EventNames): void;
  /**
   * The scenario is over: nothing that follows is part of the trace or its errors. Gives the time up to which the run
   * must go on for open deadlines, if any. Subjects call it through `overtimeLines`.
   */
  overtime?(carried: CarriedMonitor[]): number | undefined;
  /** Nothing more will happen before `time`. */
  advance(time: number): void;
  /** An error that nothing in the subject caught. */
  error(error: RunError): void;
  /** The run is alive, and busy at `place`. */
  progress(place: string): void;
  /** What each part does, for a replay. An output's comes just before `output`. */
  activity?(activity: Activity): void;
}

/** By default an event is a line of the scenario or the trace. */
export interface EventDetails extends Partial<Pick<Observation, 'origin' | 'isStanding' | 'isOptional'>> {
  /** The same event under other names. */
  also?: Form[];
  /** The channels of the parts that listen for it, by whose names it is known too. */
  heardBy?: string[];
  /** Its payload travels as text. */
  isText?: boolean;
  /** It is no event: the run has come to a step of a test. See `announceStep`. */
  isStep?: boolean;
}

/** A specification that the subject holds and feeds itself. Its times count from the start of the run. */
export interface CarriedMonitor {
  name: string;
  openUntil(): number | undefined;
  awaited(): string[];
  triggers(): Trigger[];
}

/** Marks an output that answers a request from outside. */
export interface Reply {
  /** Such as `GET /lights/3`. */
  request: string;
  isError: boolean;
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
  /** The part of the subject that raised it, and what traces call that, if not the same. */
  element: string;
  channel?: string;
  message: string;
}

export interface SubjectOutcome {
  /** A repeatable measure of effort, in units of about one message. */
  work: number;
  /** Why the run was cut short, if it ran away. */
  runaway?: string;
  /** The points that mutants name in `reachedBy`, when coverage was asked for. */
  reached?: string[];
  clues?: Clue[];
  /** Given with the clues. */
  stored?: Stored[];
  evidence?: Evidence;
  /** Without it, the result is never reused. */
  footprint?: Footprint;
  /** One entry for each constraint that the subject carries: what broke it, or null. */
  constraints: (string | null)[];
  /** Those that are not `unlessJudged` are in `constraints` too. */
  faults?: Fault[];
  /** Why part of the subject did not run as it would for real. No test passes until the user has chosen how. */
  unchecked?: string[];
  /** The scenario spoke in the place of a simulated device, so a broken rule may be that line's fault. */
  overruled?: boolean;
  /** The subject asked for something that the scenario never gave, so its failures may be the scenario's. */
  lacksInput?: true;
  /** What it ran on, such as `Node-RED 4.1.0`. */
  runtime?: string;
  /** What the user should know of how it ran, such as what was mocked. */
  notes: string[];
  warnings: string[];
}

/** Which parts had a hand in a run. */
export interface Footprint {
  woken: string[];
  /** Whether parts of different groups may have met. */
  entangled: boolean;
  /** For a focused run: it rests on just the woken parts, or on all parts, be they passive or not. */
  rests?: 'on woken' | 'on all';
}
