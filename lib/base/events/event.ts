import type { Json } from '../input/json';
import type { StepMark } from './yaml-tests/model';

/** The one shape that every part reads and writes. `data` is tagged JSON (see tagged.ts). */
export interface TraceEvent {
  /** Milliseconds from the start of the run. */
  time: number;
  channel: string;
  data: Json;
  /** Marks a row of an EPL statement's remove stream. */
  removed?: boolean;
}

/** An event going in, an instruction to the run (`control`), or a tick (neither). */
export interface ScenarioLine {
  time: number;
  channel?: string;
  data?: Json;
  control?: Json;
  /** On a tick of a test in YAML. The subject passes it to its observer. */
  step?: StepMark;
  /** The line of the scenario's file, for messages. */
  line: number;
}

/** One test case: a JSON Lines file, which is streamed, or such text held in memory. */
export type Scenario = ({ file: string } | { text: string }) & {
  name: string;
  approval?: Approval;
  test?: TestSource;
};

/** Where a test in YAML stands. It is kept out of the scenario's text, so that results outlast a move of the test. */
export interface TestSource {
  file: string;
  /** As the file has it. The rows of a table share it. */
  name: string;
  /** For each line of the scenario's text, the line of the file. */
  lines: number[];
}

/** A test in YAML. Its lines are in `text`; `file` holds other tests too. */
export type TestScenario = Scenario & { file: string; text: string; test: TestSource };

/** What was approved with a scenario's trace, in terms of the subject as it is now. */
export interface Approval {
  /** Today's channel or tab, by a former name that the scenario or the rules may use. */
  inputs: Record<string, string>;
  tabs: Record<string, string>;
  /** Today's channel, by a former name in the approved trace. */
  outputs: Record<string, string>;
  /** The debug channels that were added or removed since, which count for nothing. */
  unjudged: string[];
  /** The keys of the approved errors. Absent if there is no approved trace. */
  errorKeys?: string[];
  /** The work of the approved run, rounded up. */
  work?: number;
  /** The scenario is about a part of the subject that is not under test. */
  isElsewhere?: true;
  /** What was renamed, for the user. */
  notes: string[];
}

/** Today's name for one of an `Approval`'s former names. */
export const renamed = (names: Record<string, string> | undefined, name: string): string =>
  names && Object.hasOwn(names, name) ? (names[name] as string) : name;

export interface RunSettings {
  seed: number;
  /** The run's first instant in epoch milliseconds, unless the scenario has ISO times. */
  start: number;
  timezone: string;
  /** Whether the user named the zone. If not, the offsets of a scenario's times give it. */
  timezoneGiven?: boolean;
  /** The run's length in milliseconds; by default it ends at the scenario's last line. */
  until?: number;
  /** Environment variables, which are all that the subject sees of the environment. */
  env?: Record<string, string | number | boolean>;
  /** The names of variables and fields that hold no secret, though they look as if they did. */
  notSecret?: string[];
  /** Fields that do not count when traces are compared, as `payload.id` or `channel:payload.id`. */
  ignore?: string[];
  /** How far a field, or `time`, may be from the expected value. */
  tolerance?: Record<string, string | number>;
  /** The channels of the sources under test. Only what they lead to, and what that depends on, runs. */
  focus?: string[];
  /** The channels of the only debug nodes that are traced. */
  debug?: string[];
}

export const DEFAULT_SETTINGS: RunSettings = { seed: 1, start: Date.UTC(2024, 0, 1), timezone: 'UTC' };
