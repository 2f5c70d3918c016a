import type { RunSettings, Scenario, ScenarioLine } from '../../base/events/event';
import type { Json, JsonObject } from '../../base/input/json';
import type { Drawing } from '../drawing';
import type { Reading } from './evidence';
import type { InputHints } from './hints';
import type { Mutant } from './mutant';
import type { Footprint, Run, SubjectOutcome } from './run';
import type { Entry, World } from './world';

/** What a subject can say of itself. The answers are plain JSON. */
export interface Descriptions {
  /** The parts that a thorough suite reaches. */
  coverageGoals(): CoverageGoal[];
  /** A first scenario, for the user to edit. */
  starter(): Starter;
  /** The parts that scenarios and traces can name, so that tests outlive a renaming. */
  names(): NamedPart[];
  hints(): InputHints | undefined;
  /** The hints, with the inputs that are no events. Nothing, if it has only events. */
  world(): World | undefined;
  /** Nothing, if it always runs whole. */
  entries(): Entry[] | undefined;
  /** Nothing, if it cannot be scanned. */
  reading(): Reading | undefined;
  /** A picture for the report. */
  drawing(): Drawing | undefined;
  /** Lets results be reused after an edit. Nothing, if runs may rest on what no digest covers. */
  dependencies(): Dependencies | undefined;
  /** Options that stand for what it found on this machine, so that it runs the same on another. */
  portableOptions(): JsonObject;
}

/** The answers of a subject that does not declare them. */
export const NO_DESCRIPTIONS: Descriptions = {
  coverageGoals: () => [],
  starter: () => ({ lines: [], undecidedTypes: [] }),
  names: () => [],
  hints: () => undefined,
  world: () => undefined,
  entries: () => undefined,
  reading: () => undefined,
  drawing: () => undefined,
  dependencies: () => undefined,
  portableOptions: () => ({}),
};

/** What a subject offers beyond running. Every job gives the same verdicts without any of it. */
export interface Capabilities extends Partial<Descriptions> {
  /** Where a person would look for a channel of the trace. */
  placeOfChannel?(channel: string): string;
  /** Without it, outputs have just the names that a run tells its observer. */
  outputNames?(): OutputNames;
  /** Whether a scenario is about parts that do not run. `approvedWith` has ids of those that ran at its approval. */
  isElsewhere?(scenario: Scenario, settings: RunSettings, approvedWith: string[]): boolean;
  /** A run of the original that works out the values of these mutants beside its own. */
  watch?(mutantIds: string[]): Run<WatchedOutcome>;
  /** `judgedAsOne`: the oracle sees the channels together. Nothing, if too little can be left out. */
  narrow?(mutant: Mutant, original: Footprint, judgedAsOne: boolean): Narrowing | undefined;
}

export const placeOfChannel = (capabilities: Capabilities, channel: string): string =>
  capabilities.placeOfChannel?.(channel) ?? `"${channel}"`;

export interface NamedPart {
  /** It stays when the part is renamed or moved. */
  id: string;
  /** What traces call it now. */
  channel: string;
  /** What the user calls it, which other parts may share. */
  name?: string;
  /** The text that a dashboard shows for it. It serves as a name that no other part has. */
  label?: string;
  /** It does nothing with a message's topic, which its lines only show. */
  showsTopic?: boolean;
  /** An `output` acts on the world, and a `debug` part only shows values. A `tab` holds other parts. */
  role?: 'source' | 'output' | 'debug' | 'tab';
  /** Of a debug part: for each wire to it, the ids of the outputs and debug parts to which the same messages lead. */
  beside?: string[][];
}

/** What a test may call the subject's outputs, whether or not a run brings them about. */
export interface OutputNames {
  /** The names and ids of the parts that can be traced. */
  parts: string[];
  /** The events of its probes. */
  events?: string[];
  /** The topics, entities and services that its text has, among other names. */
  others: string[];
  /** The topics that it publishes to, and whether it also works some out as it runs. */
  published: string[];
  publishesAny?: boolean;
  /** Whether other outputs may hold a message's topic. */
  showsTopics?: boolean;
  /** Whether it works out services or entities as it runs. */
  callsAny?: boolean;
  /** All the words of its text. */
  words: string[];
  builtTexts?(): BuiltTexts;
}

/** In a form, this stands for a part that is known only in a run. */
export const GAP = '…';

/** What a subject can make texts of. */
export interface BuiltTexts {
  /** The ways in which it joins fixed texts and others, such as `home/…/set`. */
  forms: string[];
  /** All its texts, on lines of their own. */
  text: string;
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

export type StarterLine = Omit<ScenarioLine, 'line'> & { comment?: string };

export interface Starter {
  lines: StarterLine[];
  /** By the time of each input that may be left out: the elements that it makes send. */
  fires?: Record<number, string[]>;
  /** What the opening lines give, by a plural such as `entities`. */
  needs?: { kind: string; names: string[] }[];
  /** The kinds of part that cannot run until the user says how. */
  undecidedTypes: string[];
  /** Why they cannot run as they are, where that is known. */
  reasons?: string[];
}

export interface CoverageGoal {
  /** A plural, such as `nodes`. */
  kind: string;
  place: string;
  /** The element itself, or those at the two ends of a wire. */
  elements?: string[];
  /** A run that reaches any of these points covers it. */
  reachedBy: string[];
}

export interface WatchedOutcome extends SubjectOutcome {
  /** By id, for those of the watched mutants that can be watched. Nothing is known of the others. */
  watchResults?: Record<string, WatchResult>;
  /** Some of the values that were compared in a watching run, for a search to try as inputs. */
  compared?: Json[];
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

/** Some of a subject's parts. It serves one run. */
export interface Narrowing {
  /** Two with the same key run the original alike, on one scenario. */
  key: string;
  /** Whether it gives the events of this channel. */
  shows(channel: string): boolean;
  run: Run;
  /** Whether the run came to need a part that was left out, and so proves nothing. */
  hasStrayed(): boolean;
}
